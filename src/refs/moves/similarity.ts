import { withoutComments } from '../../code/comments.ts';
import { formatOfFile, loadReaderFor } from '../../code/languages.ts';
import type { Declaration, TokenList } from '../../code/model/outline.ts';
import type { Tree } from '../../git/tree.ts';
import { remember } from '../../platform/collections.ts';
import { decode } from '../../platform/encoding.ts';
import { MAX_SOURCE_BYTES } from '../../platform/limits.ts';

const known = new WeakMap<Tree, Map<string, TokenList>>();

/** The tokens of files, without comments or layout. Other text is split into words. */
export async function tokensOf(tree: Tree, paths: string[]): Promise<Map<string, TokenList>> {
  const lists = remember(known, tree, () => new Map<string, TokenList>());
  for (const [path, content] of tree.read(
    paths.filter((one) => !lists.has(one)),
    MAX_SOURCE_BYTES,
  )) {
    const text = 'unread' in content ? '\0' : decode(content);
    if (text.includes('\0')) continue;
    if (formatOfFile(path)) lists.set(path, (await loadReaderFor(path)).tokens(text));
    else
      lists.set(path, {
        texts: (await withoutComments(path, text)).match(/[\p{L}\p{N}_]+|\S/gu) ?? [],
        lines: [],
      });
  }
  return new Map(
    paths.flatMap((path) => {
      const list = lists.get(path);
      return list ? [[path, list] as const] : [];
    }),
  );
}

export function tokensOfSymbol(list: TokenList | undefined, { start, end }: Declaration): string[] {
  if (!list) return [];
  let [low, high] = [0, list.lines.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((list.lines[middle] ?? 0) < start) low = middle + 1;
    else high = middle;
  }
  while ((list.lines[high] ?? end + 1) <= end) high++;
  return list.texts.slice(low, high);
}

/** How often each run of three tokens occurs. */
export interface Profile {
  counts: Map<string, number>;
  size: number;
}

export function profileOf(tokens: string[]): Profile {
  const counts = new Map<string, number>();
  for (const [index, token] of tokens.entries()) {
    const run = `${tokens[index - 2]} ${tokens[index - 1]} ${token}`;
    counts.set(run, (counts.get(run) ?? 0) + 1);
  }
  return { counts, size: tokens.length };
}

/** The share of runs that both have (Dice's coefficient), from 0 to 1. */
export function similarity(a: Profile, b: Profile): number {
  const [small, large] = a.size < b.size ? [a, b] : [b, a];
  if (small.size * 6 < large.size || small.size === 0) return 0;
  let shared = 0;
  for (const [run, count] of small.counts) shared += Math.min(count, large.counts.get(run) ?? 0);
  return (2 * shared) / (a.size + b.size);
}
