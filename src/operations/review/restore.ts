import { fetching } from '../../git/repository.ts';
import { resolveCommit, type Tree } from '../../git/tree.ts';
import { refAtPath } from '../../knowledge/records/load-records.ts';
import { groupBy, unique } from '../../platform/collections.ts';
import { ambiguous, badInput, named, ReconError } from '../../platform/errors.ts';
import { refuseLinks } from '../../platform/files.ts';
import { MAX_SOURCE_BYTES } from '../../platform/limits.ts';
import { cleanPath } from '../../platform/paths.ts';
import { CONFIG_PATH, isReconPath, SETTINGS_PATHS } from '../../records/record-paths.ts';
import { brokenFiles } from '../../store/queries/surroundings.ts';
import type { Edits } from '../../workspace/edits.ts';
import type { Snapshot } from '../../workspace/snapshot/snapshot.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import type { Written } from '../../workspace/write.ts';
import { applyEdits, isInWorkTree, planEdits } from '../../workspace/write.ts';
import { DRY_RUN, flag, optionalArgument, text, texts } from '../contract/inputs.ts';
import { operation } from '../contract/operation.ts';
import { TypedRefs } from '../typed/typed-refs.ts';
import { checkpointWithLostRecord, findCheckpoint, treeOfCheckpoint } from './checkpoints.ts';
import { revisionTree } from './sides.ts';

interface RestoreInput {
  /** A checkpoint or a revision. Without one, the newest checkpoint. */
  source?: string;
  refs: string[];
  /** Also delete the records that the source does not have. */
  exact?: boolean;
}

export interface Restored extends Written {
  source: string;
  changes: {
    change: 'added' | 'changed' | 'deleted';
    ref: string | null;
    title: string | null;
    path: string;
  }[];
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
  /** The files other than records that a command changed right after the checkpoint. */
  changed: string[];
}

async function sourceOf(
  workspace: Workspace,
  typed: string | undefined,
  current: Tree,
): Promise<Source> {
  const checkpoint = await findCheckpoint(workspace, typed);
  if (checkpoint) {
    const { number, branch, base, changed = [] } = checkpoint;
    const content = await treeOfCheckpoint(workspace, checkpoint, current);
    return { name: `checkpoint ${number}`, branch, base, changed, ...content };
  }
  const commit = resolveCommit(workspace.repository, typed ?? '');
  if (!commit) {
    const advice = '`recon snapshot list` shows the checkpoints.';
    throw new ReconError('not_found', `"${typed}" is no checkpoint and no revision. ${advice}`);
  }
  const tree = revisionTree(fetching(workspace.repository), commit);
  return { name: typed ?? '', branch: null, base: null, tree, whole: true, own: [], changed: [] };
}

export const restore = operation({
  summary: 'Bring records back from a checkpoint or a revision',
  about:
    'A checkpoint that a command took also brings back the other files that the command changed.',
  inputs: {
    source: optionalArgument(
      text(
        'source',
        "A checkpoint's number or label, or a revision. Without one, the newest checkpoint",
      ),
    ),
    refs: optionalArgument(texts('ref', 'Only these records, or these files of a checkpoint')),
    exact: flag('Also delete the records and files that the source does not have'),
    dryRun: DRY_RUN,
  },
  examples: ['recon snapshot restore', 'recon snapshot restore HEAD~3 decision:exiterror'],
  async run(workspace, input): Promise<Restored> {
    const plan = await planEdits(workspace, (edits, snapshot) =>
      planRestore(workspace, snapshot, edits, input),
    );
    const written = await applyEdits(workspace, plan, 'restoring', { checkpointFirst: true });
    const byPath = new Map(written.records.map((record) => [record.path, record]));
    const changes = written.files.map((file) => ({
      change: CHANGES[file.action],
      ref: null,
      title: null,
      ...byPath.get(file.path),
      path: file.path,
    }));
    return {
      source: plan.value.name,
      ...written,
      changes,
      warnings: [...plan.value.warnings, ...written.warnings],
    };
  },
});

const CHANGES = {
  created: 'added',
  updated: 'changed',
  unchanged: 'changed',
  removed: 'deleted',
} as const;

async function planRestore(
  workspace: Workspace,
  snapshot: Snapshot,
  edits: Edits,
  input: RestoreInput,
) {
  const current = (await workspace.view()).tree;
  const source = await sourceOf(workspace, input.source, current);
  const isNamed = (path: string) => input.refs.includes(path);
  const refs = input.refs.filter((typed) => !source.changed.includes(typed));
  const isOfFilesAlone = input.refs.length > 0 && refs.length === 0;
  const { name, tree } = source;
  const warnings = cautionsAbout(workspace, source, input);
  const theirs = groupBy(tree.files.keys(), refAtPath);
  const ours = groupBy(current.files.keys(), refAtPath);
  const all = unique([...theirs.keys(), ...ours.keys()]).filter((ref) => ref !== undefined);
  const broken = new Map(brokenFiles(snapshot).map(({ ref, path }) => [ref, path]));

  // A record that has moved to another subfolder since is restored where it is now.
  const targets = new Map<string, string>();
  for (const ref of isOfFilesAlone
    ? []
    : wantedRefs(workspace, snapshot, source, all, { ...input, refs })) {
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
      warnings.push(`${name} does not have ${ref}. Only ${named('exact')} deletes it.`);
    }
  }
  for (const path of input.refs.length > 0 ? [] : SETTINGS_PATHS) {
    if (tree.files.has(path) && !current.files.has(path)) targets.set(path, path);
  }
  for (const [path, content] of tree.read([...targets.keys()], MAX_SOURCE_BYTES)) {
    if ('unread' in content) warnings.push(`${path} is ${content.unread}, and was not restored.`);
    else edits.put(targets.get(path) ?? path, content);
  }

  const others = input.refs.length > 0 ? source.changed.filter(isNamed) : source.changed;
  warnings.push(...restoreOthers(edits, source, others, input.exact));

  const inVain = input.source === undefined && targets.size === 0;
  const lost = inVain && (await checkpointWithLostRecord(workspace, current));
  if (lost) {
    const advice = `\`recon snapshot restore ${lost.number}\` brings it back.`;
    warnings.push(`Checkpoint ${lost.number} has ${lost.path}, which is gone now: ${advice}`);
  }
  return { name, warnings };
}

/** Plans documents, settings and copies back as they were. Returns what could not be. */
function restoreOthers(
  edits: Edits,
  { tree, own }: Source,
  paths: string[],
  exact = false,
): string[] {
  const held = new Set(own);
  const wasThere = (path: string) => held.has(path) || (isReconPath(path) && tree.files.has(path));
  const safe = paths.filter(isInWorkTree);
  for (const path of safe) refuseLinks(edits.repository.top, path);
  for (const path of exact ? safe : []) if (!wasThere(path)) edits.set(path, undefined);
  return [...tree.read(safe.filter(wasThere), Number.POSITIVE_INFINITY)].flatMap(
    ([path, content]) => {
      if ('unread' in content) return `${path} is ${content.unread}, and was not restored.`;
      if (path === CONFIG_PATH) edits.put(path, content);
      else edits.set(path, { content });
      return [];
    },
  );
}

function cautionsAbout({ seen }: Workspace, source: Source, input: RestoreInput): string[] {
  const { name, branch, whole } = source;
  const cautions: string[] = [];
  const gone = `The commit that ${name} builds on is gone`;
  if (!whole && input.exact)
    throw badInput(`${gone}, so ${named('exact')} cannot know what to delete.`);
  if (!whole) cautions.push(`${gone}. Only its uncommitted records are restored.`);
  if (branch !== null && branch !== seen?.branch) {
    cautions.push(`${name} was taken on the branch ${branch}.`);
  }
  return cautions;
}

function wantedRefs(
  { repository, seen }: Workspace,
  snapshot: Snapshot,
  { name, base, own }: Source,
  all: string[],
  input: RestoreInput,
): string[] {
  const refs = new TypedRefs(snapshot, repository);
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
