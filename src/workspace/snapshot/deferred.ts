import type { Repository } from '../../git/repository.ts';
import { stampShallow } from '../../git/status.ts';
import { unique } from '../../platform/collections.ts';
import { toSeconds } from '../../records/scalars.ts';
import type { TreeView } from '../../snapshot/tree/tree-view.ts';
import { readMetadata } from '../../sqlite/index-file.ts';
import type { Numbering } from '../../sqlite/numbers.ts';
import type { Db } from '../../sqlite/sqlite.ts';
import { type Part, pendingCode } from '../../store/model/pending.ts';
import { indexSurroundings } from '../../store/queries/surroundings.ts';

/** What loading a part may look at. */
export interface Origin {
  db: Db;
  repository: Repository;
  /** The commit whose history leads to the tree. */
  head: string | undefined;
  openNumbers(): Numbering;
}

/** A part of the index that a sync leaves for later. */
export interface Deferred {
  /** A statement that has one of these words needs the part. A word that ends in `_` is the start of one. */
  readBy?: string;
  /** What is loaded before it. */
  after?(db: Db): Part[];
  /** The files or checks that are still to do, for a part that can be loaded bit by bit. */
  pending?(db: Db): string[];
  /** Whether there is nothing to build it from. */
  isIdle?(db: Db): boolean;
  /** What it depends on besides the tree and the parts before it. */
  alsoOn?(source: Origin): string | undefined;
  load(source: Origin, view: TreeView, some: string[]): Promise<void>;
}

const HISTORY_DAYS = 90;
const oldestShown = () => toSeconds(new Date(Date.now() - HISTORY_DAYS * 24 * 3600 * 1000));
const has = (db: Db, rows: string) => db.value(`SELECT 1 FROM ${rows}`) !== undefined;
const ENTRY_MENTIONS = `mentions m JOIN records r ON r.ref = m.owner WHERE m.ref > 'entry:' AND m.ref < 'entry;'`;
const code = (): Part[] => ['code'];
/** History decides where a ref has moved, so tracing depends on HEAD too. */
const head = (source: Origin) => source.head;

export const DEFERRED: Record<Part, Deferred> = {
  code: {
    readBy: 'symbols declarations files file_manifest packages import_lines',
    pending: (db) => pendingCode(db),
    load: async ({ db }, view, paths) =>
      (await import('../../store/sync/read-code.ts')).readCode(db, view, paths),
  },
  comments: {
    readBy: 'citations',
    pending: (db) => pendingCode(db, 'comments'),
    load: async ({ db }, view, paths) =>
      (await import('../../store/sync/citation-tables.ts')).readComments(db, view, paths),
  },
  results: {
    readBy: 'check_results evidence',
    pending: (db) =>
      db.column(`SELECT spec FROM check_results WHERE state <> 'passed' AND state = 'deferred'`),
    load: async ({ db }, view, specs) =>
      (await import('../../store/sync/state-tables.ts')).updateResults(
        db,
        indexSurroundings(db, view),
        specs,
      ),
  },
  imports: {
    readBy: 'imports import_targets import_places',
    after: code,
    load: async ({ db }, view) =>
      (await import('../../store/lazy/import-tables.ts')).updateImports(db, view),
  },
  calls: {
    readBy: 'calls call_rows symbol_deps',
    after: code,
    load: async ({ db }, view) =>
      (await import('../../store/lazy/call-tables.ts')).updateCalls(db, view),
  },
  overview: {
    after: code,
    load: async ({ db }, view) =>
      (await import('../../store/lazy/overview.ts')).updateOverview(db, view),
  },
  entities: {
    readBy: 'kg_',
    load: async ({ db }) => (await import('../../store/lazy/entity-tables.ts')).updateEntities(db),
  },
  'entity history': {
    readBy: 'kg_changelog last_seen',
    after: () => ['entities'],
    alsoOn: (source) =>
      `${source.head} ${stampShallow(source.repository)} ${oldestShown().slice(0, 10)}`,
    load: async ({ db }, view) =>
      (await import('../../store/lazy/entity-history.ts')).updateEntityHistory(
        db,
        view,
        oldestShown(),
      ),
  },
  survey: {
    after: code,
    alsoOn: head,
    load: async ({ db }, view) =>
      (await import('../../store/flows/survey.ts')).updateSurvey(db, view),
  },
  'entry states': {
    readBy: 'refs ref_states',
    isIdle: (db) => !has(db, ENTRY_MENTIONS),
    after: () => ['survey'],
    alsoOn: ({ db }) => readMetadata(db, 'syncs'),
    load: async ({ db }, view) =>
      (await import('../../store/flows/entry-states.ts')).updateEntryStates(
        db,
        view,
        db.all(`SELECT m.ref, path FROM ${ENTRY_MENTIONS} ORDER BY path`),
      ),
  },
  traces: {
    after: () => ['survey', 'entry states'],
    load: async ({ db }) => (await import('../../store/flows/trace.ts')).updateTraces(db),
  },
  'connection tables': {
    readBy: 'calls connections unresolved_connections connection_hints',
    after: () => ['survey'],
    load: async ({ db }) => (await import('../../store/flows/tables.ts')).storeConnections(db),
  },
  'flow tables': {
    readBy:
      'entry_points final_outcomes pathways pathway_ fan_ infrastructure infrastructure_ graph_validation annotation_source_maps',
    after: () => ['traces'],
    load: async ({ db }, view) =>
      (await import('../../store/flows/tables.ts')).storeFlows(db, view),
  },
  'moved names': {
    readBy: 'moved_names',
    alsoOn: head,
    load: async ({ db }, view) =>
      (await import('../../store/lazy/derived-edges.ts')).updateMovedNames(db, view),
  },
  'derived edges': {
    readBy: 'edges',
    isIdle: (db) =>
      pendingCode(db, 'comments').length === 0 &&
      !['document_names', 'citations', 'edges WHERE derived'].some((rows) => has(db, rows)),
    after: (db) => (has(db, 'document_names') ? ['comments', 'code', 'moved names'] : ['comments']),
    load: async ({ db, openNumbers }) =>
      (await import('../../store/lazy/derived-edges.ts')).updateDerivedEdges(db, openNumbers),
  },
};

/** All that a part was built from. It differs once any part before it is out of date. */
export function stampOf(part: Part, source: Origin): string {
  const besidesTree = (one: Part): string[] => {
    const { alsoOn, after } = DEFERRED[one];
    return [alsoOn?.(source) ?? '', ...(after?.(source.db) ?? []).flatMap(besidesTree)];
  };
  return [readMetadata(source.db, 'generation'), ...unique(besidesTree(part))].join(' ');
}

const PARTS = Object.keys(DEFERRED) as Part[];

export function partsReadBy(sql: string): Part[] {
  const lower = sql.toLowerCase();
  const words = new Set(
    lower.split(/\W+/).flatMap((word) => [word, word.slice(0, word.indexOf('_') + 1)]),
  );
  if (words.has('kg_') && lower.includes('*')) words.add('last_seen');
  return PARTS.filter((part) => DEFERRED[part].readBy?.split(' ').some((word) => words.has(word)));
}
