import { ALIAS_FORMS, WHOLE_MODULE } from '../../../code/alias-forms.ts';
import { lineFinder } from '../../../code/model/outline.ts';
import { wordPattern } from '../../../code/occurrences.ts';
import { readTexts } from '../../tree/texts.ts';
import type { CheckContext } from '../model/check-type.ts';

/** Another name that some file gives to a word. */
export interface Alias {
  name: string;
  path: string;
  /** Other files may know it too. */
  isShared: boolean;
}

/** The other names that a file gives to a word. They are found in its text, so there may be too many, but the reader then explains them. */
export async function aliasesIn(
  { code, view }: CheckContext,
  path: string,
  word: string,
): Promise<{ aliases: Alias[]; isWholeModule: boolean }> {
  const [[, text = ''] = []] = readTexts(view, [path], []);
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
