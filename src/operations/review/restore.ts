import { refAtPath } from '../../analysis/tree/load-records.ts';
import type { Db } from '../../db/sqlite.ts';
import { fetching } from '../../git/repository.ts';
import { resolveCommit, type Tree } from '../../git/tree.ts';
import { groupBy, unique } from '../../platform/collections.ts';
import { ambiguous, badInput, ReconError } from '../../platform/errors.ts';
import { MAX_SOURCE_BYTES } from '../../platform/limits.ts';
import { cleanPath } from '../../platform/paths.ts';
import { SETTINGS_PATHS } from '../../records/layout.ts';
import type { Edits, FileEdit } from '../../workspace/edits.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { changeRecords } from '../../workspace/write.ts';
import { TypedRefs } from '../lookup/typed-refs.ts';
import { checkpointWithLostRecord, findCheckpoint, treeOfCheckpoint } from './checkpoints.ts';
import { revisionTree } from './sides.ts';

export interface RestoreInput {
  /** A checkpoint or a revision. Without one, the newest checkpoint. */
  source?: string;
  refs: string[];
  /** Also delete the records that the source does not have. */
  exact?: boolean;
  dryRun?: boolean;
}

export interface Restored {
  source: string;
  dry_run: boolean;
  changes: {
    change: 'added' | 'changed' | 'deleted';
    ref: string | null;
    title: string | null;
    path: string;
  }[];
  /** The checkpoint that undoes it. */
  undo: number | null;
  warnings: string[];
}

interface Source {
  name: string;
  tree: Tree;
  branch: string | null;
  /** The commit that a checkpoint builds on. `whole` is false if that is gone. */
  base: string | null;
  whole: boolean;
  /** The files that a checkpoint holds itself. */
  own: string[];
}

async function sourceOf(
  workspace: Workspace,
  typed: string | undefined,
  current: Tree,
): Promise<Source> {
  const checkpoint = await findCheckpoint(workspace, typed);
  if (checkpoint) {
    const { number, branch, base } = checkpoint;
    const content = await treeOfCheckpoint(workspace, checkpoint, current);
    return { name: `checkpoint ${number}`, branch, base, ...content };
  }
  const commit = resolveCommit(workspace.repository, typed ?? '');
  if (!commit) {
    const advice = '`recon snapshot list` shows the checkpoints.';
    throw new ReconError('not_found', `"${typed}" is no checkpoint and no revision. ${advice}`);
  }
  const tree = revisionTree(fetching(workspace.repository), commit);
  return { name: typed ?? '', branch: null, base: null, tree, whole: true, own: [] };
}

export function restore(workspace: Workspace, input: RestoreInput): Promise<Restored> {
  const { dryRun = false } = input;
  return changeRecords(
    workspace,
    { reason: 'restoring', dryRun, checkpointFirst: true },
    (edits, db) => planRestore(workspace, db, edits, input),
    ({ plan, files, undo, warnings }, db) => ({
      source: plan.name,
      dry_run: dryRun,
      changes: files.map((file) => {
        const ref = refAtPath(file.path) ?? null;
        const title =
          db.value<string>('SELECT title FROM records WHERE ref = ?', ref) ??
          plan.titles.get(ref ?? '') ??
          null;
        return { change: changeOf(file), ref, title, path: file.path };
      }),
      undo: undo ?? null,
      warnings: [...plan.warnings, ...warnings],
    }),
  );
}

function changeOf({ before, after }: FileEdit): 'added' | 'changed' | 'deleted' {
  if (!before) return 'added';
  return after ? 'changed' : 'deleted';
}

async function planRestore(workspace: Workspace, db: Db, edits: Edits, input: RestoreInput) {
  const current = (await workspace.view()).tree;
  const source = await sourceOf(workspace, input.source, current);
  const { name, tree } = source;
  const warnings = cautionsAbout(workspace, source, input);
  const theirs = groupBy(tree.files.keys(), refAtPath);
  const ours = groupBy(current.files.keys(), refAtPath);
  const all = unique([...theirs.keys(), ...ours.keys()]).filter((ref) => ref !== undefined);
  const broken = db.map<string, string>('SELECT ref, path FROM record_errors');

  // A record that has moved to another subfolder since is restored where it is now.
  const targets = new Map<string, string>();
  for (const ref of wantedRefs(workspace, db, source, all, input)) {
    const [from, to] = [theirs.get(ref)?.[0], ours.get(ref)?.[0]];
    if (from && to && tree.files.get(from) === current.files.get(to)) continue;
    if (broken.has(ref)) {
      const advice = 'Mend or delete it, then restore again.';
      warnings.push(`${broken.get(ref)} does not load, so it was left alone. ${advice}`);
    } else if (from && cleanPath(from) === from && !/(^|\/)\.git\//i.test(from)) {
      targets.set(from, to ?? from);
    } else if (to && !from && input.exact) {
      edits.remove(to);
    } else if (input.refs.length > 0) {
      warnings.push(`${name} does not have ${ref}. Only --exact deletes it.`);
    }
  }
  for (const path of input.refs.length > 0 ? [] : SETTINGS_PATHS) {
    if (tree.files.has(path) && !current.files.has(path)) targets.set(path, path);
  }
  for (const [path, content] of tree.read([...targets.keys()], MAX_SOURCE_BYTES)) {
    if ('unread' in content) warnings.push(`${path} is ${content.unread}, and was not restored.`);
    else edits.put(targets.get(path) ?? path, content);
  }

  const inVain = input.source === undefined && targets.size === 0;
  const lost = inVain && (await checkpointWithLostRecord(workspace, current));
  if (lost) {
    const advice = `\`recon snapshot restore ${lost.number}\` brings it back.`;
    warnings.push(`Checkpoint ${lost.number} has ${lost.path}, which is gone now: ${advice}`);
  }
  return { name, warnings, titles: db.map<string, string>('SELECT ref, title FROM records') };
}

function cautionsAbout({ seen }: Workspace, source: Source, input: RestoreInput): string[] {
  const { name, branch, whole } = source;
  const cautions: string[] = [];
  const gone = `The commit that ${name} builds on is gone`;
  if (!whole && input.exact) throw badInput(`${gone}, so --exact cannot know what to delete.`);
  if (!whole) cautions.push(`${gone}. Only its uncommitted records are restored.`);
  if (branch !== null && branch !== seen?.branch) {
    cautions.push(`${name} was taken on the branch ${branch}.`);
  }
  return cautions;
}

function wantedRefs(
  { repository, seen }: Workspace,
  db: Db,
  { name, base, own }: Source,
  all: string[],
  input: RestoreInput,
): string[] {
  const refs = new TypedRefs(db, repository);
  if (input.refs.length > 0) return input.refs.map((typed) => pick(typed, all, refs, name));
  // What has been committed or pulled since the checkpoint is not its to undo.
  const movedOn = base !== null && base !== seen?.head && !input.exact;
  return movedOn ? own.flatMap((path) => refAtPath(path) ?? []) : all;
}

/** A record that is gone is not in the index, so ids are matched against both trees. */
export function pick(typed: string, known: string[], refs: TypedRefs, where: string): string {
  if (/^([a-z]+:)?#?\d+$/.test(typed)) return refs.record(typed);
  const idOf = (ref: string) => (typed.includes(':') ? ref : ref.slice(ref.indexOf(':') + 1));
  const exact = known.filter((ref) => idOf(ref) === typed);
  const found = exact.length > 0 ? exact : known.filter((ref) => idOf(ref).startsWith(typed));
  if (found.length > 1) throw ambiguous(typed, found);
  if (!found[0]) {
    throw new ReconError(
      'not_found',
      `Neither ${where} nor the work tree has a record "${typed}".`,
    );
  }
  return found[0];
}
