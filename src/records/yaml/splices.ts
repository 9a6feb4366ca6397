import { groupBy } from '../../platform/collections.ts';
import {
  canonical,
  type Data,
  type Field,
  type Fields,
  fieldAt,
  isData,
  sameValue,
  type Value,
  valueAt,
} from '../fields.ts';
import { keyName } from './read.ts';
import {
  fieldsOf,
  holdsSet,
  itemOf,
  orderedKeys,
  renderFlow,
  renderItem,
  renderPairs,
  renderValue,
  type Style,
} from './render.ts';
import type { List, Mapping, Scalar, Syntax } from './syntax.ts';

export interface Splice {
  start: number;
  end: number;
  /** With `\n` for each line break. */
  text: string;
}

/** Plans the smallest changes to a file's text that make it say something else. */
export class SplicePlanner {
  constructor(
    private readonly text: string,
    private readonly style: Style,
  ) {}

  /** Undefined means that the node cannot be changed in place, and its parent must replace it. */
  mapping(
    fields: Fields | undefined,
    node: Mapping,
    before: Data,
    after: Data,
  ): Splice[] | undefined {
    const pairs = new Map(node.pairs.map((pair) => [keyName(fields, pair.key.text), pair]));
    const splices: Splice[] = [];
    for (const [name, { key, value }] of pairs) {
      const [old, wanted] = [valueAt(before, name), valueAt(after, name)];
      if (sameValue(old, wanted)) continue;
      const field = fieldAt(fields, name);
      if (wanted === undefined) {
        if (node.flow || !this.#startsLine(key.start)) return undefined;
        splices.push(this.#removeLines(key.start, value.end));
        continue;
      }
      const inPlace = this.#within(field, value, old, wanted);
      if (inPlace) splices.push(...inPlace);
      else if (!node.flow) splices.push(this.#replaceValue(field, key, value, wanted));
      else if (value.start === value.end) return undefined;
      else splices.push({ ...value, text: renderFlow(field, wanted) });
    }

    const order = Object.keys(fields ?? {});
    for (const name of orderedKeys(fields, after).filter((key) => !pairs.has(key))) {
      const known = order.indexOf(name);
      const earlier = known < 0 ? [...pairs.keys()] : order.slice(0, known);
      const previous = earlier.map((key) => pairs.get(key)).findLast(Boolean);
      const added = { [name]: after[name] };
      if (node.flow) {
        if (!previous) return undefined;
        const pair = renderFlow(fields && { type: 'map', fields, about: '' }, added).slice(2, -2);
        splices.push({ start: previous.value.end, end: previous.value.end, text: `, ${pair}` });
        continue;
      }
      const first = node.pairs[0]?.key.start ?? node.start;
      const lines = renderPairs(fields, added, this.#indentAt(first), this.style);
      if (previous) splices.push(this.#insertAfter(previous.value.end, lines));
      else if (this.#startsLine(first)) splices.push(this.#insertBefore(first, lines));
      else return undefined;
    }
    return splices;
  }

  #within(field: Field | undefined, node: Syntax, before: Value | undefined, after: Value) {
    if (node.alias) return undefined;
    if (node.type === 'map' && isData(before) && isData(after)) {
      const emptied = orderedKeys(undefined, after).length === 0;
      const unfolds = node.flow && holdsSet(field, after) && !holdsSet(field, before);
      return emptied || unfolds ? undefined : this.mapping(fieldsOf(field), node, before, after);
    }
    if (node.type === 'list' && Array.isArray(before) && Array.isArray(after) && after.length > 0) {
      return this.#list(itemOf(field), node, before, after);
    }
    return undefined;
  }

  #list(
    field: Field | undefined,
    node: List,
    before: Value[],
    after: Value[],
  ): Splice[] | undefined {
    const indent = this.#indentAt(node.start);
    const splices: Splice[] = [];
    for (const gap of gapsBetween(before, after)) {
      const gone = node.items.slice(gap.from, gap.to);
      // One item for one is a change of that item, which keeps its comment and its layout.
      const changed = gone.length === gap.added.length;
      if (!changed && (node.flow || !this.#startsLine(node.start))) return undefined;
      for (const [offset, item] of gone.entries()) {
        const wanted = gap.added[offset];
        if (changed && wanted !== undefined) {
          const inPlace = this.#within(field, item, before[gap.from + offset], wanted);
          splices.push(...(inPlace ?? [{ ...item, text: renderFlow(field, wanted) }]));
        } else {
          splices.push(this.#removeLines(this.#dashOf(item), item.end));
        }
      }
      if (changed || gap.added.length === 0) continue;
      const lines = gap.added.map((item) => renderItem(field, item, indent, this.style)).join('\n');
      const previous = node.items[gap.from - 1];
      splices.push(
        previous ? this.#insertAfter(previous.end, lines) : this.#insertFirst(node, lines),
      );
    }
    return splices;
  }

  /** Replaces what follows `key:`. Comments on the lines that go are carried over. */
  #replaceValue(field: Field | undefined, key: Scalar, old: Syntax, value: Value): Splice {
    const start = this.text.indexOf(':', key.end) + 1;
    const end = this.#lineEnd(Math.max(old.end, start));
    const indent = this.#indentAt(key.start);
    const [head = '', ...body] = renderValue(field, value, indent, this.style).split('\n');
    const comments = this.#commentsAround(old, start, end);
    const [sameLine = '', ...others] = comments;
    const rest = others.map((comment) => indent + comment.trim());
    return { start, end, text: [head + sameLine, ...body, ...rest].join('\n') };
  }

  /** The comments between two offsets, found by blanking out the scalars there. */
  #commentsAround(node: Syntax, start: number, end: number): string[] {
    const pieces: string[] = [];
    let at = start;
    const skipScalars = (part: Syntax): void => {
      if (part.alias) return;
      if (part.type === 'list') {
        part.items.forEach(skipScalars);
      } else if (part.type === 'map') {
        part.pairs.flatMap(({ key, value }) => [key, value]).forEach(skipScalars);
      } else if (part.end > part.start) {
        const isBlock = '|>'.includes(this.text[part.start] ?? '');
        pieces.push(this.text.slice(at, isBlock ? this.#lineEnd(part.start) : part.start));
        at = part.end;
      }
    };
    skipScalars(node);
    pieces.push(this.text.slice(at, end));
    return pieces.flatMap((piece) => piece.match(/(?<![ \t])[ \t]*#[^\r\n]*/g) ?? []);
  }

  #lineStart(offset: number): number {
    return offset === 0 ? 0 : this.text.lastIndexOf('\n', offset - 1) + 1;
  }

  /** Where the line's break begins. */
  #lineEnd(offset: number): number {
    const feed = this.text.indexOf('\n', offset);
    if (feed < 0) return this.text.length;
    return this.text[feed - 1] === '\r' ? feed - 1 : feed;
  }

  #nextLine(offset: number): number {
    return this.text.indexOf('\n', offset) + 1 || this.text.length;
  }

  #indentAt(offset: number): string {
    return ' '.repeat(offset - this.#lineStart(offset));
  }

  #startsLine(offset: number): boolean {
    return this.text.slice(this.#lineStart(offset), offset).trim() === '';
  }

  #dashOf(item: Syntax): number {
    let line = this.#lineStart(item.start);
    while (line > 0 && !/^\s*-/.test(this.text.slice(line, this.#lineEnd(line)))) {
      line = this.#lineStart(line - 1);
    }
    return line;
  }

  #removeLines(start: number, end: number): Splice {
    return { start: this.#lineStart(start), end: this.#nextLine(end), text: '' };
  }

  #insertAfter(offset: number, lines: string): Splice {
    const at = this.#nextLine(offset);
    return { start: at, end: at, text: `${lines}\n` };
  }

  #insertBefore(offset: number, lines: string): Splice {
    const at = this.#lineStart(offset);
    return { start: at, end: at, text: `${lines}\n` };
  }

  /** Goes above the first item's own comments. */
  #insertFirst(list: List, lines: string): Splice {
    let at = this.#lineStart(list.start);
    while (at > 0 && /^\s*#/.test(this.text.slice(this.#lineStart(at - 1), at))) {
      at = this.#lineStart(at - 1);
    }
    return this.#insertBefore(at, lines);
  }
}

/** Where two lists differ: the items of `before` from `from` up to `to` give way to `added`. */
function gapsBetween(before: Value[], after: Value[]) {
  const positions = groupBy(before.keys(), (index) => canonical(before[index]));
  const gaps: { from: number; to: number; added: Value[] }[] = [];
  let from = 0;
  let added: Value[] = [];
  const closeAt = (to: number) => {
    if (to > from || added.length > 0) gaps.push({ from, to, added });
    [from, added] = [to + 1, []];
  };
  for (const item of after) {
    const kept = positions.get(canonical(item))?.find((index) => index >= from);
    if (kept === undefined) added.push(item);
    else closeAt(kept);
  }
  closeAt(before.length);
  return gaps;
}
