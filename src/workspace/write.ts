import { ignoredAmong } from '../git/ignore.ts';
import { lookAt } from '../git/work-tree.ts';
import { badInput, explain, messageOf, ReconError } from '../platform/errors.ts';
import { removeAbandoned } from '../platform/files.ts';
import { cleanPath } from '../platform/paths.ts';
import { isDocument } from '../records/documents/logs.ts';
import { textAt } from '../records/fields.ts';
import { type RecordName, recordNamed, refOfRecord, titleOf } from '../records/record.ts';
import { CONFIG_PATH, isReconPath, locateRecord } from '../records/record-paths.ts';
import { readDocument } from '../records/yaml/read.ts';
import { nameOfRecord } from '../store/queries/records.ts';
import { isOfRecords, takeCheckpoint } from './checkpoint.ts';
import { Edits } from './edits.ts';
import { type FileEdit, FileEdits } from './file-edits.ts';
import type { Snapshot } from './snapshot/snapshot.ts';
import type { Workspace } from './workspace.ts';
import { writeFiles } from './write-files.ts';

/**
 * The one way in which a file of the work tree is written or removed. `planEdits` or `planFiles` works
 * the changes out, under this worktree's lock. `applyEdits` makes them, each file atomically, with
 * checkpoints around them. An operation on records then reports with `workspace.reread`.
 */

export interface Plan<Value> {
  value: Value;
  edits: FileEdits;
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
  /** Every file, records included, by its path from the top level. */
  files: { path: string; action: Action }[];
  /** The checkpoint that undoes it, if anything was overwritten or removed. */
  checkpoint: number | null;
  warnings: string[];
}

export async function planEdits<Value>(
  workspace: Workspace,
  work: (edits: Edits, snapshot: Snapshot) => Value | Promise<Value>,
): Promise<Plan<Value>> {
  await workspace.lockRecords();
  const reading = workspace.read(async (snapshot) => {
    const edits = new Edits(workspace.repository, snapshot);
    const value = await work(edits, snapshot);
    const files = edits.render();
    return {
      value,
      edits,
      files,
      records: files.flatMap((file) => recordOf(snapshot, file) ?? []),
    };
  });
  // The YAML library loads while git looks at the tree.
  readDocument({}, Buffer.from('key: value'));
  return reading;
}

/** For files other than records, such as another tool's settings. It needs no index, and no config that loads. */
export async function planFiles<Value>(
  workspace: Workspace,
  work: (edits: FileEdits) => Value | Promise<Value>,
): Promise<Plan<Value>> {
  await workspace.lockRecords();
  const edits = new FileEdits(workspace.repository);
  const value = await work(edits);
  return { value, edits, files: edits.render(), records: [] };
}

function actionOf({ before, after }: FileEdit): Action {
  if (!before) return 'created';
  return after ? 'updated' : 'removed';
}

function recordOf(snapshot: Snapshot, file: FileEdit): WrittenRecord | undefined {
  const { path, data } = file;
  const located = locateRecord(path);
  if (!located) return undefined;
  const upstream = textAt(data, 'upstream');
  const ref = refOfRecord({ ...located, id: upstream ?? located.id });
  const title = (data && titleOf({ ...located, data })) || nameOfRecord(snapshot, ref).title;
  return { action: actionOf(file), ...recordNamed({ ref, title: title || located.id, path }) };
}

/** Tells what became of a record, by its path. */
export function actionsOf({ records }: Pick<Written, 'records'>): (path: string) => Action {
  const actions = new Map(records.map(({ path, action }) => [path, action]));
  return (path) => actions.get(path) ?? 'unchanged';
}

/** Git's own hooks are written with the rest, but are no part of the work tree. */
export const isInWorkTree = (path: string) => cleanPath(path) === path && !/^\.git\//.test(path);

/** `doing` names the checkpoints, as in "before healing". A dry run stops before the first change. */
export async function applyEdits(
  workspace: Workspace,
  { edits, files, records }: Plan<unknown>,
  doing: string,
  { checkpointFirst = false } = {},
): Promise<Written> {
  const { places, repository, budget, dryRun } = workspace;
  if (dryRun === undefined) throw new Error('An operation that writes must take `dryRun`');
  const written: Written = {
    dry_run: dryRun,
    records,
    files: files.map((file) => ({ path: file.path, action: actionOf(file) })),
    checkpoint: null,
    warnings: [],
  };
  if (dryRun || files.length + edits.afterwards.length === 0) return written;
  // From here on, a write is finished rather than cancelled.
  budget.spend();
  budget.signal = undefined;
  const inTree = files.filter(({ path }) => isInWorkTree(path));
  const names = records.length > 0 ? records.map(({ id }) => id) : inTree.map(({ path }) => path);
  const reason = `${doing}: ${firstAndMore(names)?.replace(CONFIG_PATH, 'the config')}`;
  const isIndexed = edits instanceof Edits;
  const isRisky = checkpointFirst || inTree.some(({ before }) => before);
  const seen = isIndexed || !isRisky ? workspace.seen : await lookAt(repository);
  removeAbandoned(places.own);
  // Where `places.own` is on another disk, temporary files lie beside the records.
  removeAbandoned(repository.top, seen?.uncommitted.filter(isReconPath) ?? []);
  if (isRisky)
    written.checkpoint = await takeCheckpoint(workspace, seen, `before ${reason}`, {
      edits: inTree,
    });
  const done: string[] = [];
  try {
    writeFiles(repository, places.own, { files, copies: edits.copies }, (path) => done.push(path));
    for (const step of edits.afterwards) step();
    if (isIndexed) {
      const added = onlyAdded(workspace, files);
      await workspace.read(
        () => {},
        added ? { trustLatest: true, added } : { expectChanges: true },
      );
    }
    // `snapshot restore` takes the newest checkpoint, which must not be one that undoes this write.
    if (isIndexed || isRisky)
      await takeCheckpoint(workspace, isIndexed ? workspace.seen : seen, reason).catch((error) =>
        written.warnings.push(messageOf(error)),
      );
    if (isIndexed) refuseIgnored(workspace, files);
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
  const unseen = files.filter(
    ({ path, before }) =>
      !before &&
      !listed.has(path) &&
      (isOfRecords(path) || (!isReconPath(path) && isDocument(path))),
  );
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
