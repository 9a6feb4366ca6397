import { dim, hangingHere, widthOf } from './terminal.ts';

/** Text to print. Nested lists are flattened, and what is not text is left out. */
export type Lines = string | false | null | undefined | 0 | Lines[];

export function flatten(lines: Lines): string[] {
  if (Array.isArray(lines)) return lines.flatMap(flatten);
  return typeof lines === 'string' ? lines.split('\n') : [];
}

export function indent(lines: Lines, depth = 1): string[] {
  return flatten(lines).map((line) => (line === '' ? '' : '  '.repeat(depth) + line));
}

/** Joins the blocks that are not empty with a blank line between them. */
export function paragraphs(...blocks: Lines[]): string[] {
  const filled = blocks.map(flatten).filter((block) => block.length > 0);
  return filled.flatMap((block, index) => (index > 0 ? ['', ...block] : block));
}

/** A heading over its indented lines, or nothing if there are none. */
export function section(heading: string, lines: Lines): string[] {
  const body = indent(lines);
  return body.length > 0 ? [heading, ...body] : [];
}

/** The hint for a list that only the text cuts short. */
export const ALL = '--json lists all';

export function andMore(omitted: number, hint = ''): Lines {
  return omitted > 0 && dim(`and ${omitted} more${hint && ` (${hint})`}`);
}

/** The first items, then a count of the rest. */
export function firstOf<T>(
  items: T[],
  limit: number,
  render: (item: T) => Lines,
  hint = '',
): Lines {
  return [items.slice(0, limit).map(render), andMore(items.length - limit, hint)];
}

/** Aligns cells in columns. One long cell does not widen its column beyond `widest`. */
export function columns(rows: string[][], widest = 60): string[] {
  const widths: number[] = [];
  for (const row of rows) {
    for (const [at, cell] of row.entries()) {
      widths[at] = Math.max(widths[at] ?? 0, Math.min(widthOf(cell), widest));
    }
  }
  const pad = (cell: string, at: number) =>
    cell + ' '.repeat(Math.max(0, (widths[at] ?? 0) - widthOf(cell)));
  return rows.map((row) => {
    const last = row.findLastIndex((cell) => cell !== '');
    return row
      .slice(0, last + 1)
      .map((cell, at) => (at < last ? pad(cell, at) : hangingHere(cell)))
      .join('  ');
  });
}

/** The start of some prose. */
export function excerpt(
  text: string,
  mostLines: number,
  mostCharacters = mostLines * 160,
): string[] {
  const lines = text.slice(0, mostCharacters).split('\n').slice(0, mostLines);
  const shown = lines.join('\n');
  return text === '' ? [] : flatten(shown.length < text.length ? `${shown.trimEnd()} …` : shown);
}

/** Rows up to a limit that `--limit` raises. */
export function table(rows: string[][], limit: number, none: string): Lines {
  return rows.length > 0
    ? [columns(rows.slice(0, limit)), andMore(rows.length - limit, '--limit')]
    : none;
}
