import { isTestFile, languageOf } from '../code/languages.ts';
import type { Declaration } from '../code/model/outline.ts';
import { fullName } from '../code/model/outline.ts';
import { wordPattern } from '../code/occurrences.ts';
import type { Knowledge } from '../knowledge/records/knowledge.ts';
import { groupBy, remember, unique } from '../platform/collections.ts';
import { isIn } from '../records/refs.ts';
import { symbolTexts } from '../refs/moves/code-changes.ts';
import { tokensOf } from '../refs/moves/similarity.ts';
import { readTexts } from '../snapshot/tree/texts.ts';
import type { TreeView } from '../snapshot/tree/tree-view.ts';

const WORD = /[\p{L}\p{N}_$#]+/gu;

/** The files in which a place's helpers and their users can be. */
export function filesSharing(view: TreeView, place: string): string[] {
  return view
    .filesOfPlace(place)
    .filter((path) => !isTestFile(path) && languageOf(path) && !languageOf(path)?.data);
}

/**
 * Gives those of some edited symbols that are not exported, and that nothing uses but `target` and other
 * such helpers. Tokens are read only where the words of `target` lead to an edited symbol.
 */
export async function helperFinder(
  { view, code }: Knowledge,
  place: string,
  edited: ReadonlySet<string>,
): Promise<(target: string) => Promise<string[]>> {
  const files = filesSharing(view, place);
  const symbols = new Map<string, Declaration[]>();
  for (const path of files) symbols.set(path, await code.symbolsOf(path));
  const refOf = (symbol: Declaration) => `${place}:${fullName(symbol)}`;
  const hidden = groupBy(
    [...symbols.values()]
      .flat()
      .filter(({ exported, kind }) => !exported && /^(func|method|const|var)$/.test(kind)),
    ({ name }) => name,
  );
  const texts = await symbolTexts(view, files);
  const named = new Map<string, Declaration[]>();
  const namedBy = (ref: string) =>
    remember(named, ref, () =>
      unique(texts.get(ref)?.match(WORD) ?? []).flatMap((word) => hidden.get(word) ?? []),
    );

  /** A hidden name → the symbols whose code has it. `''` stands for code outside every symbol. */
  const usersOf = async (names: Set<string>) => {
    const users = new Map([...names].map((name) => [name, new Set<string>()]));
    const pattern = wordPattern([...names]);
    const spelling = [...readTexts(view, files, [])].flatMap(([path, text]) =>
      text.search(pattern) >= 0 ? path : [],
    );
    for (const [path, { texts: tokens, lines }] of await tokensOf(view.tree, spelling)) {
      const owners: string[] = [];
      for (const symbol of symbols.get(path) ?? [])
        for (let line = symbol.start; line <= symbol.end; line++) owners[line] = refOf(symbol);
      tokens.forEach((text, at) => void users.get(text)?.add(owners[lines[at] ?? 0] ?? ''));
    }
    return users;
  };

  return async (target) => {
    const own = [...texts.keys()].filter((ref) => isIn(ref, target));
    const reached = new Set(own.flatMap(namedBy));
    for (const symbol of reached) for (const next of namedBy(refOf(symbol))) reached.add(next);
    if (![...reached].some((symbol) => edited.has(refOf(symbol)))) return [];
    const users = await usersOf(new Set([...reached].map(({ name }) => name)));
    const helpers = new Set<string>();
    const isInside = (ref: string) => isIn(ref, target) || helpers.has(ref);
    for (let size = -1; size < helpers.size; ) {
      size = helpers.size;
      for (const symbol of reached) {
        const by = [...(users.get(symbol.name) ?? [])].filter((user) => user !== refOf(symbol));
        if (!isInside(refOf(symbol)) && by.length > 0 && by.every(isInside))
          helpers.add(refOf(symbol));
      }
    }
    return [...helpers].filter((ref) => edited.has(ref));
  };
}
