import { type Expr, emptyDetail } from '../model/detail.ts';
import type { Reader } from '../model/language.ts';
import { blank } from '../model/masks.ts';
import { lineFinder } from '../model/outline.ts';

/** Comments are matched too, since a script in one does not count. */
const SCRIPT =
  /<!--[\s\S]*?(?:-->|$)|(<script(?:\s(?:[^>"']|"[^"]{0,2000}"|'[^']{0,2000}'){0,2000})?(?<!\/)>)([\s\S]*?)(?:<\/script\s*>|$)/g;
const FRONT = /^(\s*(?:<!--[\s\S]*?-->\s*)?---[ \t]*\r?\n)([\s\S]*?)(?<=\n)---/;
export const STYLE = /<style[\s>][\s\S]*?(?:<\/style>|$)/g;
/** A call, or a function that is named as an event's handler. */
const CALL =
  /(?<![\w$.-])([A-Za-z_$][\w$]*)\(|(?:@|\bon:?)[\w.|:-]{1,80}=["{]([A-Za-z_$][\w$]*)["}]/g;

/** A component's scripts and its markup, each with the other blanked, so that lines stay as they are. */
export function splitComponent(source: string): { script: string; markup: string } {
  // Astro has its first script between two lines of dashes.
  const [front = '', opening = '', inner = ''] = FRONT.exec(source) ?? [];
  let [script, markup, done] = [blank(opening) + inner, blank(front), front.length];
  for (const { 0: whole, 1: tag = '', 2: code, index } of (markup + source.slice(done)).matchAll(
    SCRIPT,
  )) {
    const isCode = code !== undefined && !/type=["'][^"']*json/.test(tag);
    const start = index + tag.length;
    markup += source.slice(done, index) + blank(whole);
    if (isCode) script += blank(source.slice(script.length, start)) + code;
    done = index + whole.length;
  }
  return { script, markup: markup + source.slice(done) };
}

export const hasJsx = (source: string) => /<script[^>]{0,200}lang=["'][jt]sx/.test(source);

/** Reads Vue, Svelte and Astro files through the reader of their scripts. */
export function componentReader(plain: Reader, withJsx: Reader): Reader {
  const readerFor = (source: string) => (hasJsx(source) ? withJsx : plain);
  return {
    outline: (source) => readerFor(source).outline(splitComponent(source).script),

    mask: (source, names) => readerFor(source).mask?.(splitComponent(source).script, names),
    detail(source, ends) {
      const { script, markup } = splitComponent(source);
      const detail = readerFor(source).detail?.(script, ends) ?? emptyDetail([]);
      const line = lineFinder(source);
      const known = new Set([
        ...detail.shapes.map(({ name }) => name),
        ...detail.bindings.map(([name]) => name),
      ]);
      for (const { 1: called, 2: handler, index } of markup.replace(STYLE, blank).matchAll(CALL)) {
        const name = called ?? handler ?? '';
        const callee: Expr = known.has(name) ? ['name', name] : ['open', name];
        detail.sites.push({ callee, args: [], line: line(index), symbol: -1, within: -1 });
      }
      return detail;
    },

    tokens(source) {
      const { script, markup } = splitComponent(source);
      const { texts, lines } = readerFor(source).tokens(script);
      const line = lineFinder(source);
      const all = [
        ...texts.map((text, at) => ({ text, line: lines[at] ?? 0 })),
        ...[...markup.matchAll(/[\p{L}\p{N}_]+|\S/gu)].map(({ 0: text, index }) => ({
          text,
          line: line(index),
        })),
      ].sort((a, b) => a.line - b.line);
      return { texts: all.map(({ text }) => text), lines: all.map((token) => token.line) };
    },
  };
}
