import { type JSONVisitor, printParseErrorCode, visit } from 'jsonc-parser';
import { isSafeNumber } from 'lossless-json';
import { lineAt } from './encoding.ts';
import { asRecord } from './json.ts';
import { MAX_RECORD_DEPTH, TOO_DEEP } from './limits.ts';

export interface JsonLine {
  line: number;
  /** Undefined for a line that is no JSON object, as the last one of a file that was cut off. */
  value: Record<string, unknown> | undefined;
  /** Why there is no value. */
  problem?: string;
}

export type ReadJson = { value: unknown } | { line: number; problem: string };

/** An export nests its records three levels down. */
const MAX_DEPTH = MAX_RECORD_DEPTH + 3;

class Refused extends Error {
  constructor(
    readonly offset: number,
    message: string,
  ) {
    super(message);
  }
}

/**
 * Reads JSON without the losses of `JSON.parse`: a key that occurs twice is a problem, and a number
 * that would be rounded stays text.
 */
export function readExactJson(text: string): ReadJson {
  const keys: Set<string>[] = [];
  const pieces: string[] = [];
  let copied = 0;
  const open = (offset: number) => {
    if (keys.push(new Set()) > MAX_DEPTH) throw new Refused(offset, TOO_DEEP);
  };
  const visitor: JSONVisitor = {
    onObjectBegin: open,
    onArrayBegin: open,
    onObjectEnd: () => void keys.pop(),
    onArrayEnd: () => void keys.pop(),
    onObjectProperty(key, offset) {
      if (keys.at(-1)?.has(key))
        throw new Refused(offset, `the key "${key.slice(0, 80)}" occurs twice`);
      keys.at(-1)?.add(key);
    },
    onLiteralValue(value, offset, length) {
      const written = text.slice(offset, offset + length);
      if (typeof value !== 'number' || isSafeNumber(written)) return;
      pieces.push(text.slice(copied, offset), `"${written}"`);
      copied = offset + length;
    },
    onError(code, offset) {
      const cause = printParseErrorCode(code)
        .replace(/\B[A-Z]/g, ' $&')
        .toLowerCase();
      throw new Refused(offset, `not valid JSON (${cause})`);
    },
  };
  try {
    visit(text, visitor, { disallowComments: true });
    return { value: JSON.parse(pieces.join('') + text.slice(copied)) };
  } catch (error) {
    if (!(error instanceof Refused)) return { line: 1, problem: 'not valid JSON' };
    return { line: lineAt(text, error.offset), problem: error.message };
  }
}

export function jsonLines(text: string): JsonLine[] {
  return text.split(/\r\n|\r|\n/).flatMap((written, at): JsonLine[] => {
    if (written.trim() === '') return [];
    const read = readExactJson(written.trim());
    if ('problem' in read) return [{ line: at + 1, value: undefined, problem: read.problem }];
    const value = asRecord(read.value);
    return [{ line: at + 1, value, problem: value ? undefined : 'not a JSON object' }];
  });
}
