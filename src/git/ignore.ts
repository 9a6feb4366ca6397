import { batches } from '../platform/collections.ts';
import { fields, type GitPlace, runGit } from './run.ts';

/** The paths that git ignores, or would if they existed, each with its rule and where that is. */
export function ignoredAmong(place: GitPlace, paths: string[]): { path: string; rule: string }[] {
  if (paths.length === 0) return [];
  const { stdout } = runGit(place, ['check-ignore', '-vz', '--stdin'], {
    input: paths.map((path) => `${path}\0`).join(''),
    env: { GIT_LITERAL_PATHSPECS: '0' },
  });
  // <source> <line> <pattern> <path>. A pattern with `!` takes the path back in.
  return [...batches(fields(stdout.toString()), 4)]
    .filter(([, , pattern]) => !pattern?.startsWith('!'))
    .map(([source, line, pattern, path = '']) => ({ path, rule: `${source}:${line}:${pattern}` }));
}
