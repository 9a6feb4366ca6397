/** The table or the list in a log's README that has a row for each document. */
import { withoutLabel } from '../documents/labels.ts';
import { withoutLinks } from '../documents/sections.ts';
import type { Draft } from './draft.ts';

/** A document as a row shows it. */
export interface Row {
  path: string;
  number: number;
  title: string;
}

const targetOf = (index: Draft, path: string) => encodeURI(index.wayTo(path));

/** The last row whose first link leads to a document. */
function lineOf(index: Draft, path: string): number | undefined {
  const lines = Array.from({ length: index.length }, (_, at) => index.line(at + 1));
  const at = lines.findLastIndex(
    (text) =>
      /^\s*(?:\||[-*] )/.test(text) &&
      /\]\((?:\.\/)?([^)#]*)/.exec(text)?.[1] === targetOf(index, path),
  );
  return at < 0 ? undefined : at + 1;
}

const cellsOf = (text: string) => text.split(/(?<!\\)\|/);
const isStatusCell = (cell: string, isStatus: (word: string) => boolean) =>
  isStatus(withoutLinks(cell).trim()) &&
  (cell.trim().split(/\s+/).length < 4 || /^\W*super[sc]eded by/i.test(cell));
const padded = (old: string, text: string) =>
  (/^ /.test(old) ? ` ${text} ` : text).padEnd(/ {2}$/.test(old) ? old.length : 0);

/** Adds a row after that of the latest document, and in its form. Nothing changes where that has none. */
export function addRow(
  index: Draft,
  latest: Row,
  next: Row,
  word: string,
  today: string,
  isStatus: (word: string) => boolean,
): void {
  const line = lineOf(index, latest.path);
  if (line === undefined) return;
  const title = next.title.replace(/[[\]|\\]/g, '\\$&');
  const renumbered = (text: string) =>
    text.replace(/\d+/, (digits) =>
      Number(digits) === latest.number ? String(next.number).padStart(digits.length, '0') : digits,
    );
  let hasTitle = false;
  const named = (text: string) => {
    const words = withoutLabel(text);
    if (/^\P{L}*(?:[A-Z]{2,5})?\P{L}*$/u.test(text)) return renumbered(text);
    hasTitle = true;
    return renumbered(text.slice(0, text.lastIndexOf(words))) + title;
  };
  const old = cellsOf(index.line(line));
  const cells = old.map((cell, at) => {
    const [, lead = '', text] = /^(.*?)\[([^\]]*)\]\(/.exec(cell) ?? [];
    if (text !== undefined && cell.includes(targetOf(index, latest.path)))
      return old.length > 1
        ? padded(cell, `[${named(text)}](${targetOf(index, next.path)})`)
        : `${renumbered(lead)}[${named(text)}](${targetOf(index, next.path)})`;
    if (/^\s*\d{4}-\d\d-\d\d\s*$/.test(cell)) return padded(cell, today);
    if (isStatusCell(cell, isStatus)) return padded(cell, word);
    return at === 0 || cell === '' || /^\s*(?:[A-Z]{2,5}-?)?\d+\s*$/.test(cell)
      ? renumbered(cell)
      : undefined;
  });
  const free = hasTitle ? -1 : cells.indexOf(undefined);
  const row = cells
    .map((cell, at) => cell ?? padded(old[at] ?? '', at === free ? title : ''))
    .join('|');
  index.replace(line + 1, 0, hasTitle || old.length > 1 ? row : `${row} ${title}`);
}

/** Changes the status in a document's row, if that has one. */
export function setRowStatus(
  index: Draft,
  path: string,
  word: string,
  isStatus: (word: string) => boolean,
): void {
  const line = lineOf(index, path);
  const cells = cellsOf(index.line(line ?? 0));
  const at = cells.findIndex(
    (cell) => !cell.includes(targetOf(index, path)) && isStatusCell(cell, isStatus),
  );
  if (line !== undefined && at > 0)
    index.replace(line, 1, cells.with(at, padded(cells[at] ?? '', word)).join('|'));
}
