/** A tree's knowledge, straight from its files. It needs no index. */
import { compareText, groupBy, unique } from '../platform/collections.ts';
import { shortHash } from '../platform/hash.ts';
import { refOfRecord, statusOf } from '../records/record.ts';
import { CONFIG_PATH } from '../records/record-paths.ts';
import { placeOf, type RefState, splitRef, splitSymbol } from '../records/refs.ts';
import { isUpstreamPath } from '../records/upstream-paths.ts';
import { resolveRefs, type Surroundings } from '../refs/ref-states.ts';
import { codeFromOutlines, lastPart } from '../snapshot/tree/code-source.ts';
import { readTexts } from '../snapshot/tree/texts.ts';
import type { TreeView } from '../snapshot/tree/tree-view.ts';
import { citationsIn, vocabularyOf } from './records/citations.ts';
import {
  addCitations,
  citablesOf,
  type Knowledge,
  type KnownRecord,
  knownRecord,
  partsOfRecord,
} from './records/knowledge.ts';
import { type BrokenFile, loadRecords, type Records } from './records/load-records.ts';
import { misplacedRecords } from './records/misplaced.ts';

/** The YAML records, joined with the documents and the upstreams' copies. */
async function recordsOf(view: TreeView): Promise<Records> {
  const yaml = await loadRecords(view.facts, view.tree);
  const hasUpstreams =
    view.filesBelow('.recon').some(isUpstreamPath) ||
    yaml.loaded.some(({ data }) => data.upstream !== undefined);
  const hasDocuments =
    view.config.documents.length > 0 || yaml.loaded.some(({ data }) => data.document !== undefined);
  if (!hasUpstreams && !hasDocuments) return yaml;
  const own = await (await import('./records/documents.ts')).joinDocuments(view, yaml);
  return hasUpstreams ? (await import('./upstreams/join.ts')).joinUpstreams(view, own) : own;
}

function otherErrors(view: TreeView): BrokenFile[] {
  const { error } = view.config;
  return [
    ...(error ? [{ ...error, path: CONFIG_PATH }] : []),
    ...misplacedRecords(view).filter(({ isError }) => isError),
  ].map(({ path, line, message }) => ({ path, line, message, ref: null }));
}

/** The records alone. Their refs and citations are added as far as a question needs them. */
export async function readRecords(view: TreeView): Promise<Knowledge> {
  const { loaded, broken } = await recordsOf(view);
  loaded.sort((a, b) => compareText(a.path, b.path));
  const incoming = groupBy(
    loaded.flatMap((record) => {
      const { ref: from, mentions } = partsOfRecord(record);
      return mentions
        .filter(({ at, role }) => at[0] === 'edges' && role === 'supersedes')
        .map(({ ref: to, role: relation }) => ({ to, relation, from, status: statusOf(record) }));
    }),
    ({ to }) => to,
  );
  const all = loaded.map((record) => knownRecord(record, incoming.get(refOfRecord(record)) ?? []));
  const records = new Map(all.map((record) => [record.ref, record]));
  const documents = new Map(all.toReversed().map(({ ref, document }) => [document?.path, ref]));
  const unloaded = new Set(broken.map(({ ref }) => ref));
  return {
    view,
    code: codeFromOutlines(view),
    records,
    broken: [...broken, ...otherErrors(view)].sort((a, b) => compareText(a.path, b.path)),
    refs: new Map(),
    citations: [],
    recordOfDocument: (path) => documents.get(path),
    recordAt(ref) {
      if (records.has(ref)) return 'loaded';
      return unloaded.has(ref) ? 'broken' : undefined;
    },
  };
}

export const heldBy = (records: Iterable<KnownRecord>) =>
  unique(
    [...records].flatMap(({ live, mentions }) => (live ? mentions.map(({ ref }) => ref) : [])),
  );

/** Those of some symbols whose files still spell their names. Such a file need not be parsed to know that a change left the symbol alone. */
function stillSpelt({ view }: Surroundings, refs: string[]): string[] {
  const { cache } = view.facts;
  const places = [...groupBy(refs, (ref) => placeOf(splitRef(ref)) ?? '')].map(([place, own]) => {
    const files = view.filesOfPlace(place);
    const key = `spelt ${shortHash([...own, ...files.map((path) => view.tree.files.get(path))].join('\0'), 32)}`;
    return { own, files, key, known: cache.get<string[]>(key) };
  });
  const unknown = places.flatMap(({ known, files }) => (known ? [] : files));
  const texts = new Map(readTexts(view, unique(unknown), []));
  return places.flatMap(({ own, files, key, known }) => {
    if (known) return known;
    const spelt = own.filter((ref) => {
      const name = lastPart(splitSymbol(splitRef(ref).target).name);
      return files.some((path) => texts.get(path)?.includes(name));
    });
    cache.set(key, spelt);
    return spelt;
  });
}

/** Resolves the refs that live records hold. `isUntouched` tells the symbols whose state is of no interest, as long as they have not moved. */
export async function addRefs(
  knowledge: Knowledge,
  isUntouched = (_: string) => false,
): Promise<void> {
  const held = heldBy(knowledge.records.values());
  const settled = stillSpelt(
    knowledge,
    held.filter((ref) => ref.startsWith('symbol:') && isUntouched(ref)),
  );
  const states = new Map<string, RefState>(
    settled.map((target) => [target, { state: 'resolved', target }]),
  );
  const found = await resolveRefs(
    knowledge,
    held.filter((ref) => !states.has(ref)),
  );
  for (const ref of held) knowledge.refs.set(ref, (states.get(ref) ?? found.get(ref)) as RefState);
}

/** Adds the citations in some files, or in all. */
export async function addCitationsIn(knowledge: Knowledge, paths?: string[]): Promise<void> {
  const { view, records } = knowledge;
  const vocabulary = vocabularyOf(citablesOf(records));
  const found = await citationsIn(view, paths ?? view.filesBelow('.'), vocabulary);
  found.sort(
    (a, b) => compareText(a.path, b.path) || a.line - b.line || compareText(a.token, b.token),
  );
  addCitations(knowledge, found);
}
