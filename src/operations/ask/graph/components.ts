import { groupBy } from '../../../platform/collections.ts';
import { globIfValid } from '../../../platform/glob.ts';
import { componentsOf, globOfLayer } from '../../../rules/model/spelling.ts';
import { rulings } from '../../../store/queries/results.ts';
import type { Snapshot } from '../../../workspace/snapshot/snapshot.ts';

/** The components of a record's rules. */
export async function componentsIn(snapshot: Snapshot, ref: string) {
  return (await rulings(snapshot, { owner: ref }))
    .filter(({ check }) => check.type === 'components')
    .flatMap(({ check, hits = [], tolerated = [] }) => {
      const all = componentsOf(check);
      const places = all
        .flatMap(({ name, in: globs }) =>
          globs.map((glob) => ({ name, glob: globIfValid(globOfLayer(glob)) })),
        )
        .sort((a, b) => (b.glob?.root.length ?? 0) - (a.glob?.root.length ?? 0));
      const ownerOf = (place: string) =>
        places.find(({ glob }) => glob?.matches(place) || glob?.root === place)?.name;
      const violations = groupBy(
        [...hits, ...tolerated].filter((hit) => !hit.unexplained),
        ({ path }) => ownerOf(path),
      );
      return all.map(({ name, uses }) => ({
        name,
        uses,
        /** What it imports against the rule, known violations included, and how often. */
        strays: [
          ...groupBy(violations.get(name) ?? [], ({ what = '' }) => ownerOf(what) ?? what),
        ].map(([other, own]): [string, number] => [other, own.length]),
      }));
    });
}
