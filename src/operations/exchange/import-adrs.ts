import { join, posix } from 'node:path';
import { groupBy } from '../../platform/collections.ts';
import { lstatIfPresent } from '../../platform/files.ts';
import { shortHash } from '../../platform/hash.ts';
import { baseName, cleanPath, folderOf } from '../../platform/paths.ts';
import { type AdrLink, readAdr } from '../../records/adr.ts';
import { EDGES_FIELD, hasEdge } from '../../records/edges.ts';
import { type Data, listAt, withItem } from '../../records/fields.ts';
import { DECISION } from '../../records/kinds.ts';
import { slugOf } from '../../records/slug.ts';
import { findAutoLinks } from '../lookup/auto-link.ts';
import { addAutoEdge } from '../record/edge-edits.ts';
import { adrFiles } from './adr-files.ts';
import type { Incoming } from './incoming.ts';

interface LoggedAdr {
  path: string;
  ref: string;
  data: Data;
  /** Empty while the document is as it was last imported, so that a removed edge stays removed. */
  links: AdrLink[];
}

/** Importing again refreshes title, status and text, and keeps edges and checks. */
export function importAdrs(incoming: Incoming, top: string, folder: string): void {
  const recognise = recogniserOf(incoming, top);
  const log: LoggedAdr[] = [];
  for (const file of adrFiles(top, folder)) {
    const entry =
      'problem' in file
        ? incoming.skip(file.path, file.problem)
        : importAdr(incoming, file, recognise);
    if (entry) log.push(entry);
  }
  linkLog(incoming, log);
}

type Recognise = (path: string, title: string) => string | undefined;

/** A document that moved is known by its file name or its title, if only one that is gone had it. */
function recogniserOf({ db }: Incoming, top: string): Recognise {
  const imported = db.all<{ path: string; id: string; title: string }>(
    `SELECT data ->> 'imported_from' AS path, key AS id, title FROM records
     WHERE kind = 'decision' AND data ->> 'imported_from' IS NOT NULL ORDER BY key DESC`,
  );
  const ids = new Map(imported.map(({ path, id }) => [path, id]));
  const isThere = (path: string) => cleanPath(path) === path && lstatIfPresent(join(top, path));
  const gone = new Set(imported.filter(({ path }) => !isThere(path)));
  return (path, title) => {
    if (ids.has(path)) return ids.get(path);
    const sameName = [...gone].filter((old) => baseName(old.path) === baseName(path));
    const sameTitle = [...gone].filter((old) => old.title === title);
    const [only] = [sameName, sameTitle].find((found) => found.length === 1) ?? [];
    if (only) gone.delete(only);
    return only?.id;
  };
}

function importAdr(
  incoming: Incoming,
  { path, text }: { path: string; text: string },
  recognise: Recognise,
): LoggedAdr | undefined {
  const adr = readAdr(text);
  if (!adr) return incoming.skip(path, 'it has no title');
  const knownId = recognise(path, adr.title);
  const id = knownId ?? `${slugOf(adr.title) || 'decision'}-${shortHash(path, 4)}`;
  const said = { title: adr.title, status: adr.status, reasoning: adr.text, imported_from: path };
  const fresh = { ...said, created: adr.created };
  const data = incoming.put(path, DECISION, id, fresh);
  if (!data) return undefined;
  for (const doubt of adr.doubts) incoming.skip(path, doubt);

  const entry = { path, ref: `decision:${id}`, data, links: [] };
  const isNews = !knownId || data.reasoning !== adr.text;
  Object.assign(data, said);
  if (!isNews) return entry;
  const found = findAutoLinks(incoming.db, incoming.refs, { title: adr.title, prose: adr.text });
  for (const { to } of found) addAutoEdge(data, to);
  return { ...entry, links: adr.links };
}

function linkLog(incoming: Incoming, log: LoggedAdr[]): void {
  const byName = groupBy(log, ({ path }) => baseName(path));
  const byNumber = groupBy(log, ({ path }) => Number(/\d+/.exec(baseName(path))?.[0]));
  // Logs in subfolders each count from 1, so a link means the nearest.
  const targetsOf = (own: LoggedAdr, target: string): LoggedAdr[] => {
    const isNumber = /^\d+$/.test(target);
    const all = (isNumber ? byNumber.get(Number(target)) : byName.get(baseName(target))) ?? [];
    const folder = posix.join(folderOf(own.path), folderOf(target));
    const near = all.filter(({ path }) => folderOf(path) === folder);
    return near.length > 0 ? near : all;
  };
  for (const own of log) {
    for (const { verb, target } of own.links) {
      const [other, ...rivals] = targetsOf(own, target);
      if (!other || other === own || rivals.length > 0) {
        const named = rivals.length > 0 ? 'several records' : 'no other record';
        incoming.skip(own.path, `"${verb} ${target}" names ${named} of this log`);
        continue;
      }
      const [newer, older] = verb.endsWith(' by') ? [other, own] : [own, other];
      const edge = { relation: verb.startsWith('super') ? 'supersedes' : 'related', to: older.ref };
      if (hasEdge(newer.data, edge)) continue;
      newer.data.edges = withItem(EDGES_FIELD, listAt(newer.data, 'edges'), edge);
    }
  }
}
