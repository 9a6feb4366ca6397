import type { Site } from '../model/detail.ts';
import type { Masked } from '../model/masks.ts';
import type { Declaration, Import } from '../model/outline.ts';
import type { Mentions } from './syntax.ts';

const WORD = '[A-Za-z_\\u00aa-\\uffff][\\w\\u00aa-\\uffff]*';
const AFTER_WORD = '[\\w$\\u00aa-\\uffff]';
const CHAINS = {
  '.': new RegExp(`(?<!${AFTER_WORD})${WORD}(?:\\s{0,200}\\.${WORD}){0,20}`, 'g'),
  '::': new RegExp(`(?<!${AFTER_WORD})(?:::)?${WORD}(?:::${WORD}){0,20}`, 'g'),
  '\\': new RegExp(`(?<!${AFTER_WORD})\\\\?${WORD}(?:\\\\${WORD}){0,20}`, 'g'),
};
const HEADING =
  /^[ \t]*(?:(?:global |pub(?:\(\w+\))? )?(?:import|using(?! ?\(| var )|alias)|package|namespace) [\w \t.\\*,=]+;?[ \t\r]*$/gm;
const CALLED = /[ \t]*(?:<[\w\s,.?<>[\]]{0,200}>)?[({]/y;
/** Before a name that is declared, a type's name is certainly no member's. */
const AS_TYPE = /(?:<[\w\s,.?<>[\]]{0,200}>)?[?[\]]*[ \t]+(?!is\b|as\b)[A-Za-z_]|>/y;
const ASSIGNED = /[ \t]*=[^=>]/y;

function follows(pattern: RegExp, code: string, offset: number): boolean {
  pattern.lastIndex = offset;
  return pattern.test(code);
}

/** The names that may stand for something in another file, each with its first line. */
export function findUses(
  { code: whole, line }: Masked,
  { separator, lowerCase, extensions }: Mentions,
  symbols: Declaration[],
  imports: Import[],
): [string, number][] {
  const code = whole.replace(HEADING, (heading) => ' '.repeat(heading.length));
  const imported = new Set(imports.flatMap(({ names }) => names));
  const members = new Set(symbols.map(({ name }) => name));
  const ownTypes = new Set(
    symbols
      .filter(({ kind }) => /^(class|interface|enum|type)$/.test(kind))
      .map(({ name }) => name),
  );
  const uses = new Map<string, number>();
  const add = (name: string, offset: number) => uses.has(name) || uses.set(name, line(offset));
  for (const { 0: written, index } of code.matchAll(CHAINS[separator])) {
    const end = index + written.length;
    const isQualified = written.includes(separator);
    const isMember =
      /[^.]\.$|->$|[\w>)]::$/.test(code.slice(Math.max(0, index - 3), index)) &&
      !code.startsWith(' ', index - 1);
    const hasCapital = /(?:^|[.:\\])[^a-z_.:\\]/.test(written);
    if (!hasCapital && !lowerCase && !extensions) continue;
    const parts = isQualified ? written.replace(/\s/g, '').split(separator) : [written];
    const [head = ''] = parts;
    const isCalled = follows(CALLED, code, end);
    if (extensions && isCalled && (isMember || isQualified)) add(`#${parts.at(-1)}`, index);
    const counts = lowerCase === 'qualified' ? isQualified : hasCapital || (lowerCase && isCalled);
    if (isMember || !counts || ownTypes.has(head) || (imported.has(head) && !isQualified)) continue;
    const before = code.slice(Math.max(0, index - 4), index);
    if (separator === '.' && !isQualified && follows(ASSIGNED, code, end) && !before.endsWith(': '))
      continue;
    if (
      members.has(head) &&
      lowerCase !== 'qualified' &&
      before !== 'new ' &&
      !follows(AS_TYPE, code, end)
    )
      continue;
    add(parts.join(separator), index);
    if (extensions && before.endsWith('[')) add(`${parts.join(separator)}Attribute`, index);
  }
  return [...uses];
}

export const CALL = new RegExp(
  `(?<![\\w$@#])((?:[\\w$]+(?:\\.|::|->)){0,6}${WORD})!?(?:::)?(?:<[\\w\\s,.:?*&<>[\\]]{0,200}>)?[ \\t]*\\(`,
  'g',
);
const KEYWORDS = new Set(
  `if else elsif elseif unless for foreach while until do switch when case match catch try finally
   rescue ensure begin end then fi done esac return yield throw sizeof typeof defined fn fun func function
   def defp class module in is as not and or let var val mut pub where self this super nil true false`.split(
    /\s+/,
  ),
);

/** Calls as they are written, none of them resolved. */
export function findCalls({ code, line }: Masked, pattern: RegExp, symbols: Declaration[]): Site[] {
  const innermost: number[] = [];
  for (const [at, { start, end }] of symbols.entries()) {
    for (let row = start; row <= end; row++) innermost[row] = at;
  }
  const named = new Set<number>();
  const sites = new Map<string, Site>();
  for (const { 1: written = '', index } of code.matchAll(pattern)) {
    const row = line(index);
    const symbol = innermost[row] ?? -1;
    // The first mention of a function's name in it is its declaration.
    if (!named.has(symbol) && /[^.:>]*$/.exec(written)?.[0] === symbols[symbol]?.name)
      named.add(symbol);
    else if (!KEYWORDS.has(written) || /[.>:]/.test(code[index - 1] ?? '')) {
      sites.set(`${row} ${written}`, {
        callee: ['open', written],
        args: [],
        line: row,
        symbol,
        within: -1,
      });
    }
  }
  return [...sites.values()];
}
