import { maskOf } from './comments.ts';
import { languageOf, loadReaderFor } from './languages.ts';
import type { Expr } from './model/detail.ts';
import { lineFinder } from './model/outline.ts';
import type { Role } from './model/roles.ts';

/** One place where a word stands outside comments and strings. */
export interface Occurrence {
  word: string;
  line: number;
  column: number;
  role: Role;
  /** The names before it, as in `System.out`. An empty one stands for any other expression. */
  qualifier: string[];
  /** It follows `::` or `\`, so its qualifier is a type or a module. */
  isPath: boolean;
  isCalled: boolean;
  /** Brackets or a block follow it, where a call may also be written without. */
  hasArguments?: boolean;
  /** A member of it is taken. */
  hasMember: boolean;
  /** What the language's reader of bodies made of it. */
  expr?: Expr;
}

const LETTER = String.raw`[\p{L}\p{N}_$]`;
const CALLED = /[?!]?(?:\?\.)?\s{0,80}(?:(?:::)?<[\w\s,.:?*&<>[\]]{0,200}>\s{0,8})?[(`]|![[{]/y;
const INCLUDE = /[ \t]*#[ \t]*include\b/y;
const BLOCK = /[ \t]*\{/y;
const MEMBER = /\s{0,80}(?:[?!]?\.(?!\.)|::|->)/y;
const LINK = /([\p{L}\p{N}_$@]*)\s*(\?\.|&\.|!\.|(?<!\.)\.|\??->|::|\\)\s*$/u;
/** Ways to reach a member by a string or a symbol. */
const BY_STRING =
  /(?:[\w)\]](?:\?\.)?\[\s*|\bgetattr\([^,]*,\s*|\b(?:call_user_func\w*|array_map|[gG]et(?:Declared)?Method|(?:public_)?send|try|method)\(\s*|\$this,\s*)['"`:]$|&:$|\b(?:\w+_action|delegate|validate|(?:before|after|around)_\w+)\b[^#]*:$/;

function follows(pattern: RegExp, text: string, offset: number): boolean {
  pattern.lastIndex = offset;
  return pattern.test(text);
}

/** Finds any of some words as a whole word. */
export function wordPattern(words: string[], caseless = false): RegExp {
  const alternatives = words.map((word) =>
    word.replace(/[^\p{L}\p{N}_]/gu, (sign) => `\\u{${sign.codePointAt(0)?.toString(16)}}`),
  );
  return new RegExp(
    `(?<!${LETTER})(?:${alternatives.join('|')})(?!${LETTER})`,
    caseless ? 'giu' : 'gu',
  );
}

/** A call of the word in other case, with other underscores, or with two letters swapped, one doubled or one lacking. */
export function slipPattern(word: string): RegExp {
  const letters = [...word.replace(/[^A-Za-z\d]/g, '')];
  const forms = [letters.join('_?')];
  for (let at = 1; letters.length >= 6 && letters.length < 40 && at < letters.length - 1; at++) {
    const [head, own, next, tail] = [
      letters.slice(0, at).join(''),
      letters[at],
      letters[at + 1],
      letters.slice(at + 2).join(''),
    ];
    forms.push(
      `${head}${next}${own}${tail}`,
      `${head}${next}${tail}`,
      `${head}[a-z]${own}${next}${tail}`,
    );
  }
  // With the first letter in front, the search skips most of a text.
  const rests = forms.map((form) => form.slice(1)).join('|');
  return new RegExp(letters.length > 0 ? `\\b(${letters[0]}(?:${rests}))\\(` : '(?!)', 'i');
}

/** Finds `owner[name]` and `getattr(owner, name)`, where the name is no literal. `owner` is one plain word. */
export function computedMemberPattern(owner: string): RegExp {
  return new RegExp(
    String.raw`(?<![\w$])${owner}(?:\?\.)?\[\s*(?![\s'"\d\]])|\b(?:getattr|Reflect\.get)\(\s*${owner}\s*,\s*(?![\s'"])`,
    'g',
  );
}

function qualifierBefore(
  code: string,
  offset: number,
  arrows: boolean,
): Pick<Occurrence, 'qualifier' | 'isPath'> {
  const qualifier: string[] = [];
  let isPath = false;
  for (let end = offset; qualifier.length < 12; ) {
    const from = Math.max(0, end - 120);
    const last = code.slice(from, end).trimEnd().at(-1) ?? ' ';
    const link = '.>:\\'.includes(last) ? LINK.exec(code.slice(from, end)) : null;
    const [, name = '', sign = ''] = link ?? [];
    if (!link || (sign.endsWith('->') && !arrows)) break;
    const joinsPath = sign === '::' || sign === '\\';
    // `::abort` and `\strlen` start at the top.
    if (
      joinsPath &&
      (name === ''
        ? !/[>)]/.test(code[from + link.index - 1] ?? '')
        : /\s/.test(code[from + link.index + name.length] ?? ''))
    )
      break;
    isPath ||= joinsPath && qualifier.length === 0;
    qualifier.unshift(name);
    if (name === '') break;
    end = from + link.index;
  }
  return { qualifier, isPath };
}

/**
 * Every place where one of some words could mean something. Where comments and strings cannot be
 * told from code, those in them count too.
 */
export async function occurrencesOf(
  path: string,
  source: string,
  words: string[],
): Promise<Occurrence[]> {
  const language = languageOf(path);
  const { caseless, trailingBlocks, bareCalls, lookup } = language?.linking ?? {};
  const found = [...source.matchAll(wordPattern(words, caseless))];
  if (found.length === 0) return [];
  const masked = await maskOf(
    path,
    source,
    found.map(({ index }) => index),
  );
  const { code = source, text = source, line = lineFinder(source), roles } = masked ?? {};
  const ends = new Set(
    found
      .filter(({ index }) => code[index] !== ' ')
      .map(({ 0: word, index }) => index + word.length),
  );
  const isUse = ({ index }: RegExpExecArray, at: number) =>
    code[index] !== ' ' && !/^(declares|defines)$/.test(roles?.[at] ?? '');
  const isResolved = lookup !== undefined && lookup !== 'written' && found.some(isUse);
  const seen = new Map(
    isResolved ? (await loadReaderFor(path)).detail?.(source, ends).seen?.toReversed() : [],
  );
  return found.flatMap(({ 0: written, index }, at): Occurrence[] => {
    const end = index + written.length;
    const place = {
      word:
        words.find((word) => word === written) ??
        words.find((word) => word.toLowerCase() === written.toLowerCase()) ??
        written,
      line: line(index),
      column: index - (index > 0 ? source.lastIndexOf('\n', index - 1) : -1),
    };
    // Where case does not count, `new Source()` is still no call of a function `source`.
    const isClass =
      /^[a-z]/.test(place.word) &&
      /^[A-Z]/.test(written) &&
      (/\bnew\s+[\w\\]*$/.test(code.slice(Math.max(0, index - 120), index)) ||
        !follows(CALLED, code, end));
    if (isClass) return [];
    const hasArguments =
      follows(CALLED, code, end) || (trailingBlocks === true && follows(BLOCK, code, end));
    if (!ends.has(end)) {
      const before = text.slice(Math.max(index - place.column + 1, index - 120), index);
      // PHP calls the function whose name a variable holds.
      const holder = /(\$\w+)\s*=\s*['"]\\?$/.exec(before)?.[1];
      const isHeld = holder !== undefined && code.includes(`${holder}(`);
      const isLookedUp = text[index] !== ' ' && (isHeld || BY_STRING.test(before));
      // A subscript that is not called is far more often data.
      const isData = /\[\s*.$/.test(before) && !/^.\s*\](\?\.)?\(/.test(text.slice(end, end + 8));
      return isLookedUp && !isData
        ? [
            {
              ...place,
              role: 'quoted',
              qualifier: [
                /(?:\bgetattr\(\s*(\w+)\s*,|(?<![\w$.])(\w+)(?:\?\.)?\[)\s*.$/
                  .exec(before)
                  ?.slice(1)
                  .join('') ?? '',
              ],
              isPath: false,
              isCalled: false,
              hasMember: false,
            },
          ]
        : [];
    }
    return [
      {
        ...place,
        role: follows(INCLUDE, code, index - place.column + 1)
          ? 'imports'
          : (roles?.[at] ?? language?.roleAt?.(code, index, end) ?? 'uses'),
        ...qualifierBefore(code, index, language?.linking?.arrows === true),
        isCalled: hasArguments || (bareCalls === true && !/^[A-Z]/.test(written)),
        hasArguments,
        hasMember: follows(MEMBER, code, end),
        expr: seen.get(end),
      },
    ];
  });
}
