import type { Db } from '../db/sqlite.ts';
import { ignoredAmong } from '../git/ignore.ts';
import { badInput, explain, messageOf, ReconError } from '../platform/errors.ts';
import { removeAbandoned } from '../platform/files.ts';
import { textAt } from '../records/fields.ts';
import { type RecordName, recordNamed, refOfRecord, titleOf } from '../records/record.ts';
import { CONFIG_PATH, isReconPath, locateRecord } from '../records/record-paths.ts';
import { readDocument } from '../records/yaml/read.ts';
import { takeCheckpoint } from './checkpoint.ts';
import { Edits, type FileEdit } from './edits.ts';
import type { Snapshot } from './snapshot/snapshot.ts';
import type { Workspace } from './workspace.ts';
import { writeFiles } from './write-files.ts';

/**
 * The one way in which records are written. `planEdits` works the changes out from a fresh index,
 * under this worktree's lock. `applyEdits` makes them, each file atomically, with checkpoints around
 * them and a sync after them. The operation then reports with `workspace.reread`.
 */

export interface Plan<Value> {
  value: Value;
  files: FileEdit[];
  /** The records concerned, named while those that go are still in the index. */
  records: WrittenRecord[];
}

export type Action = 'created' | 'updated' | 'removed' | 'unchanged';

export interface WrittenRecord extends RecordName {
  action: Action;
}

/** What every write's result has. */
export interface Written {
  dry_run: boolean;
  records: WrittenRecord[];
  /** The checkpoint that undoes it, if anything was overwritten or removed. */
  checkpoint: number | null;
  warnings: string[];
}

export async function planEdits<Value>(
  workspace: Workspace,
  work: (edits: Edits, db: Db, snapshot: Snapshot) => Value | Promise<Value>,
): Promise<Plan<Value>> {
  await workspace.lockRecords();
  const reading = workspace.read(async (db, snapshot) => {
    const edits = new Edits(workspace.repository, db);
    const value = await work(edits, db, snapshot);
    const files = edits.render();
    return { value, files, records: files.flatMap((file) => recordOf(db, file) ?? []) };
  });
  // The YAML library loads while git looks at the tree.
  readDocument({}, Buffer.from('key: value'));
  return reading;
}

function recordOf(db: Db, { path, before, after, data }: FileEdit): WrittenRecord | undefined {
  const located = locateRecord(path);
  if (!located) return undefined;
  const upstream = textAt(data, 'upstream');
  const ref = refOfRecord({ ...located, id: upstream ?? located.id });
  const title =
    (data && titleOf({ ...located, data })) ||
    db.value<string>('SELECT title FROM records WHERE ref = ?', ref);
  const action = after ? 'updated' : 'removed';
  return {
    action: before ? action : 'created',
    ...recordNamed({ ref, title: title ?? located.id, path }),
  };
}

/** Tells what became of a record, by its path. */
export function actionsOf({ records }: Pick<Written, 'records'>): (path: string) => Action {
  const actions = new Map(records.map(({ path, action }) => [path, action]));
  return (path) => actions.get(path) ?? 'unchanged';
}

export async function applyEdits(
  workspace: Workspace,
  { files, records }: Plan<unknown>,
  {
    reason: doing,
    dryRun = false,
    checkpointFirst = false,
  }: { reason: string; dryRun?: boolean; checkpointFirst?: boolean },
): Promise<Written> {
  const written: Written = { dry_run: dryRun, records, checkpoint: null, warnings: [] };
  if (dryRun || files.length === 0) return written;
  const { places, repository, budget } = workspace;
  // From here on, a write is finished rather than cancelled.
  budget.spend();
  budget.signal = undefined;
  const reason = `${doing}: ${firstAndMore(records.map(({ id }) => id)) ?? files[0]?.path.replace(CONFIG_PATH, 'the config')}`;
  removeAbandoned(places.own);
  // Where `places.own` is on another disk, temporary files lie beside the records.
  removeAbandoned(repository.top, workspace.seen?.uncommitted.filter(isReconPath) ?? []);
  if (checkpointFirst || files.some(({ before }) => before)) {
    const atRisk = new Set(files.map(({ path }) => path));
    written.checkpoint = await takeCheckpoint(workspace, `before ${reason}`, { atRisk });
  }
  const done: string[] = [];
  try {
    writeFiles(repository.top, places.own, files, (path) => done.push(path));
    const added = onlyAdded(workspace, files);
    await workspace.read(() => {}, added ? { trustLatest: true, added } : { expectChanges: true });
    await takeCheckpoint(workspace, reason).catch((error) =>
      written.warnings.push(messageOf(error)),
    );
    refuseIgnored(workspace, files);
  } catch (error) {
    throw done.length > 0 ? afterWriting(done, files.length, error) : error;
  }
  return written;
}

/** New records change nothing else that git would report, so the tree needs no second look. */
function onlyAdded(
  { repository, seen }: Workspace,
  files: FileEdit[],
): Map<string, Buffer> | undefined {
  const added = new Map(
    files.flatMap(({ path, before, after }) =>
      after && !before && locateRecord(path) && !seen?.uncommitted.includes(path)
        ? [[path, after]]
        : [],
    ),
  );
  return added.size === files.length && ignoredAmong(repository, [...added.keys()]).length === 0
    ? added
    : undefined;
}

function firstAndMore(names: string[]): string | undefined {
  return names.length > 1 ? `${names[0]} and ${names.length - 1} more` : names[0];
}

function refuseIgnored({ repository, seen }: Workspace, files: FileEdit[]): void {
  const listed = new Set(seen?.uncommitted);
  const unseen = files.filter(({ path, before }) => !before && !listed.has(path));
  const [ignored] = ignoredAmong(
    repository,
    unseen.map(({ path }) => path),
  );
  if (!ignored) return;
  const which = files.length > 1 ? ignored.path : 'it';
  throw badInput(`git ignores ${which}, by ${ignored.rule}, so Recon does too.`);
}

/** Whoever took this for a plain failure would record the same thing twice. */
function afterWriting(done: string[], planned: number, thrown: unknown): ReconError {
  const { code, message, details } = explain(thrown);
  const written = `${firstAndMore(done)} ${done.length > 1 ? 'were' : 'was'} written`;
  if (code === 'bad_input') return badInput(`${written}, but ${message}`, details);
  const rest = done.length < planned ? 'the rest was not' : 'the index could not follow';
  return new ReconError(code, `${written}, but ${rest}: ${message}`, { ...details, written: done });
}
