/** Finds and reads the configs of other linters. None is ever run. */
import { TOO_LARGE } from '../../../git/blobs.ts';
import { unique } from '../../../platform/collections.ts';
import { asRecord } from '../../../platform/json.ts';
import { baseName } from '../../../platform/paths.ts';
import type { Gap } from '../../../snapshot/tree/gaps.ts';
import { readTexts } from '../../../snapshot/tree/texts.ts';
import type { TreeView } from '../../../snapshot/tree/tree-view.ts';
import { DEPTRAC } from './deptrac.ts';
import { DEPGUARD, GO_ARCH_LINT } from './go.ts';
import { DEPENDENCY_CRUISER, ESLINT } from './javascript.ts';
import { inexact, type Linter, type Table } from './linter.ts';
import { IMPORT_LINTER, RUFF, TACH } from './python.ts';

export const LINTERS = [
  DEPENDENCY_CRUISER,
  ESLINT,
  IMPORT_LINTER,
  TACH,
  RUFF,
  DEPGUARD,
  GO_ARCH_LINT,
  DEPTRAC,
];

export interface Config {
  linter: Linter;
  path: string;
  text: string;
  /** The linter does not find it by itself, so other configs decide which files it covers. */
  isShared: boolean;
}

const SAMPLES = /(^|\/)(tests?|fixtures?|__fixtures__|testdata|examples?|templates?)\//;

const byName = (path: string) => LINTERS.filter(({ files }) => files.test(baseName(path)));

/** As in `eslintrc.base.json`, `packages/eslint-config/react.js` and `ruff-common.toml`. */
const sharedBy = (path: string) =>
  /\.(json|ya?ml|toml|[cm]?[jt]s)$/.test(path)
    ? LINTERS.filter(({ name }) => path.includes(name) && path.match(`\\b${name}`))
    : [];

/** The configs among some files, or in the whole tree. A file that was named may have any name. */
export function configsIn(view: TreeView, named: string[] = [], gaps: Gap[] = []): Config[] {
  const isSearch = named.length === 0;
  const ofAnyName = isSearch ? [] : [DEPENDENCY_CRUISER, ESLINT, IMPORT_LINTER];
  const lintersOf = (path: string) => {
    const own = byName(path);
    return own.length > 0 ? own : unique([...ofAnyName, ...sharedBy(path)]);
  };
  const paths = isSearch
    ? view
        .filesBelow('.')
        .filter(
          (path) => lintersOf(path).length > 0 && !SAMPLES.test(path) && view.isSearched(path),
        )
    : named;
  const isShared = (path: string) => isSearch && byName(path).length === 0;
  const unread: Gap[] = [];
  const texts = [...readTexts(view, paths, unread)];
  // A file of megabytes that only has a linter's name in its path is a report or a bundle.
  const isOutput = (gap: Gap) =>
    isShared(gap.path) && 'reason' in gap && gap.reason === TOO_LARGE.unread;
  gaps.push(...unread.filter((gap) => !isOutput(gap)));
  return texts.flatMap(([path, text]) =>
    lintersOf(path)
      .filter(({ sign }) => sign.test(text))
      .map((linter) => ({ linter, path, text, isShared: isShared(path) })),
  );
}

/** The dialect of Python's configparser, in which an indented line goes on with the value above. */
function parseIni(text: string): Table {
  const sections = text
    .replace(/^\s*[#;].*/gm, '')
    .split(/^\[(.+)\][ \t\r]*$/m)
    .slice(1);
  const entriesOf = (body = '') =>
    [...body.matchAll(/^([\w-]+)[ \t]*[=:](.*(?:\s*\n[ \t]+\S.*)*)/gm)].map(
      ([, key, value = '']) => {
        const lines = value
          .trim()
          .split(/\s*\n\s*/)
          .filter(Boolean);
        return [key, lines.length === 1 ? lines[0] : lines];
      },
    );
  return Object.fromEntries(
    sections.flatMap((name, at) =>
      at % 2 ? [] : [[name, Object.fromEntries(entriesOf(sections[at + 1]))]],
    ),
  );
}

async function parserFor(path: string): Promise<(text: string) => unknown> {
  if (path.endsWith('.toml')) return (await import('smol-toml')).parse;
  if (/\.ya?ml$/.test(path)) {
    const { parse } = await import('yaml');
    return (text) => parse(text, { merge: true });
  }
  if (!/\.(json|[cm]?[jt]s|eslintrc)$/.test(path)) return parseIni;
  const { default: json5 } = await import('json5');
  return (text) =>
    json5.parse(
      text
        .replace(/^(module\.exports\s*=|export default|["']use strict["'];?)/gm, '')
        .replace(/;\s*$/, ''),
    );
}

/** A list at the top is under the key `list`. */
export async function dataOf({ path, text, isShared }: Config): Promise<Table> {
  if (isShared)
    inexact(
      'other configs build on it, and Recon does not follow them. Name this file to import its rules for its own folder',
    );
  const parse = await parserFor(path);
  try {
    const data = parse(text);
    return asRecord(data) ?? { list: data };
  } catch (error) {
    return inexact(
      /\.[cm]?[jt]s$/.test(path)
        ? 'it is computed, and Recon runs no config. Save the JSON that the tool prints beside it, and name that file'
        : `it does not parse: ${(error as Error).message.split('\n')[0]}`,
    );
  }
}
