import { groupBy, remember } from '../../platform/collections.ts';
import { baseName, enclosingFolders, folderOf, joinPath } from '../../platform/paths.ts';
import { BUNDLER_CONFIG } from './bundlers.ts';
import { asObject, asTexts, type Manifests } from './manifests.ts';

/** A specifier that is `name`, or starts with it and a slash, leads to `target` instead. */
export interface Alias {
  name: string;
  /** From the top level. Undefined where only running the config would tell. */
  target: string | undefined;
  /** The last text that it is given, which may name a package, as in `react: 'preact/compat'`. */
  written: string;
}

/** What a framework names by itself, by the start of its config's name. */
const BUILT_IN: Record<string, [string, string][]> = {
  svelte: [['$lib', 'src/lib']],
  nuxt: [
    ['~~', '.'],
    ['@@', '.'],
    ...['app', 'src', '.'].flatMap((folder): [string, string][] => [
      ['~', folder],
      ['@', folder],
    ]),
  ],
};

const TOKEN = /\/\/.*|\/\*[\s\S]*?(?:\*\/|$)|"[^"\n]*"|'[^'\n]*'|`[^`]*`|[\w$]+|\S/g;
/** The words of an expression that only joins text to the config's own folder. */
const PATH_WORDS =
  /^(path|posix|resolve|join|__dirname|import|meta|url|dirname|fileURLToPath|new|URL|pathname|process|cwd|require|[().,])$/;

const isText = (token: string) => /^["'`]/.test(token);
const unquoted = (token = '') => (isText(token) ? token.slice(1, -1) : token);

/** The items between the bracket at `start` and its partner, split at their own commas. */
function itemsAt(tokens: string[], start: number): string[][] {
  const items: string[][] = [[]];
  for (let [at, depth] = [start + 1, 0]; at < tokens.length; at++) {
    const token = tokens[at] ?? '';
    if ('([{'.includes(token)) depth++;
    if (')]}'.includes(token) && depth-- === 0) break;
    if (token === ',' && depth === 0) items.push([]);
    else items.at(-1)?.push(token);
  }
  return items;
}

function targetOf(folder: string, value: string[]): string | undefined {
  const texts = value.filter(isText).map((text) => unquoted(text).replace(/^\$\{__dirname\}/, '.'));
  const isPlain = value.every((token) => isText(token) || PATH_WORDS.test(token));
  // A lone name, as in `react: 'preact/compat'`, is another package.
  const isPath = value.length > 1 || /^[./]/.test(texts[0] ?? '');
  return isPlain && isPath && !texts.join().includes('${') ? joinPath(folder, ...texts) : undefined;
}

/** Reads `alias: { name: path }` and `alias: [{ find, replacement }]` without running anything. */
function aliasesIn(folder: string, text: string): Alias[] {
  const tokens = (text.match(TOKEN) ?? []).filter((token) => !/^\/[/*]/.test(token));
  const starts = [...tokens.keys()].filter(
    (at) =>
      /^alias(es)?$/.test(unquoted(tokens[at])) &&
      ':='.includes(tokens[at + 1] ?? ' ') &&
      '[{'.includes(tokens[at + 2] ?? ' '),
  );
  return starts.slice(0, 20).flatMap((at) =>
    itemsAt(tokens, at + 2).flatMap((item): Alias[] => {
      const valueAt = (key: string) =>
        itemsAt(item, 0)
          .find(([first]) => first === key)
          ?.slice(2) ?? [];
      const [key, value] =
        item[0] === '{'
          ? [valueAt('find'), valueAt('replacement')]
          : [item.slice(0, 1), item.slice(2)];
      const name = unquoted(key[0]).replace(/(\/\*?|\$)$/, '');
      return key.length === 1 && value.length > 0
        ? [
            {
              name,
              target: targetOf(folder, value)?.replace(/\/\*$/, ''),
              written: unquoted(value.findLast(isText)),
            },
          ]
        : [];
    }),
  );
}

/** Gives the aliases of the bundlers, frameworks and import maps around a file, nearest first. */
export function aliasFinder(manifests: Manifests): (from: string) => Alias[] {
  const configs = groupBy(
    [...manifests.texts].filter(([path]) => BUNDLER_CONFIG.test(baseName(path))),
    ([path]) => folderOf(path),
  );
  const declaredIn = (folder: string): Alias[] => {
    const json = (name: string) =>
      manifests.texts.has(joinPath(folder, name) ?? '') ? manifests.json(folder, name) : {};
    const { alias, _moduleAliases } = json('package.json');
    const maps = [alias, _moduleAliases, json('deno.json').imports, json('deno.jsonc').imports];
    const mapped = maps
      .flatMap((map) => Object.entries(asObject(map)))
      .flatMap(([name, value]) =>
        asTexts(value).map((target): [string, string] => [name.replace(/\/$/, ''), target]),
      );
    const own = configs.get(folder) ?? [];
    const builtIn = own.flatMap(([path]) => BUILT_IN[baseName(path).split('.')[0] ?? ''] ?? []);
    return [
      ...own.flatMap(([, text]) => aliasesIn(folder, text)),
      ...[...mapped, ...builtIn].map(([name, target]) => ({
        name,
        target: target.includes(':') ? undefined : joinPath(folder, target),
        written: target,
      })),
    ];
  };
  const [byFolder, known] = [new Map<string, Alias[]>(), new Map<string, Alias[]>()];
  return (from) =>
    remember(known, folderOf(from), () =>
      enclosingFolders(from).flatMap((folder) =>
        remember(byFolder, folder, () => declaredIn(folder)),
      ),
    );
}
