import { asRecord } from '../../../platform/json.ts';
import { folderOf, joinPath } from '../../../platform/paths.ts';
import type { Check } from '../../../records/evidence.ts';
import type { TreeView } from '../../../snapshot/tree/tree-view.ts';

/** A config file of another linter, as data. */
export interface Source {
  path: string;
  data: Table;
  view: TreeView;
}

export type Table = Record<string, unknown>;

/** One rule of the other linter. */
export interface Foreign {
  name: string;
  reason?: unknown;
  /** Throws `Inexact` where Recon's rules cannot say the same. */
  checks(): Check[];
}

export interface Linter {
  name: string;
  /** The base names of its configs. */
  files: RegExp;
  /** A word that each file with rules of it has. */
  sign: RegExp;
  rules(source: Source): Foreign[];
}

export class Inexact extends Error {}

export function inexact(reason: string): never {
  throw new Inexact(reason);
}

export const table = (value: unknown, ...keys: string[]): Table =>
  keys.reduce<Table>((inner, key) => asRecord(inner[key]) ?? {}, asRecord(value) ?? {});

export const tables = (value: unknown): Table[] => [value ?? []].flat().map((one) => table(one));

export const words = (value: unknown): string[] => [value ?? []].flat().map(String);

/** A key that a translator does not know may change what the rule means. */
export function knowOnly(rule: Table, ...keys: string[]): void {
  const stray = Object.keys(rule).find((key) => !keys.includes(key));
  if (stray) inexact(`Recon has nothing like its "${stray}"`);
}

/** A glob from the config's folder, as one from the top level. */
export function beside({ path }: Source, glob: string): string {
  const joined = joinPath(folderOf(path), glob) ?? inexact(`${glob} is outside the repository`);
  return joined.includes('/') || joined === '.' ? joined : `./${joined}`;
}

/** After a wildcard, a glob does not cover what is below a folder by itself. */
export const AND_BELOW = '{,/**}';

const PIECES: [RegExp, (match: string[]) => string][] = [
  [/^\[\^\/\][+*]/, () => '*'],
  [/^\.[+*]\$?$/, () => ''],
  [/^\.[+*]/, () => '{*,*/**/*}'],
  [
    /^\((?:\?:)?((?:[\w@/|-]|\\[./])+)\)(?![?*+{])/,
    ([, all = '']) =>
      all.includes('|')
        ? `{${all.replaceAll('\\', '').replaceAll('|', ',')}}`
        : all.replaceAll('\\', ''),
  ],
  [/^([\w])\?/, ([, letter]) => `{${letter},}`],
  [/^(?:\\([./@-])|([\w@/-]))(?![?*+{])/, ([, escaped, plain]) => escaped ?? plain ?? ''],
  [/^\[\.\]/, () => '.'],
  [/^\.(?![?*+{])/, () => '?'],
];

/** The glob for the paths in which a regular expression is found. */
export function globOfRegex(regex: string): string {
  let [rest, glob] = /^\^(?!\.\*)/.test(regex)
    ? [regex.slice(1), '']
    : [regex.replace(/^\^?\.\*/, ''), '**/*'];
  while (rest !== '' && rest !== '$') {
    const [pattern, spell] =
      PIECES.find(([one]) => one.test(rest)) ?? inexact(`no glob means the same as /${regex}/`);
    const match = pattern.exec(rest) as RegExpExecArray;
    glob += spell(match);
    rest = rest.slice(match[0].length);
  }
  if (rest === '') glob += glob === '' || glob.endsWith('/') ? '**' : `*${AND_BELOW}`;
  return glob;
}
