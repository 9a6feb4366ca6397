/** Finds what a Java file imports, declares for others and mentions, in a pass over tokens. */
import { after, lineCounter } from '../model/lexed.ts';
import { type Head, type Import, unplacedImport } from '../model/outline.ts';

const WORD = String.raw`[\w$\u00aa-\uffff]`;
/** Only names with a capital can be types, so the others are passed over without a look. */
const TOKEN = new RegExp(
  String.raw`[{}"'/]|(?<!${WORD})(?:[A-Z\u00aa-\uffff]${WORD}*(?:\s*\.${WORD}+)*|(?:class|interface|enum|record|import|package)\b)`,
  'g',
);
const STRING = /"""(?:[^"\\]|\\[\s\S]|"(?!""))*"""|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'/y;
const HEADING = /(\s+static\b)?((?:[\w$.*\s\u00aa-\uffff]|\/\*(?:[^*]|\*(?!\/))*\*\/|\/\/.*\n)+);/y;
const DECLARED = new RegExp(
  String.raw`\s+(${WORD}+)\s*(?:[{<(/]|extends\b|implements\b|permits\b)`,
  'y',
);
/** The packages or the variables before a name. */
const QUALIFIER = new RegExp(String.raw`(?<=((?:${WORD}+\s*\.\s*){1,20}))`, 'y');
const QUOTED_NAME = /^"((?:\w+\.){1,20}[A-Z]\w*)"$/;
const ASSIGNED = /[ \t]*=[^=]/y;
const AS_CONSTANT = /(?<=[{,/)]\s*)\w+\s*[,;({}]/y;
const AS_TYPE = /(?:<[\w\s,.?<>[\]]{0,200}>)?[[\]]*[ \t]+(?!instanceof\b)[A-Za-z_]|>/y;

/** Where a comment or a string that starts at an offset ends. */
export function endOfHidden(source: string, start: number): number {
  if (source[start] !== '/') return start + (after(STRING, source, start)?.[0].length ?? 1);
  const close = { '/': '\n', '*': '*/' }[source[start + 1] ?? ''];
  if (!close) return start + 1;
  const end = source.indexOf(close, start + 2);
  return end < 0 ? source.length : end + close.length;
}

export function scanJava(source: string): Head {
  const lineOf = lineCounter(source);
  const imports: Import[] = [];
  const [types, members, provides] = [new Set<string>(), new Set<string>(), [] as string[]];
  const [uses, quoted] = [new Map<string, number>(), new Map<string, number>()];
  const asTypes = new Set<string>();
  let [own, depth, constantsAt] = ['', 0, -1];
  for (let at = 0; ; ) {
    TOKEN.lastIndex = at;
    const { 0: token, index: start = 0 } = TOKEN.exec(source) ?? {};
    if (token === undefined) break;
    at = start + token.length;
    const first = token.charCodeAt(0);
    const isMember = source[start - 1] === '.' && source[start - 2] !== '.';
    if (token === '{') depth++;
    else if (token === '}') {
      if (depth-- === constantsAt) constantsAt = -1;
    } else if (first < 48) {
      at = endOfHidden(source, start);
      const name =
        token === '"' && at - start < 200 && QUOTED_NAME.exec(source.slice(start, at))?.[1];
      if (name && !quoted.has(name)) quoted.set(name, lineOf(start));
    } else if (token === 'import' || token === 'package') {
      const [whole = '', , written] = after(HEADING, source, at) ?? [];
      const name = written?.replace(/\/\*[\s\S]*?\*\/|\/\/.*|\s/g, '');
      at += whole.length;
      if (token === 'package') own = name ?? '';
      else if (!name) imports.push(unplacedImport(lineOf(start)));
      else if (name.endsWith('*'))
        imports.push({ specifier: name, line: lineOf(start), names: [], opens: 'file' });
      else
        imports.push({
          specifier: name,
          line: lineOf(start),
          names: [name.slice(name.lastIndexOf('.') + 1)],
        });
    } else if (first >= 97 && first <= 122) {
      const name = isMember ? undefined : after(DECLARED, source, at)?.[1];
      if (!name || name === 'instanceof') continue;
      types.add(name);
      if (depth === 0) provides.push(own ? `${own}.${name}` : name);
      if (token === 'enum') constantsAt = depth + 1;
    } else {
      const qualifier = isMember ? (after(QUALIFIER, source, start)?.[1] ?? '.') : '';
      // A member of a value, as in `a().B`, is no type.
      if (qualifier === '.' || (qualifier && source[start - qualifier.length - 1] === '.'))
        continue;
      const name =
        qualifier || token.includes('.') ? (qualifier + token).replace(/\s+/g, '') : token;
      if (uses.has(name) && !members.has(name) && source[at + 1] !== '=') continue;
      if (after(AS_TYPE, source, at) || source.startsWith('new ', start - 4)) asTypes.add(name);
      else if (
        after(ASSIGNED, source, at) ||
        (depth === constantsAt && after(AS_CONSTANT, source, start))
      ) {
        members.add(name);
        continue;
      }
      if (!uses.has(name)) uses.set(name, lineOf(start));
    }
  }
  const imported = new Set(imports.flatMap(({ names }) => names));
  const mentioned: NonNullable<Head['uses']> = [];
  for (const [name, line] of uses) {
    const [head = ''] = name.split('.', 1);
    if (types.has(head) || imported.has(name)) continue;
    mentioned.push(members.has(head) && !asTypes.has(name) ? [name, line, 1] : [name, line]);
  }
  for (const [name, line] of quoted) if (!uses.has(name)) mentioned.push([name, line, 1]);
  return { package: own, imports, provides, uses: mentioned };
}
