import { lazy } from '../../platform/collections.ts';
import type { Scanner } from '../model/language.ts';
/** Finds the imports of JavaScript and TypeScript in a pass over tokens. */
import { after, type Hidden, hiddenAt, lineCounter, SEARCHED_WHOLE } from '../model/lexed.ts';
import { type Head, type Import, unplacedImport } from '../model/outline.ts';
import { hasJsx } from './components.ts';
import { isInFunction, scriptCuts } from './cuts.ts';
import { hiddenIn, mayBeDivision } from './lexer.ts';
import { codeOfTemplate } from './templates.ts';

type Found = Omit<Import, 'line'>;

const COMMENT = String.raw`//.*\n|/\*(?:[^*]|\*(?!/))*\*/`;
const GAP = String.raw`(?:\s|${COMMENT})*`;
const NAME = String.raw`[\w$\u0080-\uffff]+(?![\w$\u0080-\uffff])`;
const QUOTED = String.raw`(?:'[^'\n]*'|"[^"\n]*")`;
const LIST = String.raw`\{(?:[^{}'"/]|${COMMENT}|${QUOTED})*\}`;
const STAR = String.raw`\*${GAP}(?:as${GAP}(?:${NAME}|${QUOTED})${GAP})?`;
const sticky = (source: string) => new RegExp(source, 'y');

/** Each is tried right after the word `import` or `export`. */
const STATEMENT = sticky(
  `${GAP}(?:((?:(?:type|typeof|defer|source)\\b${GAP})?(?:${NAME}${GAP}(?:,${GAP})?)?(?:${STAR}|${LIST}${GAP})?)from${GAP})?(${QUOTED})`,
);
const REEXPORT = sticky(`${GAP}((?:type\\b${GAP})?(?:${STAR}|${LIST}${GAP}))from${GAP}(${QUOTED})`);
const GLOB = sticky(
  String.raw`\s*\.\s*meta\s*\.\s*glob\w*(?:<[^(]{0,200})?\(${GAP}(\[[^\]]*\]|${QUOTED}|\`[^\`]*\`)?`,
);
/** After the word `import`: what starts no import, such as a key of that name or `import A = B.C`. */
const NO_IMPORT = sticky(`${GAP}(?:[.:,?=<;)}]|(?:type\\s+)?${NAME}\\s*=|as\\b)`);
/** The first argument of a call: a text, or a name, and the sign after it. */
const ARGUMENT = sticky(
  String.raw`${GAP}(?:\?\.)?(?:<[^()]{0,200}>)?\(${GAP}(?:(${QUOTED}|\`[^\`]*\`)|(${NAME}))?${GAP}(\S?)`,
);
const IS_METHOD = /\s*\([^()'"`]*\)[ \t]*[{:]/y;

const SIGNS =
  /\b(?:import(?:Actual|Mock)?|export(?=\s*(?:type\b\s*)?[{*/])|require(?:Actual|Mock)?|getBuiltinModule|createRequire|new\s+URL(?=\s*\(\s*['"`][^\n]*import\.meta))(?![\w$])|\/\/\/\s*<reference\s+(?:path|types)=/g;
const ONLY_TYPES =
  /^type(?:of)?\b\s*[\w${*]|^\{(?:\s*type\s+[\w$]+(?:\s+as\s+[\w$]+)?\s*(?:,|(?=\})))+\s*\}/;
const COMMENTS = new RegExp(COMMENT, 'g');

const startOf = (specifier: string): Found => ({
  specifier,
  names: [],
  computed: true,
  manner: 'dynamic',
});
const relative = (path: string) => path.replace(/^(?!\.)/, './');

/** An escape could spell anything. */
function named(quoted: string, rest: Omit<Found, 'specifier'>): Found {
  const text = quoted.slice(1, -1);
  const open = text.search(quoted[0] === '`' ? /\\|\$\{/ : /\\/);
  return open < 0 ? { specifier: text, ...rest } : startOf(text.slice(0, open));
}

/** The names that a clause or a pattern binds: the last word of each item. */
const boundBy = (clause: string) =>
  clause.replace(/=[^,}]*/g, '').match(/[\w$\u0080-\uffff]+(?=\s*(?:[,}]|$))/g) ?? [];

function statementAt(source: string, end: number, isImport: boolean): Found | undefined {
  const [, written = '', quoted] = after(isImport ? STATEMENT : REEXPORT, source, end) ?? [];
  if (quoted === undefined) return undefined;
  const clause = written.includes('/') ? written.replace(COMMENTS, ' ') : written;
  const manner = ONLY_TYPES.test(clause) ? 'types' : undefined;
  const isList = /^(?:type\b\s*)?\{/.test(clause);
  const takes =
    isList &&
    ((isImport && !/\bas\b/.test(clause)) || boundBy(clause.replace(/\s+as\s+[^\s,}]+/g, '')));
  return named(quoted, {
    names: isImport ? boundBy(clause) : [],
    takes: takes || undefined,
    manner,
  });
}

/** The text of a constant that is used for nothing but loading a module, so that no other binding can hide it. */
function constantOf(source: string, name: string): string | undefined {
  if (!/^\w+$/.test(name) || source.length > SEARCHED_WHOLE) return undefined;
  const uses = source.match(
    new RegExp(`\\b${name}\\b(?<!(?:\\b(?:import|require)\\(\\s{0,40}|[./'"-])${name})`, 'g'),
  );
  const value = new RegExp(
    `\\bconst ${name}(?:: string)? = (${QUOTED})(?: as const)?[ \\t]*(?:;|\\r?$)`,
    'm',
  );
  return uses?.length === 1 ? value.exec(source)?.[1] : undefined;
}

function callAt(source: string, start: number, end: number, isImport: boolean): Found | undefined {
  const [whole, text, name, next = ''] = after(ARGUMENT, source, end) ?? [];
  if (whole === undefined || (!text && !name && next === ')')) return undefined;
  const isWhole = next === ')' || next === ',';
  const quoted = text ?? (isWhole && name ? constantOf(source, name) : undefined);
  if (quoted === undefined || !(isWhole || next === '+')) return startOf('');
  if (!isWhole) return startOf(named(quoted, { names: [] }).specifier);
  const before = source.slice(Math.max(0, start - 300), start);
  if (!isImport) {
    const [, type, pattern = ''] =
      /(?:\b(?:const|let|var|import( type)?)\s|,)\s*([\w$]+|\{[^{}]*\})\s*=\s*$/.exec(before) ?? [];
    const isBound = !/^\s*[.([]/.test(source.slice(end + whole.length, end + whole.length + 20));
    return named(quoted, {
      names: isBound ? boundBy(pattern) : [],
      manner: type ? 'types' : undefined,
    });
  }
  // `import('a').A` and `typeof import('a')` are types.
  const isType =
    /\btypeof\s*$/.test(before.slice(-20)) ||
    /^\s*\.(?!\s*(?:then|catch|finally)\b)/.test(
      source.slice(end + whole.length, end + whole.length + 40),
    );
  return named(quoted, { names: [], manner: isType ? 'types' : 'dynamic' });
}

/** `{import('a').A}` and `@import { A } from 'a'` in a doc comment. */
function inDocAt(
  source: string,
  { start: open, end: close }: Hidden,
  start: number,
  end: number,
): Found | undefined {
  if (!source.startsWith('/**', open)) return undefined;
  const rest = source.slice(end, Math.min(close, end + 1000));
  const isInType = /@\w+\s+\{[^@]*$/.test(source.slice(Math.max(open, start - 300), start));
  const [, quoted] =
    (source[start - 1] === '@'
      ? /^[^@'"]*\bfrom\s*(['"].*?['"])/.exec(rest)
      : isInType && /^\(\s*(['"].*?['"])\s*\)/.exec(rest)) || [];
  return quoted ? named(quoted, { names: [], manner: 'types' }) : undefined;
}

function ofImport(source: string, start: number, end: number): Found[] {
  const found = statementAt(source, end, true);
  if (found) return [found];
  const glob = after(GLOB, source, end);
  if (glob) {
    const patterns = glob[1]?.match(/(['"`]).*?\1/g)?.map((one) => one.slice(1, -1)) ?? [''];
    return patterns
      .filter((one) => one[0] !== '!')
      .map((one) => startOf(one.replace(/[*?[{($].*/s, '')));
  }
  if (isDeclared(source, start, end)) return [];
  const call = callAt(source, start, end, true);
  if (call) return [call];
  return after(NO_IMPORT, source, end) || source[end] === '(' ? [] : [unplacedImport(0)];
}

/** A method or a function of that name. */
const isDeclared = (source: string, start: number, end: number) =>
  /\b(?:function|async) $/.test(source.slice(Math.max(0, start - 10), start)) ||
  (after(IS_METHOD, source, end) !== null &&
    !/[?=(]\s*$|await $/.test(source.slice(Math.max(0, start - 20), start)));

function ofRequire(source: string, start: number, end: number): Found[] {
  const before = source.slice(Math.max(0, start - 30), start);
  const rest = source.slice(end, end + 300);
  if (rest.startsWith('.context('))
    return [startOf(`${/^\.context\(\s*['"]([^'"]*)/.exec(rest)?.[1] ?? '.'}/`)];
  const call = isDeclared(source, start, end) ? undefined : callAt(source, start, end, false);
  // Any object may have a method of that name. Only one that is given a name is taken for the loader.
  if (
    before.endsWith('.') &&
    !/\b(?:process|module|window|global|globalThis|self|main|jest|vi)\??\.$/.test(before)
  )
    return call && !call.computed ? [call] : [];
  if (call) return [call];
  const isPassedOn =
    /^\.(?:call|apply|bind)\(/.test(rest) ||
    (/(?:[^=!]=|\(0,|\breturn)\s*$/.test(before) && /^[ \t]*(?:[;)\n\r]|as\b)/.test(rest));
  return isPassedOn ? [unplacedImport(0)] : [];
}

/** A loader that is called `require` is read as that. Under another name, its calls are not. */
function ofCreateRequire(source: string, start: number, end: number): Found[] {
  const [making] = /^\((?:[^()]|\([^()]*\))*\)/.exec(source.slice(end, end + 300)) ?? [];
  if (!making || source.startsWith('.resolve', end + making.length)) return [];
  const isRequire = /\brequire\s*=\s*(?:\w+\.)?$/.test(
    source.slice(Math.max(0, start - 40), start),
  );
  return isRequire ? [] : [callAt(source, start, end + making.length, false) ?? unplacedImport(0)];
}

function foundAt(source: string, word: string, start: number, hidden: Hidden | undefined): Found[] {
  const end = start + word.length;
  if (word[0] === '/') {
    const [, path] = /^["']([^"'\n]+)/.exec(source.slice(end, end + 500)) ?? [];
    return path && hidden?.start === start
      ? [{ specifier: word.endsWith('path=') ? relative(path) : path, names: [], manner: 'types' }]
      : [];
  }
  if (hidden) return [(word === 'import' && inDocAt(source, hidden, start, end)) || []].flat();
  if (/[$#]/.test(source[start - 1] ?? '')) return [];
  if (word === 'createRequire') return ofCreateRequire(source, start, end);
  if (word.startsWith('new')) {
    const [, path] =
      /^\s*\(\s*['"`]([^'"`$]*\.[cm]?[jt]sx?)['"`]/.exec(source.slice(end, end + 500)) ?? [];
    return path ? [{ specifier: relative(path), names: [], manner: 'dynamic' }] : [];
  }
  if (word !== 'import' && word !== 'export') return ofRequire(source, start, end);
  if (source[start - 1] === '.' && source[start - 2] !== '.') return [];
  return word === 'import'
    ? ofImport(source, start, end)
    : [statementAt(source, end, false) ?? []].flat();
}

function scanScript(source: string, mayHaveJsx: boolean): Head {
  const signs = [...source.matchAll(SIGNS)];
  const lexed = hiddenIn(source, mayHaveJsx, (signs.at(-1)?.index ?? -1) + 1);
  if (!lexed && source.length > SEARCHED_WHOLE)
    return { imports: [], problem: { reason: 'a comment or a template never ends' } };
  // Where the tokens are in doubt, all that looks like an import counts as one.
  const hidden = lexed ?? [];
  const lineOf = lineCounter(source);
  const imports: Import[] = [];
  const cuts = lazy(() => scriptCuts(source, hiddenIn(source, mayHaveJsx)));
  for (const { 0: word, index } of signs)
    for (const found of foundAt(source, word, index, hiddenAt(hidden, index))) {
      const isCall = found.manner === 'dynamic' || word === 'require';
      const isLazy =
        isCall && source.length <= SEARCHED_WHOLE && isInFunction(source, hidden, cuts(), index);
      imports.push({ ...found, line: lineOf(index), lazy: isLazy || undefined });
    }
  return { imports };
}

export function typescriptScanner(dialect: string): Scanner {
  if (/^(vue|svelte|astro|mdx)$/.test(dialect)) {
    const codeOf = (source: string) => codeOfTemplate(source, dialect);
    const grammarOf = (source: string) =>
      /^(astro|mdx)$/.test(dialect) || hasJsx(source) ? 'tsx' : 'typescript';
    return {
      head: (source) => scanScript(codeOf(source), grammarOf(source) === 'tsx'),
      embedded: (source) => ({ code: () => codeOf(source), grammar: grammarOf(source) }),
    };
  }
  const mayHaveJsx = dialect !== 'typescript';
  return {
    head: (source) => scanScript(source, mayHaveJsx),
    hidden(source) {
      const hidden = hiddenIn(source, mayHaveJsx);
      return hidden?.some((span) => mayBeDivision(source, span)) ? undefined : hidden;
    },
    cuts: (source) => scriptCuts(source, hiddenIn(source, mayHaveJsx)),
  };
}
