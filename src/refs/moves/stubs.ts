import { languageOf } from '../../code/languages.ts';
import type { Language } from '../../code/model/language.ts';
import { fullName } from '../../code/model/outline.ts';
import { sideOf, walkHistory } from '../../git/history.ts';
import type { Tree } from '../../git/tree.ts';
import { decode } from '../../platform/encoding.ts';
import { perBlob } from '../../snapshot/tree/per-blob.ts';
import { resolverOf } from '../../snapshot/tree/resolvers.ts';
import type { TreeView } from '../../snapshot/tree/tree-view.ts';
import { declaredIn } from './items.ts';

const STUB =
  /^(?:export \* from ['"]([^'"]+)['"];?|from (\S+) import \*)(?:\s*export \{ ?default ?\} from \S+)?$/;
const MOST_BYTES = 600;

/** Where a file's code went, if it moved and left only `export *` behind. A file that always was one stays what it is. */
export async function behindStubs(view: TreeView, paths: string[]): Promise<Map<string, string>> {
  const { facts, tree } = view;
  const homes = new Map<string, string>();
  const specifiers = await perBlob<string>({ view }, 'stub', paths, async (unknown, keep) => {
    for (const [path, content] of tree.read(unknown, MOST_BYTES)) {
      if ('unread' in content && !content.tooLarge) continue;
      const text = 'unread' in content ? '' : decode(content);
      const code = text.replace(/\/\*[\s\S]*?\*\/|^\s*\/\/.*|#.*/gm, '').trim();
      const [, script, python] = STUB.exec(code) ?? [];
      keep(path, script ?? python ?? '');
    }
  });
  for (const [path, specifier] of specifiers) {
    const home =
      specifier &&
      tree.head &&
      (await resolverOf(view, languageOf(path) as Language)).resolve(path, specifier);
    if (!home || !tree.head || !tree.files.has(home)) continue;
    const namesIn = async (some: Tree, file: string) =>
      (await declaredIn(facts, some, [file])).map(({ symbol }) => fullName(symbol));
    const now = await namesIn(tree, home);
    // The latest version that declared anything. It may be the committed one.
    for await (const { changes } of walkHistory(facts.repository, ['-3', tree.head], [path])) {
      const old = await namesIn(sideOf(facts.repository, changes, 'after'), path);
      if (old.length > 0 && old.filter((name) => now.includes(name)).length > old.length / 2)
        homes.set(path, home);
      if (old.length > 0) break;
    }
  }
  return homes;
}
