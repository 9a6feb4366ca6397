import type { Site } from '../model/detail.ts';
import type { Masked } from '../model/masks.ts';
import type { Declaration, Import, Outline } from '../model/outline.ts';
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
/** A string that is nothing but the qualified name of a class. */
const QUOTED_NAME = /['"]((?:\\{0,2}\w+(?:\.|::|\\{1,2})){1,20}[A-Z]\w*)['"]/g;
const HAS_CAPITAL = /(?:^|[.:\\])[^a-z_.:\\]/;
const AFTER_OWNER = /(?<=[^.]\.|->|[\w>)]::)/y;
const ASSIGNED = /[ \t]*=[^=>]/y;

function follows(pattern: RegExp, code: string, offset: number): boolean {
  pattern.lastIndex = offset;
  return pattern.test(code);
}

/**
 * The names that may stand for something in another file, each with its first line. Every name in the
 * code is one of these, a member, or declared or imported here. One that may be something else is unsure.
 */
export function findUses(
  masked: Masked,
  { separator, lowerCase, extensions, indirect }: Mentions,
  symbols: Declaration[],
  imports: Import[],
): NonNullable<Outline['uses']> {
  const { code: whole, text, line } = masked;
  const code = whole
    .replace(HEADING, (heading) => ' '.repeat(heading.length))
    .replace(/\bglobal::/g, '        ');
  const imported = new Set(imports.flatMap(({ names }) => names));
  const members = new Set(symbols.map(({ name }) => name));
  const declaredAt = new Set(symbols.map(({ name, start }) => `${name} ${start}`));
  const ownTypes = new Set(
    symbols
      .filter(({ kind }) => /^(class|interface|enum|type)$/.test(kind))
      .map(({ name }) => name),
  );
  const uses = new Map<string, number>();
  const add = (name: string, offset: number) => uses.has(name) || uses.set(name, line(offset));
  const unsure = new Map<string, number>();
  const doubt = (name: string, offset: number) =>
    unsure.has(name) || unsure.set(name, line(offset));
  for (const { 0: written, index } of code.matchAll(CHAINS[separator])) {
    const end = index + written.length;
    const isQualified = written.includes(separator);
    const hasCapital = HAS_CAPITAL.test(written);
    // Most words are locals, keywords or names that were seen before.
    const mayCount = lowerCase === 'qualified' ? isQualified : hasCapital || lowerCase;
    if (!extensions && (!mayCount || uses.has(written))) continue;
    const isMember = follows(AFTER_OWNER, code, index);
    const parts = isQualified ? written.replace(/\s/g, '').split(separator) : [written];
    const [head = ''] = parts;
    const isCalled = follows(CALLED, code, end);
    if (extensions && isCalled && (isMember || isQualified)) add(`#${parts.at(-1)}`, index);
    const counts = lowerCase === 'qualified' ? isQualified : hasCapital || (lowerCase && isCalled);
    // A module that this file reopens, as Ruby's are, has members in other files too.
    const isOwn = ownTypes.has(head) && (separator !== '::' || !isQualified);
    if (isMember || isOwn || (imported.has(head) && !isQualified)) continue;
    if (!counts) {
      // A top-level property, or a function that is passed on.
      if (
        extensions &&
        lowerCase &&
        head.length > 3 &&
        !members.has(head) &&
        !/\b(va[lr]|let) $/.test(code.slice(Math.max(0, index - 5), index))
      )
        doubt(head, index);
      continue;
    }
    const before = code.slice(Math.max(0, index - 4), index);
    if (separator === '.' && !isQualified && follows(ASSIGNED, code, end) && !before.endsWith(': '))
      continue;
    if (
      members.has(head) &&
      !ownTypes.has(head) &&
      lowerCase !== 'qualified' &&
      before !== 'new ' &&
      !follows(AS_TYPE, code, end)
    ) {
      if (!declaredAt.has(`${head} ${line(index)}`)) doubt(parts.join(separator), index);
      continue;
    }
    add(parts.join(separator), index);
    if (extensions && before.endsWith('[')) add(`${parts.join(separator)}Attribute`, index);
  }
  for (const { 1: name = '', index } of lowerCase === 'qualified' ? [] : text.matchAll(QUOTED_NAME))
    if (whole[index + 1] === ' ') doubt(name.replaceAll('\\\\', '\\'), index);
  for (const [name, offset] of indirect?.(masked) ?? []) doubt(name, offset);
  return [
    ...uses,
    ...[...unsure]
      .filter(([name]) => !uses.has(name))
      .map(([name, at]): [string, number, 1] => [name, at, 1]),
  ];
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
