/** All the code of a component or an MDX page: its scripts, and the expressions of its markup as statements. Offsets stay as they are. */

import { blank } from '../model/masks.ts';
import { STYLE, splitComponent } from './components.ts';
import { endOfBraces } from './lexer.ts';

type Piece = [start: number, code: string];

const IN_VUE = /\{\{([\s\S]*?)\}\}|(?<=\s)(v-[\w-]+|[:@.])[\w.:[\]-]*=(?:"([^"]*)"|'([^']*)')/g;
/** What Svelte puts before and after the expression of a block. */
const KEYWORD =
  /^\s*(?:#snippet[\s\S]*|\/\w+\s*$|:(?:then|catch)[\s\S]*|[#:@]\w+(?:\s+if\b)?|\.\.\.)/;
const BINDING = /\s(?:as|then|catch)\b(?!\s+const\s+as)[\s\S]*$/;

function inVue(markup: string): Piece[] {
  return [...markup.matchAll(IN_VUE)].flatMap(
    ({ 0: whole, 1: text, 2: kind, 3: double, 4: single, index }): Piece[] => {
      if (text !== undefined) return [[index, `;(${text});`]];
      const value = double ?? single ?? '';
      if (kind === 'v-slot' || value.trim() === '') return [];
      const code = kind === 'v-for' ? value.replace(/^[\s\S]*?\s(?:in|of)\s/, blank) : value;
      return [
        [
          index + whole.length - value.length - 3,
          kind === '@' || kind === 'v-on' ? `;{${code}}` : `;(${code})`,
        ],
      ];
    },
  );
}

function inBraces(markup: string, hasBlocks: boolean): Piece[] {
  const pieces: Piece[] = [];
  for (let start = markup.indexOf('{'); start >= 0; start = markup.indexOf('{', start + 1)) {
    const isClosing = hasBlocks && markup[start + 1] === '/' && /\w/.test(markup[start + 2] ?? '');
    const end = isClosing ? undefined : endOfBraces(markup, start, !hasBlocks);
    if (end === undefined) continue;
    const written = markup.slice(start + 1, end - 1);
    const inner = /^\s*#(?:each|await)/.test(written) ? written.replace(BINDING, blank) : written;
    const code = inner.replace(hasBlocks ? KEYWORD : /^\s*\.\.\./, blank);
    // A block is a statement wherever it stands, but an object's braces would read as one.
    if (code.trim() !== '') pieces.push([start, /^\s*\{/.test(code) ? `(${code})` : `{${code}}`]);
    start = end - 1;
  }
  return pieces;
}

function laidOver(text: string, pieces: Piece[]): string {
  let [result, done] = ['', 0];
  for (const [start, code] of pieces) {
    result += text.slice(done, start) + code;
    done = start + code.length;
  }
  return result + text.slice(done);
}

function codeOfMdx(source: string): string {
  const text = source.replace(
    /^---\n[\s\S]*?\n---|^[ \t]*(`{3,}|~{3,})[\s\S]*?(?:\n[ \t]*\1|$(?![\s\S]))/gm,
    blank,
  );
  const statements = [
    ...text.matchAll(/^(?:import|export)\b[\s\S]*?(?=\n[ \t]*\n(?![ \t})\]])|$(?![\s\S]))/gm),
  ].map(({ 0: code, index }): Piece => [index, code]);
  const prose = laidOver(
    text,
    statements.map(([start, code]) => [start, blank(code)]),
  ).replace(/`[^`\n]*`|\\./g, blank);
  return laidOver(laidOver(blank(source), statements), inBraces(prose, false));
}

export function codeOfTemplate(source: string, dialect: string): string {
  if (dialect === 'mdx') return codeOfMdx(source);
  const { script, markup: whole } = splitComponent(source);
  const markup = whole.replace(STYLE, blank);
  const pieces = dialect === 'vue' ? inVue(markup) : inBraces(markup, dialect === 'svelte');
  return laidOver(script + blank(source.slice(script.length)), pieces);
}
