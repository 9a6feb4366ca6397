import { languageOf, placeOfFile } from '../../code/languages.ts';
import type { Outline } from '../../code/model/outline.ts';
import { fullName } from '../../code/model/outline.ts';
import type { FileChange, Tree } from '../../git/tree.ts';
import { groupBy, unique } from '../../platform/collections.ts';
import { baseName } from '../../platform/paths.ts';
import { type Facts, factKey } from '../../snapshot/facts/facts.ts';
import { lastPart } from '../../snapshot/tree/code-source.ts';

/** What a change takes away: the parts of removed paths, and the refs of removed symbols by their names. */
export interface Lost {
  parts: Set<string>;
  symbols: Map<string, string[]>;
}

/** Without the trees, it reads no file and goes by the outlines that the cache has. */
export async function lostBy(
  facts: Facts,
  changes: FileChange[],
  before?: Tree,
  after?: Tree,
): Promise<Lost> {
  const code = changes.filter((change) => change.before && languageOf(change.path));
  const side = async (tree: Tree | undefined, key: 'before' | 'after') => {
    const own = code.filter((change) => change[key]);
    const outlines = tree
      ? await facts.all(
          'outline',
          tree,
          own.map(({ path }) => path),
        )
      : new Map(
          own.map((change) => [
            change.path,
            facts.cache.get<Outline>(factKey('outline', change.path, change[key] ?? '')),
          ]),
        );
    return [...outlines].flatMap(
      ([path, outline]) =>
        outline?.symbols.map((symbol) => `symbol:${placeOfFile(path)}:${fullName(symbol)}`) ?? [],
    );
  };
  const kept = new Set(await side(after, 'after'));
  return {
    parts: new Set(changes.flatMap((change) => (change.after ? [] : change.path.split('/')))),
    symbols: groupBy(
      unique((await side(before, 'before')).filter((ref) => !kept.has(ref))),
      (ref) => /[^.:]*$/.exec(ref)?.[0] ?? '',
    ),
  };
}

export function mayBeLost({ parts, symbols }: Lost, name: string): boolean {
  return parts.has(baseName(name.replace(/\/$/, ''))) || symbols.has(lastPart(name));
}
