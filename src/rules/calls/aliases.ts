import { ALIAS_FORMS, WHOLE_MODULE } from '../../code/alias-forms.ts';
import { languageOf } from '../../code/languages.ts';
import { hasForm } from '../../code/model/detail.ts';
import { lineFinder } from '../../code/model/outline.ts';
import type { Role } from '../../code/model/roles.ts';
import type { Occurrence } from '../../code/occurrences.ts';
import { wordPattern } from '../../code/occurrences.ts';
import { textOf } from '../../snapshot/tree/texts.ts';
import type { CheckContext } from '../model/check-type.ts';
import { isVariable } from './locals.ts';
import { occurrencesIn } from './token-pass.ts';

/** Another name that some file gives to a word. */
export interface Alias {
  name: string;
  path: string;
  /** Other files may know it too. */
  isShared: boolean;
}

/** The other names that a file gives to a word. They are found in its text, so there may be too many, but the reader then explains them. */
export async function aliasesIn(
  context: CheckContext,
  path: string,
  word: string,
): Promise<{ aliases: Alias[]; isWholeModule: boolean }> {
  const { code, view } = context;
  const text = textOf(view, path) ?? '';
  const joined = text.replace(/\\\n/g, '  ');
  const aliases: Alias[] = [];
  let isWholeModule = false;
  let line: ((offset: number) => number) | undefined;
  for (const { index, 0: found } of joined.matchAll(wordPattern([word]))) {
    const before = joined.slice(Math.max(joined.lastIndexOf('\n', index) + 1, index - 300), index);
    const [after = ''] = joined.slice(index + found.length, index + found.length + 120).split('\n');
    if (/^\s*(\/\/|\*|#(?!\s*define))/.test(before)) continue;
    isWholeModule ||= WHOLE_MODULE.test(`${before} ${after}`);
    for (const form of ALIAS_FORMS) {
      const right = form.after?.exec(after);
      const left = right === null ? null : form.before?.exec(before);
      const name = left?.[1] ?? right?.[1];
      if (left === null || !name || name === word || name === 'default') continue;
      line ??= lineFinder(text);
      const at = line(index);
      if (form.roles && !(await standsAs(context, path, word, at, form.roles))) continue;
      const around =
        form.is === 'import'
          ? []
          : (await code.symbolsOf(path)).filter(({ start, end }) => start <= at && at <= end);
      // A variable inside a function cannot be named from outside it.
      const isShared =
        form.is === 'import' || around.every(({ kind }) => kind !== 'func' && kind !== 'method');
      if (isShared || form.is === 'value') aliases.push({ name, path, isShared });
    }
  }
  return { aliases, isWholeModule };
}

/** Whether a word has one of some roles in a line, and could be a function there. */
async function standsAs(
  context: CheckContext,
  path: string,
  word: string,
  line: number,
  roles: Role[],
): Promise<boolean> {
  const { facts, tree } = context.view;
  if (await context.code.doubtAbout(path)) return true;
  if ((await facts.all('detail', tree, [path])).get(path)?.syntaxError) return true;
  const all = await occurrencesIn(context, path, [word], []);
  const outline = await context.code.outlineOf(path);
  const { lookup, methodValues } = languageOf(path)?.linking ?? {};
  // A variable or a field had to be given its value by name, and that place counts by itself.
  const isHolder = (one: Occurrence) => {
    if (lookup !== 'written') return hasForm(one.expr, 'local');
    if (one.qualifier.length > 0) return !one.isPath && !methodValues;
    return outline !== undefined && isVariable({ outline, occurrences: all }, one);
  };
  return all.some((one) => one.line === line && roles.includes(one.role) && !isHolder(one));
}
