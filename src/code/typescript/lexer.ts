/**
 * Tells the comments and strings of JavaScript and TypeScript from their code, without a parser. It
 * follows templates, regular expressions and JSX, since the text of each may hold any quote.
 */
import type { Hidden } from '../model/lexed.ts';
import { after } from '../model/lexed.ts';

const IN_CODE = /['"`/{}<]/g;
const STRING = /'(?:[^'\\\n]|\\[\s\S])*'|"(?:[^"\\\n]|\\[\s\S])*"/y;
const REGEX = /\/(?:[^/\\[\n]|\\.|\[(?:[^\]\\\n]|\\.)*\])+\//y;
const IN_TEMPLATE = /\\[\s\S]|`|\$\{/g;
const TAG_NAME = /<\s*(?:[\p{L}_$][\p{L}\p{N}_$.:-]*(?:<(?:[^<>]|=>|<[^<>]*>){0,500}>)?|(?=>))/uy;
const IN_TAG = /\s+|[\p{L}\p{N}_$:=-]+|"[^"]*"|'[^']*'|\/\/.*|\/\*[\s\S]*?\*\/|\/?>|[{<]/uy;
const IN_TEXT = /[<>{}]/g;
const END_TAG = /<\s*\/[^<>]{0,200}>/y;
const BEFORE_VALUE =
  /(?:(?<![\w$.#])(?:return|typeof|case|in|of|new|delete|void|throw|yield|await|else|do|default)|\b(?:if|while|for) ?\([^;{}]*\))$/;
const MOST_NESTED = 200;
const FAILED = -1;

class Lexer {
  readonly hidden: Hidden[] = [];
  /** The places where `<` turned out to start no element, so that none is tried twice. */
  readonly #noElement = new Set<number>();
  #depth = 0;

  constructor(
    private readonly source: string,
    private readonly hasJsx: boolean,
  ) {}

  /** Reads code up to `until` or, within an interpolation, past the brace that closes it. */
  code(from: number, until: number, isInner: boolean): number {
    const { source } = this;
    for (let [at, braces] = [from, 0]; ; ) {
      IN_CODE.lastIndex = at;
      if (!IN_CODE.test(source) || IN_CODE.lastIndex > until) return isInner ? FAILED : until;
      const start = IN_CODE.lastIndex - 1;
      const sign = source[start];
      at = start + 1;
      if (sign === '{') braces++;
      else if (sign === '}') {
        if (braces-- === 0 && isInner) return at;
      } else if (sign === '`') at = this.#template(start);
      else if (sign === '/') at = this.#slash(start);
      else if (sign === '<')
        at = this.hasJsx && this.#startsValue(start) ? this.#elementOrSign(start) : at;
      else at = this.#hide(STRING, start) ?? at;
      if (at === FAILED) return FAILED;
    }
  }

  #hide(pattern: RegExp, start: number): number | undefined {
    pattern.lastIndex = start;
    if (!pattern.test(this.source)) return undefined;
    this.hidden.push({ start, end: pattern.lastIndex, isComment: false });
    return pattern.lastIndex;
  }

  #inner(from: number): number {
    if (this.#depth > MOST_NESTED) return FAILED;
    this.#depth++;
    const end = this.code(from, this.source.length, true);
    this.#depth--;
    return end;
  }

  #slash(start: number): number {
    const { source } = this;
    const next = source[start + 1];
    if (next !== '/' && next !== '*')
      return (this.#startsValue(start) && this.#hide(REGEX, start)) || start + 1;
    const close = source.indexOf(next === '/' ? '\n' : '*/', start + 2);
    if (close < 0 && next === '*') return FAILED;
    const end = close < 0 ? source.length : close + (next === '*' ? 2 : 0);
    this.hidden.push({ start, end, isComment: true });
    return end;
  }

  /** Whether an operand can start here, which tells `/` and `<` from operators. */
  #startsValue(start: number): boolean {
    const { source, hidden } = this;
    let [at, last] = [start, hidden.length - 1];
    for (; ; at = (hidden[last--] as Hidden).start) {
      while (source.charCodeAt(at - 1) <= 32) at--;
      if ((hidden[last]?.end ?? -1) < at) break;
      if (!hidden[last]?.isComment) return source[at - 1] === '{';
    }
    const before = source.slice(Math.max(0, at - 120), at);
    return /[\w$)\u0080-\uffff]/.test(source[at - 1] ?? '')
      ? BEFORE_VALUE.test(before)
      : !/(?:\]|\+\+|--|[\w$)\]]!|<)$/.test(before.slice(-2));
  }

  #template(from: number): number {
    for (let [start, at] = [from, from + 1]; at !== FAILED; ) {
      const found = after(IN_TEMPLATE, this.source, at);
      if (!found) break;
      at = found.index + found[0].length;
      if (found[0][0] === '\\') continue;
      this.hidden.push({ start, end: found[0] === '`' ? at : found.index, isComment: false });
      if (found[0] === '`') return at;
      start = at = this.#inner(at);
    }
    return FAILED;
  }

  /** What is no well-formed element is a type's parameters. */
  #elementOrSign(start: number): number {
    const { length } = this.hidden;
    const end = this.#noElement.has(start) ? FAILED : this.#element(start);
    if (end !== FAILED) return end;
    this.#noElement.add(start);
    this.hidden.length = length;
    return start + 1;
  }

  #element(start: number): number {
    const open: number[] = [];
    let at = start;
    do {
      const closing = open.length > 0 && after(END_TAG, this.source, at);
      if (closing) open.pop();
      else open.push(at);
      at = closing ? at + closing[0].length : this.#tag(at);
      if (!closing && this.source[at - 2] === '/') open.pop();
      if (at !== FAILED && open.length > 0) at = this.#text(at);
    } while (at !== FAILED && open.length > 0);
    for (const unclosed of open) this.#noElement.add(unclosed);
    return at;
  }

  #tag(start: number): number {
    const name = after(TAG_NAME, this.source, start);
    for (let at = name ? start + name[0].length : FAILED; at !== FAILED; ) {
      const [token] = after(IN_TAG, this.source, at) ?? [];
      if (token === undefined || token === '<') break;
      const end = at + token.length;
      if (token === '>' || token === '/>') return end;
      if (/^["'/]/.test(token)) this.hidden.push({ start: at, end, isComment: token[0] === '/' });
      at = token === '{' ? this.#inner(end) : end;
    }
    return FAILED;
  }

  /** Reads an element's text and expressions, up to the next tag. */
  #text(from: number): number {
    for (let start = from; start !== FAILED; ) {
      const found = after(IN_TEXT, this.source, start);
      if (!found || found[0] === '>' || found[0] === '}') break;
      if (found.index > start) this.hidden.push({ start, end: found.index, isComment: false });
      if (found[0] === '<') return found.index;
      start = this.#inner(found.index + 1);
    }
    return FAILED;
  }
}

/** The comments and strings that start before `until`. Undefined if a comment or a template never ends. */
export function hiddenIn(
  source: string,
  hasJsx: boolean,
  until = source.length,
): Hidden[] | undefined {
  const lexer = new Lexer(source, hasJsx);
  const start = source.startsWith('#!') ? source.indexOf('\n') + 1 || source.length : 0;
  if (start > 0) lexer.hidden.push({ start: 0, end: start, isComment: true });
  return lexer.code(start, until, false) === FAILED ? undefined : lexer.hidden;
}

/** After these, only a parser can tell a regular expression from a division. A comment may hide any of them. */
const BEFORE_EITHER = /(?:[})]|[^=]>|\*\/|\b(?:of|await|yield))\s*$/;

/** Whether what was taken for a regular expression may be code between two slashes. */
export function mayBeDivision(source: string, { start, end, isComment }: Hidden): boolean {
  const isRegex = !isComment && end - start > 2 && source[start] === '/' && source[end - 1] === '/';
  return isRegex && BEFORE_EITHER.test(source.slice(Math.max(0, start - 200), start));
}

/** The offset after the brace that closes the one at `start`, if any does nearby. */
export function endOfBraces(source: string, start: number, hasJsx: boolean): number | undefined {
  const nearby = source.slice(start + 1, start + 20_000);
  const end = new Lexer(nearby, hasJsx).code(0, nearby.length, true);
  return end === FAILED ? undefined : start + 1 + end;
}
