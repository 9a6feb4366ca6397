import { tryGit } from '../../git/run.ts';
import { groupBy } from '../../platform/collections.ts';
import type { Hit } from '../../rules/model/check-type.ts';
import { textOf } from '../../snapshot/tree/texts.ts';
import type { TreeView } from '../../snapshot/tree/tree-view.ts';

const MOST_BLAMED = 20;

/**
 * `known` has no lines, so where there are more violations than it lists, history says which came
 * last. All of them stay where it cannot tell.
 */
export function newestHits(view: TreeView, hits: Hit[]): Hit[] {
  const crowded = groupBy(
    hits.filter(({ exceeds }) => exceeds),
    ({ exceeds }) => exceeds?.entry,
  );
  const old = new Set(
    [...crowded.values()].slice(0, MOST_BLAMED).flatMap((own) => {
      const [{ path, exceeds }] = own as [Hit];
      const times = own.every((hit) => hit.path === path) ? timesOfLines(view, path) : [];
      const timeOf = ({ line }: Hit) => times[line - 1] ?? 0;
      const [firstNew] = own
        .map(timeOf)
        .sort((a, b) => a - b)
        .slice(exceeds?.count);
      return own.filter((hit) => timeOf(hit) < (firstNew ?? 0));
    }),
  );
  return hits.filter((hit) => !old.has(hit));
}

/** When each line was written. One that is not committed is the latest. None, for a file that HEAD lacks. */
function timesOfLines(view: TreeView, path: string): number[] {
  const input = textOf(view, path);
  const args = ['blame', '-w', '--line-porcelain', '--contents', '-', '--', path];
  const blamed = input && tryGit(view.facts.repository, args, { input });
  return [...(blamed ?? '').matchAll(/^([\da-f]{40,}) [\s\S]*?^committer-time (\d+)/gm)].map(
    ([, commit = '', time]) => (/^0+$/.test(commit) ? Number.MAX_SAFE_INTEGER : Number(time)),
  );
}
