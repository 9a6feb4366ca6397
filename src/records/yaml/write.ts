import { decode, encodeLike } from '../../platform/encoding.ts';
import { badInput } from '../../platform/errors.ts';
import { describeSize, MAX_RECORD_BYTES } from '../../platform/limits.ts';
import { type Data, type Fields, sameValue } from '../fields.ts';
import { commentsIn, Unreadable } from './documents.ts';
import { readText, withoutLoneCr } from './read.ts';
import { renderPairs, type Style } from './render.ts';
import { type Splice, SplicePlanner } from './splices.ts';
import type { Syntax } from './syntax.ts';

const STYLES: Style[] = [{}, { quoteProse: true }];

/** A new file's bytes. */
export function writeDocument(fields: Fields, data: Data): Buffer {
  const attempts = STYLES.map((style) => () => `${renderPairs(fields, data, '', style)}\n`);
  return withinLimit(Buffer.from(firstFaithful(fields, data, attempts)));
}

/**
 * Makes a file that loads say `data`, changing only the lines that it must. Comments, order,
 * quoting, line endings and the encoding stay as they are.
 */
export function editDocument(fields: Fields, bytes: Buffer, data: Data): Buffer {
  return withinLimit(encodeLike(bytes, editText(fields, decode(bytes), data)));
}

export function editText(fields: Fields, original: string, data: Data): string {
  const newline = /\r\n|\n/.exec(original)?.[0] ?? (original.includes('\r') ? '\r' : '\n');
  const unterminated = original !== '' && !/[\r\n]$/.test(original);
  const whole = unterminated ? original + newline : original;
  const text = withoutLoneCr(whole);
  const { content, root } = readText(fields, text);
  if (sameValue(content.data, data)) return original;

  const attempts = STYLES.map((style) => () => {
    const splices = new SplicePlanner(text, style).mapping(fields, root, content.data, data);
    const edited = splices && apply(whole, splices, newline);
    return unterminated ? edited?.replace(/(\r\n|\r|\n)$/, '') : edited;
  });
  // Anchors and one-line files can defeat splicing. A rewrite keeps only what was read as data.
  const rewrite = () => {
    const losesText = commentsIn(text).length > 0 || hasSwallowedText(root);
    if (losesText) return undefined;
    return writeDocument(fields, data).toString().replaceAll('\n', newline);
  };
  return firstFaithful(fields, data, [...attempts, rewrite]);
}

function hasSwallowedText(node: Syntax): boolean {
  if (node.type === 'scalar') return node.swallowed !== undefined;
  const parts = node.type === 'list' ? node.items : node.pairs.map(({ value }) => value);
  return parts.some(hasSwallowedText);
}

function apply(text: string, splices: Splice[], newline: string): string {
  let result = '';
  let at = 0;
  for (const splice of splices.sort((a, b) => a.start - b.start || a.end - b.end)) {
    result += text.slice(at, splice.start) + splice.text.replaceAll('\n', newline);
    at = splice.end;
  }
  return result + text.slice(at);
}

/** Nothing is written unless it reads back as exactly what was meant. */
function firstFaithful(fields: Fields, data: Data, attempts: (() => string | undefined)[]): string {
  for (const attempt of attempts) {
    const text = attempt();
    if (text !== undefined && sameValue(readBack(fields, text).data, data)) return text;
  }
  // If the plainest layout does not load either, the data is at fault.
  const { fault = 'its layout cannot be changed safely, so make this edit by hand' } = readBack(
    fields,
    renderPairs(fields, data, '', { quoteProse: true }),
  );
  throw badInput(`The record was not written: ${fault}.`);
}

function readBack(fields: Fields, text: string): { data?: Data; fault?: string } {
  try {
    return readText(fields, text).content;
  } catch (error) {
    if (!(error instanceof Unreadable)) throw error;
    return { fault: error.message };
  }
}

function withinLimit(bytes: Buffer): Buffer {
  if (bytes.length <= MAX_RECORD_BYTES) return bytes;
  throw badInput(`The record was not written: it would exceed ${describeSize(MAX_RECORD_BYTES)}.`);
}
