import type { Tree } from '../git/tree.ts';
import { compileWithoutExceptions, EXCEPT } from '../platform/glob.ts';
import { FORMAT } from './config.ts';
import { evidenceOf } from './evidence.ts';
import { type Data, isData, listAt, type Value } from './fields.ts';

/**
 * Brings what an older release stored up to the current format, as it is read. The rest of Recon
 * knows only that format. Each step leaves data that is already newer as it is.
 */

type Step = (data: Data, tree: Pick<Tree, 'files'>) => void;

/** In format 1, ` !` was part of a name. It now starts an exception, so a name that the tree has is escaped. */
function escapeNames(data: Data, { files }: Pick<Tree, 'files'>): void {
  const escaped = (glob: Value): Value => {
    if (Array.isArray(glob)) return glob.map(escaped);
    if (typeof glob !== 'string' || !glob.includes(EXCEPT) || /^\.\.|\.\.\//.test(glob))
      return glob;
    const isName = [...files.keys()].some(compileWithoutExceptions(glob).matches);
    return isName ? glob.replaceAll(EXCEPT, '[ ]!') : glob;
  };
  if (data.exclude) data.exclude = escaped(data.exclude);
  for (const { check } of evidenceOf(data))
    if (check?.scope) Object.assign(check, { scope: escaped(check.scope) });
}

const TYPES =
  /^((file|symbol)_exists|grep_(pattern|absent|each)|no_(import|cycles|call|syntax)|layers|must_call|naming|only_imports|companion|max_lines|changes_with|frozen)$/;

/** The types of format 3 that used each of the keys that all of them accepted. */
const USED_BY = {
  path: /^(file_exists|no_import|companion|changes_with)$/,
  symbol: /^(symbol_exists|no_call|must_call)$/,
  pattern: /^(grep_\w+|naming)$/,
  scope: /^(?!(file|symbol)_exists$)/,
};

/** Up to format 3, a rule could have these keys though its type ignored them. They are kept as words. */
function retireUnusedKeys(data: Data): void {
  for (const { check, index, summary } of evidenceOf(data)) {
    const item = listAt(data, 'evidence')[index];
    if (!check || !TYPES.test(check.type) || !isData(item)) continue;
    const unused = (['path', 'symbol', 'pattern', 'scope'] as const).filter(
      (key) => check[key] !== undefined && !USED_BY[key].test(check.type),
    );
    if (unused.length === 0) continue;
    const words = unused.map((key) => `${key}: ${JSON.stringify(check[key])}`).join(', ');
    item.summary = `${summary} (The rule never used ${words}.)`.trim();
    for (const key of unused) delete check[key];
  }
}

/** From format 4, a branch is always judged by its base's rules. */
function dropProtect(data: Data): void {
  if (data.title === undefined && data.name === undefined) delete data.protect;
}

/** The steps from each format to the next. Format 3 only added keys. */
const STEPS: Record<number, Step[]> = {
  1: [escapeNames],
  2: [],
  3: [retireUnusedKeys, dropProtect],
};

/** Changes a record or the config in place. */
export function migrate(data: Data, from: number, tree: Pick<Tree, 'files'>): void {
  for (let format = from; format < FORMAT; format++)
    for (const step of STEPS[format] ?? []) step(data, tree);
}

/** Whether a file's text has anything that a step could change. */
export const mayNeedMigrating = (text: string) =>
  /check| !|protect/i.test(text.replaceAll('\0', ''));
