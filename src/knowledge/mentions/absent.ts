import { groupBy, lazy, unique } from '../../platform/collections.ts';
import { shortHash } from '../../platform/hash.ts';
import {
  baseName,
  enclosingFolders,
  folderOf,
  isBinaryName,
  joinPath,
} from '../../platform/paths.ts';
import { homeOf } from '../../records/documents/guides.ts';
import { isProse } from '../../records/documents/logs.ts';
import type { Mentioned } from '../../records/documents/mentioned.ts';
import { mentionedIn } from '../../records/documents/mentioned.ts';
import type { Surroundings } from '../../refs/ref-states.ts';

import { codeFromOutlines, lastPart } from '../../snapshot/tree/code-source.ts';
import { perBlob } from '../../snapshot/tree/per-blob.ts';
import { readTexts } from '../../snapshot/tree/texts.ts';
import type { TreeView } from '../../snapshot/tree/tree-view.ts';
import type { KnownRecord } from '../records/knowledge.ts';

/** A name in a governing document that no code has. */
export interface Absent extends Mentioned {
  record: KnownRecord;
  document: string;
  /** For a symbol: the ref that it would be. For a path: nothing, since it has several readings. */
  symbol?: string;
}

/** The paths that a name may mean: from its document's folder, from the folder that it is for, and from the top. */
export function readingsOfName({ name, document }: Pick<Absent, 'name' | 'document'>): string[] {
  return unique(
    [folderOf(document), homeOf(document), '.'].flatMap((folder) => joinPath(folder, name) ?? []),
  );
}

/** What is left of a path for a search by its end. */
export const tailOf = (name: string) => name.replace(/^(\.\.?\/)+|\/$/g, '');

const IDENTIFIER = /^[A-Za-z_$][\w$]*(\.[A-Za-z_$][\w$]*){0,3}$/;
const ENDING =
  /\.(\w{1,2}|[cm][jt]s|[jt]sx|json|ya?ml|toml|html|s?css|sql|txt|tpl|php|java|cpp|swift|lock|xml|ini|cfg|vue|mdx?|mdc|rst|proto|dart|scala|exs)$/;

const isPathLike = (name: string) => name.includes('/') || ENDING.test(name);

/** Each mention of some records' documents, as they are in a tree. */
export function mentionsIn(view: TreeView, records: KnownRecord[]): Absent[] {
  const byPath = new Map(
    records.flatMap((record) => (record.document ? [[record.document.path, record]] : [])),
  );
  return [...readTexts(view, [...byPath.keys()], [])].flatMap(([document, text]) => {
    const record = byPath.get(document) as KnownRecord;
    return mentionedIn(text, record.kind.name === 'pattern').map((one) => ({
      ...one,
      record,
      document,
    }));
  });
}

/** Those of the mentions that nothing in a tree answers to. */
export async function absentAmong({ view }: Surroundings, mentions: Absent[]): Promise<Absent[]> {
  const places = lazy(() => {
    const files = view.filesBelow('.');
    return groupBy([...files, ...unique(files.flatMap(enclosingFolders))], baseName);
  });
  const hasPath = (mention: Absent) => {
    const tail = tailOf(mention.name);
    const isThere = (path: string) => view.tree.files.has(path) || view.hasFolder(path);
    if (readingsOfName(mention).some(isThere)) return true;
    // `shop/test` is an import of the package `shop`, whose manifest says where that leads.
    const [, pack = ''] = /^([\w-]+)\/[\w-]+$/.exec(mention.name) ?? [];
    const homes = places().get(pack) ?? [];
    if (homes.some((home) => home !== pack && view.tree.files.has(`${home}/package.json`)))
      return true;
    return (
      !mention.name.startsWith('../') &&
      (places().get(baseName(tail)) ?? []).some((path) => `/${path}`.endsWith(`/${tail}`))
    );
  };
  const paths = mentions.filter(
    (one) => isPathLike(one.name) && /\w/.test(one.name) && !hasPath(one),
  );
  const symbols = mentions.filter(
    ({ name }) => !isPathLike(name) && IDENTIFIER.test(name) && lastPart(name).length > 3,
  );
  const spelled = await spelledInCode(
    view,
    unique(symbols.flatMap(({ name }) => [name, lastPart(name)])),
  );
  const code = codeFromOutlines(view);
  const isDeclaredIn = async (place: string, word: string) =>
    (await code.declares(place, word)) ||
    (await code.namedIn(view.filesOfPlace(place), word)).length > 0;
  const gone: Absent[] = [];
  for (const mention of symbols.filter(({ name }) => !spelled.has(name))) {
    const [word = '', owner = ''] = mention.name.split('.').reverse();
    // `config.Service` is in the package or the module `config`, whatever else has that word.
    const homes = (places().get(owner) ?? []).filter(
      (place) => view.filesOfPlace(place).length > 0,
    );
    const [home, other] = homes;
    if (home && !other && !(await isDeclaredIn(home, word)))
      gone.push({ ...mention, symbol: `symbol:${home}:${word}` });
    else if (!spelled.has(word)) gone.push({ ...mention, symbol: `symbol:${word}` });
  }
  return [...paths, ...gone];
}

/** Those of some words that any file but a document has. A key, a column or a name from outside is no stale symbol. */
async function spelledInCode(view: TreeView, words: string[]): Promise<Set<string>> {
  if (words.length === 0) return new Set();
  const paths = view
    .filesBelow('.')
    .filter(
      (path) =>
        !isProse(path) &&
        !isBinaryName(path) &&
        view.isSearched(path) &&
        !/(^|\/)(change|release|history|news)[^/]*$/i.test(path),
    );
  const found = await perBlob<string[] | 0>(
    { view },
    `words ${shortHash(words.toSorted().join(' '), 32)}`,
    paths,
    async (unknown, keep) => {
      const byEnd = groupBy(words, lastPart);
      const pattern = /[\w$]{4,}/g;
      for (const [path, text] of readTexts(view, unknown, [])) {
        view.facts.budget.spend();
        const here = new Set(text.match(pattern)?.filter((word) => byEnd.has(word)));
        const all = [...here].flatMap(
          (end) => byEnd.get(end)?.filter((word) => word === end || text.includes(word)) ?? [],
        );
        keep(path, all.length > 0 ? all : 0);
      }
    },
  );
  return new Set([...found.values()].flatMap((all) => all || []));
}
