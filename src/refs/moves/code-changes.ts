import { languageOf, placeOfFile } from '../../code/languages.ts';
import { fullName } from '../../code/model/outline.ts';
import { smudged } from '../../git/filters.ts';
import { requireCommit, requireMergeBase } from '../../git/revisions.ts';
import { commitTree, contentChanges } from '../../git/tree.ts';
import { groupBy, remember, unique } from '../../platform/collections.ts';
import { isReconPath } from '../../records/record-paths.ts';
import { readTexts } from '../../snapshot/tree/texts.ts';
import { TreeView } from '../../snapshot/tree/tree-view.ts';
import type { ComparedSymbol } from './items.ts';
import { tokensOf, tokensOfSymbol } from './similarity.ts';

export interface SymbolCode {
  path: string;
  line: number;
  /** Of all its declarations, without comments or layout. */
  tokens: string[];
}

/** The code of the symbols that some files declare, or of the wanted ones, by `<place>:<name>`. */
export async function symbolCode(
  view: TreeView,
  paths: string[],
  wanted?: ReadonlySet<string>,
): Promise<Map<string, SymbolCode>> {
  const declared = await declaredAmong(view, paths, wanted);
  const lists = await tokensOf(view.tree, unique(declared.map(({ path }) => path)));
  const code = new Map<string, SymbolCode>();
  for (const { path, symbol, target } of declared) {
    const own = remember(code, target, () => ({ path, line: symbol.start, tokens: [] }));
    own.tokens = own.tokens.concat(tokensOfSymbol(lists.get(path), symbol));
  }
  return code;
}

export function sameTokens(a: string[] | undefined, b: string[] | undefined): boolean {
  return a?.length === b?.length && (a ?? []).every((token, index) => token === b?.[index]);
}

/** The refs of what really changed since the point where a tree's history left a revision. */
export async function changedSince(view: TreeView, revision: string): Promise<string[]> {
  const { repository } = view.facts;
  const base = requireMergeBase(
    repository,
    requireCommit(repository, revision),
    requireCommit(repository, 'HEAD'),
  );
  const before = await TreeView.of(view.facts, smudged(repository, commitTree(repository, base)));
  const paths = contentChanges(before.tree, view.tree)
    .map(({ path }) => path)
    .filter((path) => !isReconPath(path));
  const [old, now] = [await symbolCode(before, paths), await symbolCode(view, paths)];
  const changed = [...now]
    .filter(([target, { tokens }]) => !sameTokens(tokens, old.get(target)?.tokens))
    .map(([target]) => target);
  // A class whose method changed has changed too, but the method says it more exactly.
  const exact = changed.filter(
    (target) =>
      !changed.some(
        (other) =>
          other.startsWith(`${target}.`) &&
          now.get(other)?.path === now.get(target)?.path &&
          !languageOf(now.get(target)?.path ?? '')?.detachedMembers,
      ),
  );
  const others = paths.filter(
    (path) => view.tree.files.has(path) && (!languageOf(path) || view.isGenerated(path)),
  );
  const emptied = [...old].filter(
    ([target, { path }]) =>
      !now.has(target) &&
      view.tree.files.has(path) &&
      !exact.some((other) => now.get(other)?.path === path),
  );
  return unique([
    ...exact.map((target) => `symbol:${target}`),
    ...[...others, ...emptied.map(([, { path }]) => path)].map((path) => `file:${path}`),
  ]);
}

async function declaredAmong(
  view: TreeView,
  paths: string[],
  wanted?: ReadonlySet<string>,
): Promise<ComparedSymbol[]> {
  const indexed = paths
    .filter(
      (path) =>
        view.tree.files.has(path) && (wanted ? view.isReadable(path) : view.isIndexed(path)),
    )
    .sort();
  const outlines = await view.facts.all('outline', view.tree, indexed);
  return indexed
    .flatMap((path) =>
      (outlines.get(path)?.symbols ?? []).map((symbol) => ({
        path,
        symbol,
        target: `${placeOfFile(path)}:${fullName(symbol)}`,
      })),
    )
    .filter(({ target }) => wanted?.has(target) !== false);
}

/** The lines of the same symbols, as they are written. Where those are equal, no tokens are needed to say so. */
export async function symbolTexts(
  view: TreeView,
  paths: string[],
  wanted?: ReadonlySet<string>,
): Promise<Map<string, string>> {
  const byFile = groupBy(await declaredAmong(view, paths, wanted), ({ path }) => path);
  const texts = new Map<string, string>();
  for (const [path, text] of readTexts(view, [...byFile.keys()], [])) {
    const starts = [0, 0];
    for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) starts.push(at + 1);
    for (const { target, symbol } of byFile.get(path) ?? [])
      texts.set(
        target,
        (texts.get(target) ?? '') + text.slice(starts[symbol.start], starts[symbol.end + 1]),
      );
  }
  return texts;
}
