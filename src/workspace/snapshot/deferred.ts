import type { Repository } from '../../git/repository.ts';
import { stampShallow } from '../../git/status.ts';
import { unique } from '../../platform/collections.ts';
import { toSeconds } from '../../records/scalars.ts';
import type { TreeView } from '../../snapshot/tree/tree-view.ts';
import { readMetadata } from '../../sqlite/index-file.ts';
import type { Numbering } from '../../sqlite/numbers.ts';
import type { Db } from '../../sqlite/sqlite.ts';
import type { Part } from '../../store/model/index.ts';
import { pendingCode } from '../../store/model/pending.ts';
import { mayDeriveEdges } from '../../store/queries/edges.ts';
import { hasDocumentNames, heldEntries } from '../../store/queries/mentions.ts';
import { deferredChecks } from '../../store/queries/results.ts';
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
const code = (): Part[] => ['code'];
/** History decides where a ref has moved, so tracing depends on HEAD too. */
const head = (source: Origin) => source.head;

export const DEFERRED: Record<Part, Deferred> = {
  code: {
    pending: (db) => pendingCode(db),
    load: async ({ db }, view, paths) =>
      (await import('../../store/sync/read-code.ts')).readCode(db, view, paths),
  },
  comments: {
    pending: (db) => pendingCode(db, 'comments'),
    load: async ({ db }, view, paths) =>
      (await import('../../store/sync/citation-tables.ts')).readComments(db, view, paths),
  },
  results: {
    pending: (db) => deferredChecks({ db }, 'all'),
    load: async ({ db }, view, specs) =>
      (await import('../../store/sync/state-tables.ts')).updateResults(
        db,
        indexSurroundings(db, view),
        specs,
      ),
  },
  imports: {
    after: code,
    load: async ({ db }, view) =>
      (await import('../../store/lazy/import-tables.ts')).updateImports(db, view),
  },
  calls: {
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
    load: async ({ db }) => (await import('../../store/lazy/entity-tables.ts')).updateEntities(db),
  },
  'entity history': {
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
    isIdle: (db) => heldEntries({ db }).length === 0,
    after: () => ['survey'],
    alsoOn: ({ db }) => readMetadata(db, 'syncs'),
    load: async ({ db }, view) =>
      (await import('../../store/flows/entry-states.ts')).updateEntryStates(
        db,
        view,
        heldEntries({ db }),
      ),
  },
  traces: {
    after: () => ['survey', 'entry states'],
    load: async ({ db }) => (await import('../../store/flows/trace.ts')).updateTraces(db),
  },
  'connection tables': {
    after: () => ['survey'],
    load: async ({ db }) => (await import('../../store/flows/tables.ts')).storeConnections(db),
  },
  'flow tables': {
    after: () => ['traces'],
    load: async ({ db }, view) =>
      (await import('../../store/flows/tables.ts')).storeFlows(db, view),
  },
  'moved names': {
    alsoOn: head,
    load: async ({ db }, view) =>
      (await import('../../store/lazy/derived-edges.ts')).updateMovedNames(db, view),
  },
  'derived edges': {
    isIdle: (db) => pendingCode(db, 'comments').length === 0 && !mayDeriveEdges({ db }),
    after: (db) => (hasDocumentNames({ db }) ? ['comments', 'code', 'moved names'] : ['comments']),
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
