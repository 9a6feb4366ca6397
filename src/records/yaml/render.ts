import { type Data, type Field, type Fields, fieldAt, isData, type Value } from '../fields.ts';

/**
 * Recon's layout of a record: one line per edge and per check, and prose as a literal block.
 * The editor splices these pieces into existing files, so each is rendered on its own. Text is
 * left unquoted only where YAML 1.1 and 1.2 both read it back as the same text.
 */
export interface Style {
  /** Quote prose, for a place where a block would swallow what follows. */
  quoteProse?: boolean;
}

const RESERVED = /^(y|n|yes|no|on|off|true|false|null|e\d+)$/i;
const PLAIN_IN_FLOW = /^[A-Za-z_][\w-]*$/;
const PLAIN_IN_BLOCK = /^[\p{L}_](?!.*(?::\s|:$|\s#|\s$))[\p{L}\p{N}\p{M}\p{P}\p{S} ]*$/u;
const UNPRINTABLE = /[^\P{Cc}\n\t]|[\p{Cs}\u2028\u2029\ufeff\ufffe\uffff]/u;

function quoted(text: string): string {
  const escaped = (character: string) =>
    `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return JSON.stringify(text).replace(new RegExp(UNPRINTABLE, 'gu'), escaped);
}

/** Keys in canonical order, then unknown ones as they came. */
export function orderedKeys(fields: Fields | undefined, data: Data): string[] {
  const keys = new Set([...Object.keys(fields ?? {}), ...Object.keys(data)]);
  return [...keys].filter((key) => Object.hasOwn(data, key) && data[key] !== undefined);
}

export function fieldsOf(field: Field | undefined): Fields | undefined {
  return field?.type === 'map' ? field.fields : undefined;
}

export function itemOf(field: Field | undefined): Field | undefined {
  return field?.type === 'list' ? field.item : undefined;
}

/** On one line, fit to stand inside `{ }` or `[ ]`. */
export function renderFlow(field: Field | undefined, value: Value | undefined): string {
  if (Array.isArray(value)) {
    return `[${value.map((item) => renderFlow(itemOf(field), item)).join(', ')}]`;
  }
  if (isData(value)) {
    const [only, other] = orderedKeys(undefined, value);
    if (field?.type === 'map' && only && only === field.shorthand && !other)
      return renderFlow(undefined, value[only]);
    const fields = fieldsOf(field);
    const pairs = orderedKeys(fields, value).map(
      (key) => `${renderFlow(undefined, key)}: ${renderFlow(fieldAt(fields, key), value[key])}`,
    );
    return pairs.length > 0 ? `{ ${pairs.join(', ')} }` : '{}';
  }
  if (typeof value !== 'string') return String(value ?? null);
  return PLAIN_IN_FLOW.test(value) && !RESERVED.test(value) ? value : quoted(value);
}

/** A map with a growing set of maps is written as a block, so that each item has a line of its own. */
export function holdsSet(field: Field | undefined, value: Value | undefined): boolean {
  return (
    isData(value) &&
    Object.entries(fieldsOf(field) ?? {}).some(
      ([key, inner]) => itemOf(inner)?.type === 'map' && value[key] !== undefined,
    )
  );
}

/** What follows `key:`, from the space or the line break on. `indent` is the key's. */
export function renderValue(
  field: Field | undefined,
  value: Value | undefined,
  indent: string,
  style: Style,
): string {
  const inner = `${indent}  `;
  if (Array.isArray(value) && field?.type === 'list' && value.length > 0) {
    return value.map((item) => `\n${renderItem(field.item, item, inner, style)}`).join('');
  }
  if (
    isData(value) &&
    (field?.type === 'metadata' ? Object.keys(value).length > 0 : holdsSet(field, value))
  ) {
    return `\n${renderPairs(fieldsOf(field), value, inner, style)}`;
  }
  if (typeof value !== 'string') return ` ${renderFlow(field, value)}`;
  if (field?.type === 'time' || (field?.type === 'text' && field.bare && /^\d+$/.test(value)))
    return ` ${value}`;
  const wantsBlock = field?.type === 'prose' && (indent === '' || value.includes('\n'));
  if (wantsBlock && !style.quoteProse && !UNPRINTABLE.test(value) && !/^[ \t]*\n/.test(value)) {
    const lines = value.split('\n').map((line) => (line === '' ? '' : inner + line));
    return ` |${/^[ \t]/.test(value) ? '2' : ''}\n${lines.join('\n')}`;
  }
  const plain = PLAIN_IN_BLOCK.test(value) && !RESERVED.test(value) && field?.type !== 'ref';
  return ` ${plain ? value : quoted(value)}`;
}

/** One item of a block list, from its indentation on. An item with prose takes several lines. */
export function renderItem(
  field: Field | undefined,
  item: Value,
  indent: string,
  style: Style,
): string {
  const fields = fieldsOf(field);
  const hasProse = Object.values(fields ?? {}).some(({ type }) => type === 'prose');
  if (!hasProse || !isData(item)) return `${indent}- ${renderFlow(field, item)}`;
  return `${indent}- ${renderPairs(fields, item, `${indent}  `, style).trimStart()}`;
}

export function renderPairs(
  fields: Fields | undefined,
  data: Data,
  indent: string,
  style: Style,
): string {
  const pair = (key: string) =>
    `${indent}${renderFlow(undefined, key)}:${renderValue(fieldAt(fields, key), data[key], indent, style)}`;
  return orderedKeys(fields, data).map(pair).join('\n');
}
