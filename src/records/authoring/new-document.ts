import { baseName, extensionOf } from '../../platform/paths.ts';
import { labelKey, labelOf, stemOf, withoutLabel } from '../documents/labels.ts';
import { DATES } from '../documents/log-records.ts';
import { folderOfLog } from '../documents/logs.ts';
import type { Document } from '../documents/read.ts';
import { slugOf } from '../slug.ts';
import type { Draft } from './draft.ts';

/** For a log that has neither a template nor a document. These are the sections that Michael Nygard proposed. */
export const FIRST_TEMPLATE =
  '# NUMBER. TITLE\n\nDate: DATE\n\n## Status\n\nSTATUS\n\n## Context\n\n## Decision\n\n## Consequences\n';

const NUMBERED = /^((?:[A-Za-z]+[-_ ]?)*?)(\d{1,5})([-_ .]*)(.*)$/;
const DATED = /^\d{4}(-?)\d\d\1\d\d(?=[-_])/;

export const numberOfDocument = (path: string) =>
  Number(labelKey(labelOf(stemOf(path)) ?? '')?.split(' ')[1] ?? 0);

/** The path of a log's next document, named as its latest one is. */
export function nextPath(
  folder: string,
  latest: string | undefined,
  number: number,
  title: string,
  today: string,
): string {
  const model = latest ?? `${folder}/0000-a.md`;
  const stem = stemOf(model);
  const [, letters = '', digits = '', separator = '-', words = stem] =
    (!DATED.test(stem) && NUMBERED.exec(stem)) || [];
  const joiner = /[-_ ]/.exec(words)?.[0] ?? (separator === '_' ? '_' : '-');
  const plain = slugOf(title) || 'decision';
  const isJoined = separator === '' && /^[A-Z]/.test(words);
  const slug = isJoined
    ? plain.replace(/(?:^|-)(.)/g, (_, first: string) => first.toUpperCase())
    : plain.replaceAll('-', joiner);
  const date = DATED.exec(stem);
  const start = date
    ? `${today.replaceAll('-', date[1] ?? '')}-`
    : digits && `${letters}${String(number).padStart(digits.length, '0')}${separator}`;
  const name = digits && words === '' ? start : start + slug;
  return baseName(model).startsWith(stem)
    ? `${folderOfLog(model)}/${name}${extensionOf(model)}`
    : `${folderOfLog(model)}/${name}/${baseName(model)}`;
}

/** A title with the label that another has, under a new number. */
export function labelledLike(model: string, number: number, title: string): string {
  const label = model.slice(0, model.lastIndexOf(withoutLabel(model)));
  const slot = /^.{0,30}?\b(NUMBER|N{3,4}|X{3,4})\b[\]}>]?[.:) -]*/.exec(model)?.[0];
  const numbered = (slot ?? label).replace(/\d+|[[{<]?\b(NUMBER|N{3,4}|X{3,4})\b[\]}>]?/, (old) =>
    String(number).padStart(/^[0NX]\w{1,3}$/.test(old) ? old.length : 1, '0'),
  );
  return numbered + title;
}

/** What is left of a line of TOML, in which every key needs a value. Of a value on several lines, only the first has `parts`. */
function emptiedToml(text: string, parts: ReturnType<Draft['partsOf']>, isKept = false): string[] {
  if (!parts) return /^\[[\w.-]+\]\s*$/.test(text) ? [text] : [];
  const { head, value } = parts;
  if (isKept && !/^(\[[^\]]*$|"""|''')/.test(value)) return [text];
  if (value.startsWith('[')) return [`${head}[]`];
  return /^["']/.test(value) ? [`${head}""`] : [text];
}

/** Leaves of a document only its header and those sections that most of its log has. */
export function emptied(draft: Draft, others: Document[]): void {
  const { headings, labelled, title, textLine, fence } = draft.read();
  const isCommon = (heading: string) =>
    others.filter((one) => one.headings.some(([text]) => text === heading)).length * 2 >
    others.length;
  const sections = headings.filter(([, , line]) => line !== title?.line);
  const [keyLine, statusLine = keyLine] = draft.statuses.map(({ line }) => line);
  const date = labelled.find(({ name }) => DATES.test(name))?.line;
  const headEnd = sections[0]?.[2] ?? draft.length + 1;
  const kept: string[] = [];
  for (let line = 1; line < headEnd; line++) {
    const [text, field] = [draft.line(line), labelled.find((one) => one.line === line)];
    const parts = field && draft.partsOf(field);
    const isLink = /^(super[sc]|replace|amend|relate|see)/.test(field?.name ?? '');
    // Keys that a site needs, such as `layout`, are the same in every document.
    const isShared =
      field &&
      others.every((one) =>
        one.labelled.some(({ name, value }) => name === field.name && value === field.value),
      );
    const isKept =
      [title?.line, keyLine, statusLine, date].includes(line) ||
      field?.name === 'title' ||
      (isShared && others.length > 1 && !isLink);
    if (fence?.isToml && fence.start < line && line < fence.end)
      kept.push(...emptiedToml(text, isLink ? undefined : parts, isKept));
    else if (isKept) kept.push(text);
    else if (parts && !isLink) kept.push((parts.head + parts.tail).trimEnd());
    else if (!/[\p{L}\p{N}]/u.test(text) && (text.trim() !== '' || line >= textLine - 1))
      kept.push(text);
  }
  if (/^([=\-~^*#+])\1{2,}$/.test(kept.at(-1) ?? '') && kept.at(-2) === '') kept.pop();
  for (const [at, [heading, , line]] of sections.entries()) {
    const isOwn = (wanted: number | undefined) =>
      wanted !== undefined && line < wanted && wanted < (sections[at + 1]?.[2] ?? Infinity);
    if (!isCommon(heading) && !isOwn(statusLine) && line !== statusLine) continue;

    kept.push('');
    for (let own = draft.above(line); own < draft.below(line); own++) kept.push(draft.line(own));
    for (const value of [statusLine, date].filter(isOwn))
      kept.push(
        '',
        draft
          .line(value ?? 0)
          .replace(/^(super[sc]edes|amends) .*|^(?![^:]{1,30}:)(\S+\s+){6}.*/i, 'STATUS'),
      );
  }
  draft.replace(1, draft.length, ...kept.filter((text, at) => text !== '' || kept[at - 1]));
}

/** Writes today as the log writes its dates. */
export function setDate(draft: Draft, today: string, model = ''): void {
  const field = draft.field((name) => DATES.test(name));
  const [year, month, day] = today.split('-');
  const inWords = (locale: string) =>
    new Date(today).toLocaleDateString(locale, { dateStyle: 'long', timeZone: 'UTC' });
  const forms: [RegExp, string][] = [
    [/^\d\d?\.\d\d?\.\d{4}/, `${day}.${month}.${year}`],
    [/^\d{4}\/\d/, `${year}/${month}/${day}`],
    [/^[A-Z][a-z]+ \d\d?,/, inWords('en-US')],
    [/^\d\d? [A-Z][a-z]+ \d/, inWords('en-GB')],
  ];
  if (field) draft.setValue(field, forms.find(([pattern]) => pattern.test(model))?.[1] ?? today);
}

/** Puts a text below the first heading that fits, in the place of the template's hints. */
export function fillSection(draft: Draft, heading: RegExp, name: string, text: string): void {
  const { headings } = draft.read();
  const at = headings.findIndex(([own]) => heading.test(own.replace(/[:：]$/, '')));
  const lines = ['', ...text.split('\n')];
  const [, , line] = headings[at] ?? [];
  if (line === undefined) {
    draft.replace(draft.length + 1, 0, '', `${name}:`, ...lines);
    return;
  }
  const next = headings[at + 1]?.[2];
  const end = next === undefined ? draft.length + 1 : draft.above(next);
  draft.replace(draft.below(line), end - draft.below(line), ...lines, ...(next ? [''] : []));
}
