import { isTestFile, languageOf } from '../../code/languages.ts';
import { fullName } from '../../code/model/outline.ts';
import { remember } from '../../platform/collections.ts';
import { splitSymbol } from '../../records/refs.ts';
import { tokensOf } from '../moves/similarity.ts';
import type { Knowledge } from './knowledge.ts';

/** The symbols of one place that are not exported, and that nothing uses but `target` and other such helpers. */
export async function privateHelpers({ view, code }: Knowledge, target: string): Promise<string[]> {
  const { place = '' } = splitSymbol(target);
  const files = view
    .filesOfPlace(place)
    .filter((path) => !isTestFile(path) && languageOf(path) && !languageOf(path)?.data);
  const lists = await tokensOf(view.tree, files);
  /** Name → the symbols whose code has it. `''` stands for code outside every symbol. */
  const users = new Map<string, Set<string>>();
  const hidden: { ref: string; name: string }[] = [];
  for (const path of files) {
    const owners: string[] = [];
    for (const symbol of await code.symbolsOf(path)) {
      const ref = `${place}:${fullName(symbol)}`;
      for (let line = symbol.start; line <= symbol.end; line++) owners[line] = ref;
      if (!symbol.exported && /^(func|method|const|var)$/.test(symbol.kind))
        hidden.push({ ref, name: symbol.name });
    }
    const { texts = [], lines = [] } = lists.get(path) ?? {};
    for (const [at, text] of texts.entries())
      remember(users, text, () => new Set()).add(owners[lines[at] ?? 0] ?? '');
  }
  const helpers = new Set<string>();
  const isInside = (ref: string) =>
    ref === target || ref.startsWith(`${target}.`) || helpers.has(ref);
  for (let size = -1; size < helpers.size; ) {
    size = helpers.size;
    for (const { ref, name } of hidden.filter((one) => !isInside(one.ref))) {
      const others = [...(users.get(name) ?? [])].filter((user) => user !== ref);
      if (others.length > 0 && others.every(isInside)) helpers.add(ref);
    }
  }
  return [...helpers];
}
