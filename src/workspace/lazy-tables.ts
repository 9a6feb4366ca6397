import { readMetadata, writeJson } from '../db/index-file.ts';
import { CONNECTION } from '../records/flow-kinds.ts';
import { followerOf, recordsOf, storedSurvey } from '../tables/flows/stored.ts';
import type { Workspace } from './workspace.ts';

/** The stages of tracing. Each runs inside a read, on first use after a change and never in a hook. */

/** A stage depends on HEAD too, since history decides where a ref has moved. */
function ensureStage(
  workspace: Workspace,
  name: string,
  build: Parameters<Workspace['ensure']>[1],
): Promise<void> {
  return workspace.ensure(name, build, workspace.seen?.head);
}

export function ensureSurvey(workspace: Workspace): Promise<void> {
  return ensureStage(workspace, 'survey', async (db, view) => {
    const { surveyOf } = await import('../analysis/flows/survey.ts');
    writeJson(db, 'survey', await surveyOf(db, view, recordsOf(db, CONNECTION), followerOf(db)));
  });
}

export async function ensureTraces(workspace: Workspace): Promise<void> {
  await ensureSurvey(workspace);
  await ensureEntryStates(workspace);
  await ensureStage(workspace, 'traces', async (db) =>
    (await import('../tables/flows/trace.ts')).updateTraces(db, storedSurvey(db)),
  );
}

export async function ensureConnectionTables(workspace: Workspace): Promise<void> {
  await ensureSurvey(workspace);
  await ensureStage(workspace, 'connection tables', async (db) =>
    (await import('../tables/flows/tables.ts')).storeConnections(db, storedSurvey(db)),
  );
}

export async function ensureFlowTables(workspace: Workspace): Promise<void> {
  await ensureTraces(workspace);
  await ensureStage(workspace, 'flow tables', async (db, view) =>
    (await import('../tables/flows/tables.ts')).storeFlows(db, view),
  );
}

/** A sync leaves `entry:` refs unchecked. This gives them their states, if there are any. */
export async function ensureEntryStates(workspace: Workspace): Promise<void> {
  const anchors = workspace.db.all<{ ref: string; path: string }>(
    `SELECT m.ref, path FROM mentions m JOIN records r ON r.ref = m.owner
     WHERE m.ref > 'entry:' AND m.ref < 'entry;' ORDER BY path`,
  );
  if (anchors.length === 0) return;
  await ensureSurvey(workspace);
  await workspace.ensure(
    'entry states',
    async (db, view) => {
      const { entryStates } = await import('../tables/flows/entry-states.ts');
      const sql = 'UPDATE ref_states SET state = ?, target = ?, note = NULL WHERE ref = ?';
      for (const [ref, found] of await entryStates(view, storedSurvey(db).entries, anchors)) {
        db.run(sql, found.state, found.target, ref);
      }
    },
    readMetadata(workspace.db, 'syncs'),
  );
}
