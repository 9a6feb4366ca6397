import { survivesAsNumber } from './decimals.ts';
import { lineAt } from './encoding.ts';
import { messageOf } from './errors.ts';
import { MAX_RECORD_DEPTH, TOO_DEEP } from './limits.ts';

export interface JsonLine {
  line: number;
  /** Undefined for a line that is no JSON object, as the last one of a file that was cut off. */
  value: Record<string, unknown> | undefined;
  /** Why there is no value. */
  problem?: string;
}

export type ReadJson = { value: unknown } | { line: number; problem: string };

export function asRecord(value: unknown): Record<string, unknown> | undefined {
  return typeof value === 'object' && value !== null && !Array.isArray(value)
    ? (value as Record<string, unknown>)
    : undefined;
}

export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** An export nests its records three levels down. */
const MAX_DEPTH = MAX_RECORD_DEPTH + 3;

/** In valid JSON without escapes: a string, with its colon if it is a key; a number; or a bracket. */
const TOKEN = /("[^"]*")(\s*:)?|-?\d[\d.eE+-]*|[{}[\]]/g;

/**
 * Reads JSON without the losses of `JSON.parse`: a key that occurs twice is a problem, and a number
 * that would be rounded stays text.
 */
export function readJson(text: string): ReadJson {
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (error) {
    return syntaxProblem(text, messageOf(error));
  }
  const keys: Set<string>[] = [];
  const pieces: string[] = [];
  let copied = 0;
  // Matching the escapes of a long string one by one would exhaust the stack.
  const masked = text.replace(/\\./g, '__');
  for (const { 0: token, 1: string, 2: colon, index } of masked.matchAll(TOKEN)) {
    const refuse = (problem: string) => ({ line: lineAt(text, index), problem });
    if (string && colon) {
      const key = String(JSON.parse(text.slice(index, index + string.length)));
      if (keys.at(-1)?.has(key)) return refuse(`the key "${key.slice(0, 80)}" occurs twice`);
      keys.at(-1)?.add(key);
    } else if (token === '{' || token === '[') {
      if (keys.push(new Set()) > MAX_DEPTH) return refuse(TOO_DEEP);
    } else if (token === '}' || token === ']') {
      keys.pop();
    } else if (!string && !survivesAsNumber(token)) {
      pieces.push(text.slice(copied, index), `"${token}"`);
      copied = index + token.length;
    }
  }
  return { value: copied > 0 ? JSON.parse(pieces.join('') + text.slice(copied)) : value };
}

/** V8 gives the position of most faults. For the others it quotes the text around them. */
function syntaxProblem(text: string, message: string): ReadJson {
  const position = /at position (\d+)/.exec(message)?.[1];
  const quoted = /^Unexpected token .*?, (?:\.\.\.)?"(.*)"(?:\.\.\.)? is not/s.exec(message)?.[1];
  const around = quoted === undefined ? text.length : text.indexOf(quoted) + quoted.length / 2;
  const cause = message.replace(/( in JSON)? at position.*|, (\.\.\.)?".*/s, '');
  return { line: lineAt(text, Number(position ?? around)), problem: `not valid JSON (${cause})` };
}

export function jsonLines(text: string): JsonLine[] {
  return text.split(/\r\n|\r|\n/).flatMap((written, at): JsonLine[] => {
    if (written.trim() === '') return [];
    const read = readJson(written.trim());
    if ('problem' in read) return [{ line: at + 1, value: undefined, problem: read.problem }];
    const value = asRecord(read.value);
    return [{ line: at + 1, value, problem: value ? undefined : 'not a JSON object' }];
  });
}
