import { fields, git, tryGit } from '../../git/run.ts';
import { unique } from '../../platform/collections.ts';
import { labelOf, stemOf, titleFromStem } from '../../records/documents/labels.ts';
import { folderOfLog, logOf } from '../../records/documents/logs.ts';
import type { TreeView } from '../../snapshot/tree/tree-view.ts';

/** The documents that were renamed to another number, in history or in uncommitted work. */
export function renumberings({ facts, tree, config }: TreeView): { from: string; to: string }[] {
  const { repository, cache } = facts;
  if (!tree.head) return [];
  const logs = config.documents
    .filter(({ kind = 'decision' }) => kind === 'decision')
    .map(({ path }) => path);
  const key = `gone documents ${tree.head} ${logs.join('\0')}`;
  const listed = (args: string[]) =>
    fields(git(repository, [...args, tree.head ?? '', '--', ...logs]));
  const earlier = cache.get<string[]>(key) ?? [
    ...listed(['log', '-z', '--format=', '--name-only', '--diff-filter=D', '--no-renames', '-m']),
    ...listed(['ls-tree', '-rz', '--name-only']),
  ];
  cache.set(key, unique(earlier));
  const nameOf = (path: string) => `${folderOfLog(path)} ${titleFromStem(stemOf(path))}`;
  const present = new Map(
    [...tree.files.keys()]
      .filter((path) => logOf(config.documents, path))
      .map((path) => [nameOf(path), path]),
  );
  return unique(earlier).flatMap((from) => {
    const to = tree.files.has(from) ? undefined : present.get(nameOf(from));
    return to && labelOf(stemOf(from)) !== labelOf(stemOf(to)) ? { from, to } : [];
  });
}

/** The one of some documents that existed when a line was written. Undefined if history cannot tell them apart. */
export function meantAt(
  { facts: { repository }, tree }: TreeView,
  path: string,
  line: number,
  documents: string[],
): string | undefined {
  const blamed = tryGit(repository, [
    'blame',
    '--porcelain',
    `-L${line},${line}`,
    ...(tree.committed && tree.head ? [tree.head] : []),
    '--',
    path,
  ]);
  const commit = blamed?.split(' ', 1)[0];
  if (!commit || /^0+$/.test(commit)) return undefined;
  const [only, other] = fields(
    git(repository, ['ls-tree', '-rz', '--name-only', commit, '--', ...documents]),
  );
  return other ? undefined : only;
}
