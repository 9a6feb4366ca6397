import { decode, misencoding } from '../../platform/encoding.ts';
import { describeSize, MAX_RECORD_BYTES, MAX_RECORD_EDGES } from '../../platform/limits.ts';
import { type Data, type Field, type Fields, fieldAt, listAt, type Value } from '../fields.ts';
import { type Content, type Note, noteOnSlip, type Parsed } from '../record.ts';
import { readLoose, readScalar, WrongValue } from '../scalars.ts';
import { Unreadable } from './documents.ts';
import { type Mapping, parseYaml, type Syntax } from './syntax.ts';

const MOST_WARNINGS = 20;
const TEXT: Field = { type: 'text', about: '' };

/** Reads a file by its fields. Whatever the bytes, it returns content or a problem with its line. */
export function readDocument(fields: Fields, bytes: Buffer): Parsed {
  try {
    return readText(fields, decodeStrictly(bytes)).content;
  } catch (error) {
    if (!(error instanceof Unreadable)) throw error;
    return { error: { line: error.line, message: error.message } };
  }
}

function decodeStrictly(bytes: Buffer): string {
  if (bytes.length > MAX_RECORD_BYTES) {
    throw new Unreadable(1, `it is over the limit of ${describeSize(MAX_RECORD_BYTES)}`);
  }
  const fault = misencoding(bytes);
  if (fault) throw new Unreadable(fault.line, fault.message);
  return decode(bytes);
}

export function readText(fields: Fields, text: string): { content: Content; root: Mapping } {
  // Without a final line break, the library takes an escaped quote at the end for a closing one.
  const terminated = /[\r\n]$/.test(text) ? text : `${text}\n`;
  const root = parseYaml(withoutLoneCr(terminated)) ?? emptyMapping(text.length);
  if (root.type !== 'map') throw new Unreadable(root.line, 'it must consist of "key: value" lines');
  const warnings: Note[] = [];
  const data = readMapping(fields, root, warnings);
  const lines: Content['lines'] = {};
  for (const { key, value } of root.pairs) {
    const name = keyName(fields, key.text);
    if (!fieldAt(fields, name)) continue;
    lines[name] = key.line;
    if (value.type !== 'list') continue;
    for (const [index, item] of value.items.entries()) lines[`${name}.${index}`] = item.line;
  }
  if (listAt(data, 'edges').length > MAX_RECORD_EDGES) {
    throw new Unreadable(lines.edges ?? 1, `it has more than ${MAX_RECORD_EDGES} edges`);
  }
  return { content: { data, lines, warnings: warnings.slice(0, MOST_WARNINGS) }, root };
}

/** A lone CR is a line break to YAML, though not to the library. Offsets stay the same. */
export function withoutLoneCr(text: string): string {
  return text.replace(/\r(?!\n)/g, '\n');
}

function emptyMapping(at: number): Mapping {
  return { type: 'map', flow: false, pairs: [], start: at, end: at, line: 1 };
}

/** Known keys match in any case. */
export function keyName(fields: Fields | undefined, written: string): string {
  const lower = written.trim().toLowerCase();
  return fieldAt(fields, lower) ? lower : written;
}

function readMapping(fields: Fields | undefined, node: Mapping, warnings: Note[]): Data {
  const entries = new Map<string, Value | undefined>();
  for (const { key, value } of node.pairs) {
    const name = keyName(fields, key.text);
    if (entries.has(name)) throw new Unreadable(key.line, `the key "${name}" occurs twice`);
    const field = fieldAt(fields, name);
    entries.set(name, field ? readValue(name, field, value, warnings) : readUndeclared(value));
    const note =
      fields && !field && warnings.length < MOST_WARNINGS && noteOnKey(key.line, name, fields);
    if (note) warnings.push(note);
  }
  for (const [name, field] of Object.entries(fields ?? {})) {
    if (
      !field.required ||
      [name, ...(field.unless ?? [])].some((key) => entries.get(key) !== undefined)
    )
      continue;
    const line = node.pairs.find(({ key }) => keyName(fields, key.text) === name)?.key.line;
    throw new Unreadable(line ?? node.line, `"${name}" is ${line ? 'blank' : 'missing'}`);
  }
  return Object.fromEntries([...entries].filter(([, value]) => value !== undefined));
}

function noteOnKey(line: number, unknown: string, fields: Fields): Note | undefined {
  if (unknown !== '<<') return noteOnSlip(line, 'key', unknown, Object.keys(fields));
  return {
    line,
    message: 'Unknown key "<<". Merge keys are not applied, so write those keys out.',
  };
}

function readUndeclared(node: Syntax): Value {
  if (node.type === 'list') return node.items.map(readUndeclared);
  if (node.type === 'map') return readMapping(undefined, node, []);
  return node.plain ? readLoose(node.text) : node.text;
}

function readValue(name: string, field: Field, node: Syntax, warnings: Note[]): Value | undefined {
  const verbatim = field.type === 'title' || field.type === 'prose';
  if (node.type === 'scalar' && node.plain && !verbatim && readLoose(node.text) === null) {
    return undefined;
  }
  const wrong = (expected: string) => new Unreadable(node.line, `"${name}" ${expected}`);

  if (field.type === 'map' && field.shorthand && node.type === 'scalar') {
    const value = readValue(name, TEXT, node, warnings);
    return value && { [field.shorthand]: value };
  }
  if (field.type === 'metadata' && field.orText && node.type === 'scalar') return node.text;
  if (field.type === 'list' || (field.type === 'texts' && node.type === 'list')) {
    const items = (node.type === 'list' ? node.items : [node]).map((item) => {
      const value = readValue(name, field.type === 'list' ? field.item : TEXT, item, warnings);
      if (value === undefined) throw new Unreadable(item.line, `"${name}" has an empty item`);
      return value;
    });
    return items.length > 0 ? items : undefined;
  }
  if (field.type === 'map' || field.type === 'metadata') {
    const fields = field.type === 'map' ? field.fields : undefined;
    const keys = Object.keys(fields ?? { key: 0 }).slice(0, 2);
    if (node.type !== 'map') throw wrong(`must hold keys, as in { ${keys.join(': …, ')}: … }`);
    const data = readMapping(fields, node, warnings);
    return Object.keys(data).length > 0 ? data : undefined;
  }

  if (node.type !== 'scalar') throw wrong('must be text; put quotes around it');
  if (verbatim && node.swallowed) {
    const message = `YAML does not read "${node.swallowed.slice(0, 80)}" as part of "${name}". Quote the text.`;
    warnings.push({ line: node.line, message });
  }
  try {
    const value = readScalar(field, node.text);
    if (field.type === 'choice' && typeof value === 'string' && !field.values.includes(value)) {
      const note = noteOnSlip(node.line, name, value, field.values);
      if (note) warnings.push(note);
    }
    return value;
  } catch (error) {
    throw error instanceof WrongValue ? wrong(error.message) : error;
  }
}
