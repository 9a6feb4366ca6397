import { join } from 'node:path';
import { decode } from '../../platform/encoding.ts';
import { lstatIfPresent } from '../../platform/files.ts';
import { shortHash } from '../../platform/hash.ts';
import { baseName, cleanPath, folderOf } from '../../platform/paths.ts';
import { edgesBetween } from '../../records/documents/between.ts';
import type { Logged } from '../../records/documents/log-records.ts';
import { declaredRefs, documentReader } from '../../records/documents/log-records.ts';
import { readDocumentFile } from '../../records/documents/read.ts';
import { EDGES_FIELD, hasEdge } from '../../records/edges.ts';
import { type Data, listAt, withItem } from '../../records/fields.ts';
import { DECISION } from '../../records/kinds.ts';
import { tidyProse } from '../../records/scalars.ts';
import { slugOf } from '../../records/slug.ts';
import { recordOfDocument, storedRecords } from '../../store/queries/records.ts';
import { findAutoLinks } from '../record/auto-link.ts';
import { addAutoEdge } from '../record/edge-edits.ts';
import { adrFiles } from './adr-files.ts';
import type { Incoming } from './incoming.ts';

interface ImportedAdr {
  ref: string;
  data: Data;
  /** False while the document is as it was last imported, so that a removed edge stays removed. */
  isNews: boolean;
}

/** Importing again refreshes title, status and text, and keeps edges and checks. */
export async function importAdrs(incoming: Incoming, top: string, folder: string): Promise<void> {
  const recognise = recogniserOf(incoming, top);
  const read = documentReader(incoming.view.config.statusWords);
  const log = new Map<Logged, ImportedAdr>();
  for (const file of adrFiles(top, folder)) {
    const { path } = file;
    const document =
      'problem' in file ? incoming.skip(path, file.problem) : readDocumentFile(path, file.bytes);
    if (!document || 'problem' in file) continue;
    if ('error' in document)
      incoming.skip(path, `at line ${document.error.line}, ${document.error.message}`);
    else if (!document.title) incoming.skip(path, 'it has no title');
    else if (recordOfDocument(incoming.snapshot, path))
      incoming.skip(path, 'it is a record already');
    else {
      const logged = read({ path: folderOf(path) }, path, document);
      const imported = await importAdr(incoming, logged, tidyProse(decode(file.bytes)), recognise);
      if (imported) log.set(logged, imported);
    }
  }
  for (const { from, relation, to } of edgesBetween([...log.keys()])) {
    const [newer, older] = [log.get(from), log.get(to)];
    const edge = { relation, to: older?.ref ?? '' };
    if (newer && (newer.isNews || older?.isNews) && !hasEdge(newer.data, edge))
      newer.data.edges = withItem(EDGES_FIELD, listAt(newer.data, 'edges'), edge);
  }
  for (const { path, doubts } of log.keys())
    for (const { message } of doubts) incoming.skip(path, message);
}

type Recognise = (path: string, title: string) => string | undefined;

/** A document that moved is known by its file name or its title, if only one that is gone had it. */
function recogniserOf({ snapshot }: Incoming, top: string): Recognise {
  const imported = storedRecords(snapshot, { having: 'imported_from' })
    .filter(({ kind }) => kind === DECISION.name)
    .map(({ id, title, data }) => ({ id, title, path: String(data.imported_from) }))
    .reverse();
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

async function importAdr(
  incoming: Incoming,
  { path, data: adr, globs }: Logged,
  text: string,
  recognise: Recognise,
): Promise<ImportedAdr | undefined> {
  const title = String(adr.title);
  const knownId = recognise(path, title);
  const id = knownId ?? `${slugOf(title) || 'decision'}-${shortHash(path, 4)}`;
  const said = { title, status: adr.status, reasoning: text, imported_from: path };
  const data = incoming.put(path, DECISION, id, { ...said, created: adr.created });
  if (!data) return undefined;
  const isNews = !knownId || data.reasoning !== text;
  Object.assign(data, said);
  // A document that says which files it governs needs no guess.
  const named =
    isNews && globs.length === 0
      ? await findAutoLinks(incoming.snapshot, { title, prose: text })
      : [];
  for (const to of [
    ...named.map((link) => link.to),
    ...(isNews ? declaredRefs(globs, () => false).map((one) => one.to) : []),
  ])
    addAutoEdge(data, to);
  return { ref: `decision:${id}`, data, isNews };
}
