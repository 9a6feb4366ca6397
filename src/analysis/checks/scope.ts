import { compileGlob } from '../../platform/glob.ts';
import { isReconPath } from '../../records/layout.ts';
import { clockOf } from './check-time.ts';
import type { CheckContext } from './check-type.ts';

/** A check never passes on no files, since its folder may only have been renamed. */
export class EmptyScope extends Error {}

/** Excluded code is in a scope only when the scope points into it. Records and links never are. */
export async function filesInScope(
  { view, check: { scope = '.' } }: CheckContext,
  counts: (path: string) => boolean = () => true,
): Promise<string[]> {
  const clock = clockOf(view);
  const { root, matches } = compileGlob(scope);
  const aimed = root !== '.' && (view.exclusionOf(root) ?? view.exclusionOf(`${root}/-`));
  const paths = await clock.run(() =>
    view.filesBelow(root).filter((path, at) => {
      if (at % 64 === 63) clock.tick();
      if (!matches(path) || isReconPath(path) || !counts(path)) return false;
      return (
        !/^(link|repo):/.test(view.tree.files.get(path) ?? '') && (aimed || !view.exclusionOf(path))
      );
    }),
  );
  if (paths.length === 0) throw new EmptyScope(`its scope ${scope} matches no file`);
  return paths;
}
