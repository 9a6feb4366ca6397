import type { Scanner } from '../model/language.ts';
/** Finds the imports of Python in a pass over tokens. */
import { after, type Hidden, hiddenAt, lineCounter, SEARCHED_WHOLE } from '../model/lexed.ts';
import { type Head, type Import, unplacedImport } from '../model/outline.ts';
import { pythonCuts } from './cuts.ts';

const OPENING = /["'#]/g;

/** The comments and strings that start before `until`. */
export function hiddenIn(source: string, until = source.length): Hidden[] {
  const hidden: Hidden[] = [];
  for (OPENING.lastIndex = 0; OPENING.test(source) && OPENING.lastIndex <= until; ) {
    const start = OPENING.lastIndex - 1;
    const end = endOfHidden(source, start);
    if (end < 0) continue;
    hidden.push({ start, end, isComment: source[start] === '#' });
    OPENING.lastIndex = end;
  }
  return hidden;
}

const ON_ONE_LINE = /"(?:[^"\\\n]|\\\r?[\s\S])*"|'(?:[^'\\\n]|\\\r?[\s\S])*'/y;

/** -1 for a quote that nothing closes. */
function endOfHidden(source: string, start: number): number {
  const sign = source[start] ?? '';
  if (sign === '#') return (source.indexOf('\n', start) + 1 || source.length + 1) - 1;
  if (source[start + 1] !== sign || source[start + 2] !== sign) {
    ON_ONE_LINE.lastIndex = start;
    return ON_ONE_LINE.test(source) ? ON_ONE_LINE.lastIndex : -1;
  }
  const quote = sign.repeat(3);
  for (let at = source.indexOf(quote, start + 3); at >= 0; at = source.indexOf(quote, at + 1)) {
    let escapes = 0;
    while (source[at - 1 - escapes] === '\\') escapes++;
    if (escapes % 2 === 0) return at + 3;
  }
  return -1;
}

const SIGNS =
  /\b(?:import(?:_module|orskip)?|__import__|run_module|resolve_name(?<=pkgutil\.resolve_name)|ForeignKey|OneToOneField|ManyToManyField)\b/g;
const FROM = /(?:^|[;:])[ \t\ufeff]*from(?![\w\u0080-\uffff])((?:[\w.\u0080-\uffff \t]|\\\r?\n)+)$/;
const NAMES =
  /[ \t]*(?:\\\r?\n\s*)?(?:\(((?:[^)#]|#.*\r?\n)*)\)|((?:[\w.,*\u0080-\uffff \t]|\\\r?\n)+))/y;
const ARGUMENT =
  /\s*\(\s*(?:(?:name|to)\s*=\s*)?(?:[fru]?["']([\w.]*)(["']\s*[,)])?|([A-Za-z_]\w*)\s*[,)])?/iy;

/** Where the statement around an offset starts, over lines that a backslash joins. */
function lineStart(source: string, offset: number): number {
  let start = source.lastIndexOf('\n', offset) + 1;
  while (source[start - (source[start - 2] === '\r' ? 3 : 2)] === '\\' && offset - start < 2000)
    start = source.lastIndexOf('\n', start - 2) + 1;
  return start;
}

function statementAt(source: string, before: string, end: number, line: number): Import[] {
  const module = before === '' ? undefined : FROM.exec(before)?.[1]?.replace(/[\s\\]/g, '');
  if (module === '__future__') return [];
  const [, enclosed, bare = ''] = after(NAMES, source, end) ?? [];
  const list = (enclosed ?? bare).replace(/#.*|\\|\s+(?=\.)|(?<=\.)\s+/g, '');
  const [written, names] = [[] as string[], [] as string[]];
  for (const { 1: name = '', 2: alias } of list.matchAll(/([^\s,]+)(?:\s+as\s+([^\s,]+))?/g)) {
    written.push(name);
    names.push(alias ?? name.split('.', 1)[0] ?? name);
  }
  if (written.length === 0) return [unplacedImport(line)];
  return module
    ? [{ specifier: module, line, names, members: written }]
    : written.map((specifier, at) => ({ specifier, line, names: names.slice(at, at + 1) }));
}

/** `import_module("a.b")`, or with `f"a.{b}"` the start of the name. */
function callAt(source: string, before: string, end: number, line: number): Import[] {
  const call = after(ARGUMENT, source, end);
  // The function is given another name, under which its calls are not seen.
  const isRenamed =
    /^[ \t]+as\b/.test(source.slice(end, end + 20)) ||
    /=[ \t]*[\w.]*$|\w\((?:.*, *)?[\w.]*$/.test(before);
  if (!call) return isRenamed ? [unplacedImport(line)] : [];
  if (/\b(?:def\s+|(?:self|cls)\.)$/.test(before)) return [];
  const [, text, closed, name] = call;
  const constant = name ? constantOf(source, name) : undefined;
  const specifier = absolute(constant ?? text ?? '', source.slice(end, end + 300));
  const isWhole = (closed || constant) && /^\w/.test(specifier);
  // `__import__` also loads the modules that its `fromlist` names.
  const [, listed] = /^[^\n[\]]{0,200}\[([^\]]*)\]/.exec(source.slice(end, end + 500)) ?? [];
  const members = source.endsWith('__import__', end)
    ? listed?.match(/(?<=["'])\w+(?=["'])/g)
    : undefined;
  return [
    {
      specifier,
      line,
      names: [],
      members: members ?? undefined,
      computed: isWhole ? undefined : true,
      manner: 'dynamic',
    },
  ];
}

/** A relative name counts from the package that the second argument gives. One that is not known could be any. */
function absolute(name: string, call: string): string {
  if (!name.startsWith('.')) return name;
  const [, own, home] =
    /^[^,]*,\s*(?:package\s*=\s*)?(?:(__\w+__)|["']([\w.]+)["']\s*[,)])/.exec(call) ?? [];
  if (own) return name;
  return home && name[1] !== '.' ? home + name : '';
}

/** The text of a name that is set once and used for nothing else. */
function constantOf(source: string, name: string): string | undefined {
  if (source.length > SEARCHED_WHOLE) return undefined;
  const elsewhere = `\\b${name}\\b(?<!(?:(?:import_module|__import__)\\(\\s{0,40}|[."'])${name})`;
  const value = new RegExp(`^[ \\t]*${name} = ["']([\\w.]+)["'][ \\t]*(?:;|\\r?$)`, 'm');
  return source.match(new RegExp(elsewhere, 'g'))?.length === 1
    ? value.exec(source)?.[1]
    : undefined;
}

/** Django finds the model of `ForeignKey("billing.Invoice")` in the `models` of the app `billing`. */
function relationAt(source: string, end: number, line: number): Import[] {
  const [, app] = /^([a-z_]\w*)\.[A-Z]\w*$/.exec(after(ARGUMENT, source, end)?.[1] ?? '') ?? [];
  return app ? [{ specifier: `${app}.models`, line, names: [], implied: true }] : [];
}

const HEADER =
  /^([ \t]*)(?:(?:async[ \t]+)?(def)[ \t]|(?:el)?if[ \t]+(?:\w+\.)?(\w+)[ \t]*:|[^\s#)\]}])/gm;

type Block = Pick<Import, 'manner' | 'lazy'>;

/** Tells whether the statement at an offset is only for a type checker, and whether it is in a function. It must be asked in rising order. */
function blockFinder(source: string, hidden: Hidden[]): (offset: number) => Block {
  const open: (Block & { depth: number })[] = [];
  const alias = source.includes('TYPE_CHECKING as') && /\bTYPE_CHECKING as (\w+)/.exec(source)?.[1];
  let done = 0;
  return (offset) => {
    // A statement at the margin closes every block, so the search starts at the last of those.
    for (let at = offset + 1; at > done; ) {
      at = at < 2 ? 0 : source.lastIndexOf('\n', at - 2) + 1;
      if (
        at > done &&
        source.charCodeAt(at) > 63 &&
        source[at] !== ']' &&
        source[at] !== '}' &&
        !hiddenAt(hidden, at)
      )
        done = at;
    }
    for (;;) {
      const header = after(HEADER, source, done);
      if (!header || header.index > offset)
        return { manner: open.at(-1)?.manner, lazy: open.at(-1)?.lazy };
      const [whole, { length: depth } = '', isFunction, condition] = header;
      done = header.index + whole.length;
      if (hiddenAt(hidden, header.index - 1)) continue;
      while ((open.at(-1)?.depth ?? -1) >= depth) open.pop();
      const isForTypes =
        condition === 'TYPE_CHECKING' || (condition !== undefined && condition === alias);
      const { manner, lazy } = open.at(-1) ?? {};
      open.push({ depth, manner: isForTypes ? 'types' : manner, lazy: isFunction ? true : lazy });
    }
  };
}

function scanPython(source: string): Head {
  const signs = [...source.matchAll(SIGNS)];
  const hidden = hiddenIn(source, signs.at(-1)?.index ?? 0);
  const [lineOf, blockAt] = [lineCounter(source), blockFinder(source, hidden)];
  const imports: Import[] = [];
  for (const { 0: word, index } of signs) {
    const [span, isCall] = [hiddenAt(hidden, index), /_|skip/.test(word)];
    // An f-string can hold a call.
    if (span && !(isCall && /f/i.test(source.slice(Math.max(0, span.start - 2), span.start))))
      continue;
    const start = lineStart(source, index);
    const before = source.slice(Math.max(start, index - 2000), index);
    const [end, line] = [index + word.length, lineOf(start)];
    const found =
      word === 'import' || isCall
        ? (isCall ? callAt : statementAt)(source, before, end, line)
        : relationAt(source, end, line);
    const block = before === '' || before.startsWith('from ') ? undefined : blockAt(index);
    for (const one of found)
      imports.push(block ? { ...one, ...block, manner: one.manner ?? block.manner } : one);
  }
  return { imports };
}

/** A docstring counts as a comment, and what an f-string has in braces as code. Undefined where it takes a parser to tell that. */
function partsOf(source: string, span: Hidden): Hidden[] | undefined {
  const { start, end, isComment } = span;
  if (isComment) return [span];
  const before = source.slice(Math.max(0, start - 2200), start);
  const [prefix = ''] = /(?<!\w)[rubft]{0,2}$/i.exec(before.slice(-3)) ?? [];
  const whole = { start: start - prefix.length, end, isComment };
  if (!/[ft]/i.test(prefix)) {
    const isLong = source[start + 1] === source[start] && end - start > 2;
    const lead = isLong ? before.slice(0, before.length - prefix.length).replace(/#.*/g, '') : '-';
    const code = lead.trimEnd();
    return [
      {
        ...whole,
        isComment:
          (code === '' && start < 2200) || (code.endsWith(':') && lead.includes('\n', code.length)),
      },
    ];
  }
  const parts: Hidden[] = [whole];
  for (const { 0: inner, index } of source
    .slice(start, end)
    .matchAll(/\{\{|\{(?:[^{}]|\{[^{}]*\})*\}|\{/g)) {
    if (inner === '{{') continue;
    // A field may hold the string's own quotes, deeper braces, or another f-string.
    if (inner === '{' || /(?<![\w"'])(?:r?[ft]|[ft]r)["']/i.test(inner)) return undefined;
    const nested = hiddenIn(inner.replaceAll('#', ' ')).map((one) => ({
      ...one,
      start: one.start + start + index,
      end: one.end + start + index,
    }));
    (parts.at(-1) as Hidden).end = start + index;
    parts.push(...nested, { start: start + index + inner.length, end, isComment });
  }
  return parts;
}

export const pythonScanner: Scanner = {
  head: scanPython,
  cuts: (source) => pythonCuts(source, hiddenIn(source)),
  hidden(source) {
    const parts = hiddenIn(source).map((span) => partsOf(source, span));
    return parts.includes(undefined) ? undefined : parts.flatMap((some) => some ?? []);
  },
};
