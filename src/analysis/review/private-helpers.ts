import { isTestFile, languageOf } from '../../code/languages.ts';
import { type Declaration, fullName } from '../../code/model/outline.ts';
import { tokensOf } from '../moves/similarity.ts';
import type { Knowledge } from '../records/knowledge.ts';

/** The files in which a place's helpers and their users can be. */
export function filesSharing({ view }: Knowledge, place: string): string[] {
  return view
    .filesOfPlace(place)
    .filter((path) => !isTestFile(path) && languageOf(path) && !languageOf(path)?.data);
}

/** Gives the symbols of a place that are not exported, and that nothing uses but `target` and other such helpers. */
export async function helperFinder(
  state: Knowledge,
  place: string,
): Promise<(target: string) => string[]> {
  const { view, code } = state;
  const files = filesSharing(state, place);
  const lists = await tokensOf(view.tree, files);
  const symbols = new Map<string, Declaration[]>();
  for (const path of files) symbols.set(path, await code.symbolsOf(path));
  const hidden = [...symbols.values()]
    .flat()
    .filter(({ exported, kind }) => !exported && /^(func|method|const|var)$/.test(kind))
    .map((symbol) => ({ ref: `${place}:${fullName(symbol)}`, name: symbol.name }));
  /** A hidden name → the symbols whose code has it. `''` stands for code outside every symbol. */
  const users = new Map(hidden.map(({ name }) => [name, new Set<string>()]));
  for (const [path, declared] of symbols) {
    const owners: string[] = [];
    for (const symbol of declared) {
      const ref = `${place}:${fullName(symbol)}`;
      for (let line = symbol.start; line <= symbol.end; line++) owners[line] = ref;
    }
    const { texts = [], lines = [] } = lists.get(path) ?? {};
    texts.forEach((text, at) => void users.get(text)?.add(owners[lines[at] ?? 0] ?? ''));
  }
  const used = hidden
    .map(({ ref, name }) => ({
      ref,
      by: [...(users.get(name) ?? [])].filter((user) => user !== ref),
    }))
    .filter(({ by }) => by.length > 0);
  return (target) => {
    const helpers = new Set<string>();
    const members = `${target}.`;
    const isInside = (ref: string) => ref === target || ref.startsWith(members) || helpers.has(ref);
    for (let size = -1; size < helpers.size; ) {
      size = helpers.size;
      for (const { ref, by } of used) if (!isInside(ref) && by.every(isInside)) helpers.add(ref);
    }
    return [...helpers];
  };
}
