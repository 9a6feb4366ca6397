import { readMetadata } from '../db/index-file.ts';
import type { Db } from '../db/sqlite.ts';
import { stampShallow } from '../git/status.ts';
import { toSeconds } from '../records/scalars.ts';
import type { Workspace } from './workspace.ts';

/** The tables that a sync leaves for later. Each is built inside a read, on first use after a change, and never in a hook. */

export function ensureImports(workspace: Workspace): Promise<void> {
  return workspace.ensure('imports', async (db, view) =>
    (await import('../tables/lazy/import-tables.ts')).updateImports(db, view),
  );
}

export function ensureCalls(workspace: Workspace): Promise<void> {
  return workspace.ensure('calls', async (db, view) =>
    (await import('../tables/lazy/call-tables.ts')).updateCalls(db, view),
  );
}

export function ensureLayout(workspace: Workspace): Promise<void> {
  return workspace.ensure('layout', async (db, view) =>
    (await import('../tables/lazy/layout.ts')).updateLayout(db, view),
  );
}

export function ensureEntities(workspace: Workspace): Promise<void> {
  return workspace.ensure('entities', async (db) =>
    (await import('../tables/lazy/entity-tables.ts')).updateEntities(db),
  );
}

const ENTITY_HISTORY_DAYS = 90;

export async function ensureEntityHistory(workspace: Workspace): Promise<void> {
  await ensureEntities(workspace);
  const oldest = toSeconds(new Date(Date.now() - ENTITY_HISTORY_DAYS * 24 * 3600 * 1000));
  await workspace.ensure(
    'entity history',
    async (db, view) =>
      (await import('../tables/lazy/entity-history.ts')).updateEntityHistory(db, view, oldest),
    `${workspace.seen?.head} ${stampShallow(workspace.repository)} ${oldest.slice(0, 10)}`,
  );
}

/** A stage of tracing depends on HEAD too, since history decides where a ref has moved. */
function ensureStage(
  workspace: Workspace,
  name: string,
  build: Parameters<Workspace['ensure']>[1],
): Promise<void> {
  return workspace.ensure(name, build, workspace.seen?.head);
}

export function ensureSurvey(workspace: Workspace): Promise<void> {
  return ensureStage(workspace, 'survey', async (db, view) =>
    (await import('../tables/flows/survey.ts')).updateSurvey(db, view),
  );
}

export async function ensureTraces(workspace: Workspace): Promise<void> {
  await ensureSurvey(workspace);
  await ensureEntryStates(workspace);
  await ensureStage(workspace, 'traces', async (db) =>
    (await import('../tables/flows/trace.ts')).updateTraces(db),
  );
}

export async function ensureConnectionTables(workspace: Workspace): Promise<void> {
  await ensureSurvey(workspace);
  await ensureStage(workspace, 'connection tables', async (db) =>
    (await import('../tables/flows/tables.ts')).storeConnections(db),
  );
}

export async function ensureFlowTables(workspace: Workspace): Promise<void> {
  await ensureTraces(workspace);
  await ensureStage(workspace, 'flow tables', async (db, view) =>
    (await import('../tables/flows/tables.ts')).storeFlows(db, view),
  );
}

/** A sync leaves `entry:` refs unchecked. Whatever shows the state of a ref calls this first. */
export async function ensureEntryStates(workspace: Workspace): Promise<void> {
  const anchors = workspace.db.all<{ ref: string; path: string }>(
    `SELECT m.ref, path FROM mentions m JOIN records r ON r.ref = m.owner
     WHERE m.ref > 'entry:' AND m.ref < 'entry;' ORDER BY path`,
  );
  if (anchors.length === 0) return;
  await ensureSurvey(workspace);
  await workspace.ensure(
    'entry states',
    async (db, view) =>
      (await import('../tables/flows/entry-states.ts')).updateEntryStates(db, view, anchors),
    readMetadata(workspace.db, 'syncs'),
  );
}

/** Whatever lists edges calls this first. It covers `ensureEntryStates`. */
export async function ensureEdges(workspace: Workspace): Promise<void> {
  await ensureEntryStates(workspace);
  await workspace.readComments();
  const has = (table: string) => workspace.db.value(`SELECT 1 FROM ${table}`) !== undefined;
  const hasNames = has('document_names');
  if (!hasNames && !has('citations') && !has('edges WHERE derived')) return;
  const build = async (db: Db) =>
    (await import('../tables/lazy/derived-edges.ts')).updateDerivedEdges(db, workspace.places);
  await workspace.ensure('derived edges', build, '', hasNames);
}

/** Whatever reads `all_results` calls this first. */
export async function ensureDeferredChecks(workspace: Workspace): Promise<void> {
  const sql = `SELECT 1 FROM check_results WHERE state = 'deferred' UNION ALL SELECT 1 FROM deferred_results`;
  if (!workspace.db.value(sql)) return;
  await ensureStage(workspace, 'deferred checks', async (db, view) =>
    (await import('../tables/state-tables.ts')).updateDeferredChecks(db, view),
  );
}
