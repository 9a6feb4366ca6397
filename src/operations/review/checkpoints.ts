import { TOO_LARGE } from '../../git/blobs.ts';
import { belongsTo, type Checkpoint, CheckpointStore } from '../../git/checkpoint-store.ts';
import { smudged } from '../../git/filters.ts';
import { fetching } from '../../git/repository.ts';
import { type Content, commitTree, resolveCommit, type Tree } from '../../git/tree.ts';
import { badInput, ReconError } from '../../platform/errors.ts';
import { isReconPath, locateRecord } from '../../records/record-paths.ts';
import { takeCheckpoint } from '../../workspace/checkpoint.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { flag, limit, optionalArgument, text } from '../contract/inputs.ts';
import { operation } from '../contract/operation.ts';

export type CheckpointView = Pick<
  Checkpoint,
  'number' | 'created' | 'label' | 'reason' | 'branch' | 'worktree'
>;

function viewOf({ number, created, label, reason, branch, worktree }: Checkpoint): CheckpointView {
  return { number, created, label, reason, branch, worktree };
}

/** Keeps every record and the settings, so that it needs nothing from the repository later. */
async function save(
  workspace: Workspace,
  label: string | undefined,
): Promise<{ number: number; label: string | null; records: number }> {
  if (label !== undefined && /^#?\d*$|\.\.|\p{Cc}/u.test(label.trim())) {
    throw badInput('A label must not be blank or a number, nor hold "..".');
  }
  const { tree } = await workspace.read(() => workspace.view());
  const number = await takeCheckpoint(workspace, workspace.seen, 'saved', { label, whole: tree });
  return {
    number,
    label: label ?? null,
    records: [...tree.files.keys()].filter((path) => locateRecord(path)).length,
  };
}

async function checkpointsOf(
  { places, repository }: Workspace,
  input: { all?: boolean; limit: number },
) {
  const checkpoints: CheckpointView[] = [];
  const damaged: number[] = [];
  let total = 0;
  const store = new CheckpointStore(places);
  for await (const checkpoint of store.all((number) => damaged.push(number))) {
    if (!input.all && !belongsTo(repository, checkpoint)) continue;
    if (total++ < input.limit) checkpoints.push(viewOf(checkpoint));
  }
  const warnings =
    damaged.length > 0 ? [`These checkpoints are damaged: ${damaged.join(', ')}.`] : [];
  return {
    checkpoints,
    total,
    omitted: { checkpoints: total - checkpoints.length },
    damaged,
    warnings,
  };
}

/** By number or label. Without a name, this worktree's newest. */
export async function findCheckpoint(
  { places, repository }: Workspace,
  typed: string | undefined,
): Promise<Checkpoint | undefined> {
  const name = typed?.replace(/^checkpoint:/, '').replace(/^#/, '');
  const damaged = (number: number) => {
    if (name === undefined || name === `${number}`) throw damage(number);
  };
  for await (const checkpoint of new CheckpointStore(places).all(damaged)) {
    const { number, label } = checkpoint;
    if (
      name === undefined
        ? belongsTo(repository, checkpoint)
        : name === `${number}` || name === label
    ) {
      return checkpoint;
    }
  }
  if (typed !== undefined && !/^checkpoint:|^#?\d{1,6}$/.test(typed)) return undefined;
  throw new ReconError(
    'not_found',
    `There is no checkpoint ${name ?? 'of this worktree'}. See \`recon snapshot list --all\`.`,
  );
}

function damage(number: number): ReconError {
  return new ReconError(
    'io_error',
    `Checkpoint ${number} is damaged. \`recon snapshot list\` shows the others.`,
  );
}

/**
 * A tree with the checkpoint's `.recon/` and the code of `code`. `whole` is false if its base
 * commit is gone; `own` are the files that it holds itself.
 */
export async function treeOfCheckpoint(
  { places, repository }: Workspace,
  checkpoint: Checkpoint,
  code: Tree,
): Promise<{ tree: Tree; whole: boolean; own: string[] }> {
  const store = new CheckpointStore(places);
  const commit = checkpoint.base === null ? undefined : resolveCommit(repository, checkpoint.base);
  const base = smudged(repository, commitTree(fetching(repository), commit));
  const files = new Map([
    ...[...code.files].filter(([path]) => !isReconPath(path)),
    ...[...base.files].filter(([path]) => isReconPath(path)),
  ]);
  for (const path of checkpoint.deleted) files.delete(path);
  const own = await store.filesOf(checkpoint);
  if (!own) throw damage(checkpoint.number);
  const kept = new Map<string, Content>();
  for (const [path, id] of own) {
    files.set(path, id);
    kept.set(path, await store.read(checkpoint, id));
  }
  const tree: Tree = {
    ...code,
    files,
    *read(paths, maxBytes) {
      for (const path of paths) {
        const content = kept.get(path);
        if (!content) continue;
        yield [path, 'unread' in content || content.length <= maxBytes ? content : TOO_LARGE];
      }
      yield* base.read(
        paths.filter((path) => isReconPath(path) && !kept.has(path)),
        maxBytes,
      );
      yield* code.read(
        paths.filter((path) => !isReconPath(path) && !kept.has(path)),
        maxBytes,
      );
    },
  };
  return { tree, whole: checkpoint.base === null || commit !== undefined, own: [...kept.keys()] };
}

/** The newest of this worktree's recent checkpoints that has a record which is gone now. */
export async function checkpointWithLostRecord(
  { places, repository }: Workspace,
  current: Tree,
): Promise<{ number: number; path: string } | undefined> {
  const store = new CheckpointStore(places);
  let looked = 0;
  for await (const checkpoint of store.all()) {
    if (!belongsTo(repository, checkpoint)) continue;
    const files = (await store.filesOf(checkpoint))?.keys() ?? [];
    const path = [...files].find((file) => locateRecord(file) && !current.files.has(file));
    if (path) return { number: checkpoint.number, path };
    if (++looked === 50) break;
  }
  return undefined;
}

export const saveCheckpoint = operation({
  summary: 'Take a checkpoint of the records',
  about: 'Commands that write records take checkpoints by themselves.',
  inputs: { label: optionalArgument(text('label', 'A name, which keeps it from being pruned')) },
  examples: ['recon snapshot save before-cleanup'],
  run: (workspace, { label }) => save(workspace, label),
});

export const listCheckpoints = operation({
  summary: 'List the checkpoints, newest first',
  inputs: {
    all: flag("Include other worktrees' checkpoints"),
    limit: limit('Checkpoints to show', 20),
  },
  examples: ['recon snapshot list'],
  run: checkpointsOf,
});
