import { MAX_DECLARATIONS } from '../../platform/limits.ts';
import { type Declaration, type Import, type SymbolKind, tidySignature } from '../model/outline.ts';
import * as T from './scanner.ts';

/** A declaration with the tokens that the reader of bodies needs. Ranges exclude their end. */
export interface GoDeclaration {
  symbol: Declaration;
  /** The name's token. */
  name: number;
  /** After the name and its type parameters; for a var or const, after all the names. */
  rest: number;
  end: number;
  /** The opening brackets of the receiver, the type parameters and the body. */
  receiver?: number;
  typeParameters?: number;
  body?: number;
  /** Its place among the names of `var a, b = …`. */
  position?: number;
}

export interface GoFile {
  package: string;
  imports: Import[];
  /** Blank names too: their initialisers hold calls. */
  declared: GoDeclaration[];
}

const { KEYWORD } = T;

const GROUPS: Record<number, 'import' | SymbolKind> = {
  [KEYWORD.import]: 'import',
  [KEYWORD.type]: 'type',
  [KEYWORD.var]: 'var',
  [KEYWORD.const]: 'const',
};

export function readDeclarations(tokens: T.Tokens): GoFile {
  const file: GoFile = { package: '', imports: [], declared: [] };
  for (const [at, end] of tokens.split(T.SEMICOLON, 0, tokens.count)) {
    if (isFull(file)) break;
    const keyword = tokens.kind(at);
    const group = GROUPS[keyword];
    if (keyword === KEYWORD.package) {
      file.package = tokens.text(at + 1);
    } else if (keyword === KEYWORD.func) {
      readFunction(tokens, at, end, file);
    } else if (!group) {
      tokens.complain(tokens.line(at), 'expected a declaration');
    } else if (tokens.kind(at + 1) !== T.OPEN_PAREN) {
      readSpec(tokens, group, at + 1, end, file);
    } else {
      for (const [first, stop] of tokens.split(T.SEMICOLON, at + 2, tokens.partner(at + 1))) {
        if (!isFull(file)) readSpec(tokens, group, first, stop, file);
      }
    }
  }
  if (isFull(file))
    tokens.problem = { reason: `over the limit of ${MAX_DECLARATIONS} declarations` };
  if (file.package === '') tokens.complain(1, 'expected a package clause');
  return file;
}

function isFull({ declared, imports }: GoFile): boolean {
  return declared.length + imports.length > MAX_DECLARATIONS;
}

function readSpec(
  tokens: T.Tokens,
  group: 'import' | SymbolKind,
  at: number,
  end: number,
  file: GoFile,
): void {
  if (group === 'import') {
    if (tokens.kind(end - 1) !== T.STRING) {
      tokens.complain(tokens.line(at), 'expected a path');
    } else {
      const specifier = tokens.text(end - 1).slice(1, -1);
      const name = end - at > 1 ? tokens.text(at) : likelyName(specifier);
      file.imports.push({ specifier, line: tokens.line(at), names: [name] });
    }
  } else if (tokens.kind(at) !== T.NAME) {
    tokens.complain(tokens.line(at), 'expected a name');
  } else if (group === 'type') {
    readType(tokens, at, end, file);
  } else {
    readValues(tokens, group, at, end, file);
  }
}

/** The name that a package most likely has, by the conventions for import paths. */
export function likelyName(specifier: string): string {
  const last =
    specifier
      .replace(/[/.]v\d+$/, '')
      .split('/')
      .at(-1) ?? '';
  return last.replace(/^go-|[-.]go$/, '').replace(/\W/g, '');
}

function readFunction(tokens: T.Tokens, at: number, end: number, file: GoFile): void {
  const receiver = tokens.kind(at + 1) === T.OPEN_PAREN ? at + 1 : undefined;
  const name = receiver ? tokens.partner(receiver) + 1 : at + 1;
  const typeParameters = tokens.kind(name + 1) === T.OPEN_BRACKET ? name + 1 : undefined;
  const rest = typeParameters ? tokens.partner(typeParameters) + 1 : name + 1;
  if (tokens.kind(name) !== T.NAME || tokens.kind(rest) !== T.OPEN_PAREN) {
    tokens.complain(tokens.line(at), 'expected a function name and parameters');
    return;
  }
  const body = findBody(tokens, rest, end);
  if (body && tokens.partner(body) !== end - 1) {
    tokens.complain(tokens.line(tokens.partner(body)), 'expected the end of a function');
  }
  const owner = receiver ? receiverName(tokens, receiver) : '';
  const signature = textOf(tokens, at, body ?? end);
  const symbol = symbolAt(tokens, receiver ? 'method' : 'func', name, at, end, signature, owner);
  file.declared.push({ symbol, name, rest, end, receiver, typeParameters, body });
}

/** The first brace that does not belong to a struct or interface type. */
function findBody(tokens: T.Tokens, from: number, end: number): number | undefined {
  let brace = tokens.find(T.OPEN_BRACE, from, end);
  while (brace < end && startsFieldList(tokens.kind(brace - 1))) {
    brace = tokens.find(T.OPEN_BRACE, tokens.partner(brace) + 1, end);
  }
  return brace < end ? brace : undefined;
}

function startsFieldList(kind: number): boolean {
  return kind === KEYWORD.struct || kind === KEYWORD.interface;
}

/** In `(s *Store[K, V])`, the last name before any bracket. */
function receiverName(tokens: T.Tokens, open: number): string {
  let name = -1;
  for (let at = open + 1; at < tokens.partner(open) && tokens.kind(at) !== T.OPEN_BRACKET; at++) {
    if (tokens.kind(at) === T.NAME) name = at;
  }
  return name < 0 ? '' : tokens.text(name);
}

function readType(tokens: T.Tokens, name: number, end: number, file: GoFile): void {
  const typeParameters = hasTypeParameters(tokens, name + 1) ? name + 1 : undefined;
  const rest = typeParameters ? tokens.partner(typeParameters) + 1 : name + 1;
  const first = tokens.kind(rest) === T.ASSIGN ? rest + 1 : rest;
  const listed = startsFieldList(tokens.kind(first)) && tokens.kind(first + 1) === T.OPEN_BRACE;
  const signature = `type ${textOf(tokens, name, listed ? first + 1 : end)}`;
  const symbol = symbolAt(tokens, 'type', name, name, end, signature);
  file.declared.push({ symbol, name, rest, end, typeParameters });
  if (!listed || tokens.kind(first) !== KEYWORD.interface) return;

  for (const [at, stop] of tokens.split(T.SEMICOLON, first + 2, tokens.partner(first + 1))) {
    if (isFull(file)) break;
    if (tokens.kind(at) !== T.NAME || tokens.kind(at + 1) !== T.OPEN_PAREN) continue;
    const method = symbolAt(tokens, 'method', at, at, stop, textOf(tokens, at, stop), symbol.name);
    file.declared.push({ symbol: method, name: at, rest: at + 1, end: stop, typeParameters });
  }
}

/** Tells `type T[P any] …` from the array `type T [N]byte`. */
export function hasTypeParameters(tokens: T.Tokens, open: number): boolean {
  if (tokens.kind(open) !== T.OPEN_BRACKET || tokens.kind(open + 1) !== T.NAME) return false;
  const close = tokens.partner(open);
  const second = tokens.kind(open + 2);
  if (second === T.NAME || second === T.OPEN_BRACKET || second >= KEYWORD.break) return true;
  return tokens.text(open + 2) === '~' || tokens.find(T.COMMA, open + 1, close) < close;
}

function readValues(
  tokens: T.Tokens,
  kind: SymbolKind,
  at: number,
  end: number,
  file: GoFile,
): void {
  let rest = at + 1;
  while (tokens.kind(rest) === T.COMMA && tokens.kind(rest + 1) === T.NAME) rest += 2;
  const oneLine = tokens.line(at) === lastLine(tokens, end - 1);
  const shown = oneLine ? end : tokens.find(T.ASSIGN, rest, end);
  const signature = `${kind} ${textOf(tokens, at, shown)}`;
  for (let name = at; name < rest && !isFull(file); name += 2) {
    const symbol = symbolAt(tokens, kind, name, at, end, signature);
    file.declared.push({ symbol, name, rest, end, position: (name - at) / 2 });
  }
}

function symbolAt(
  tokens: T.Tokens,
  kind: SymbolKind,
  nameAt: number,
  first: number,
  end: number,
  signature: string,
  receiver = '',
): Declaration {
  const name = tokens.text(nameAt);
  const initial = name.charCodeAt(0);
  const exported = initial < 128 ? initial >= 65 && initial <= 90 : /^\p{Lu}/u.test(name);
  const start = tokens.line(first);
  return { name, receiver, kind, signature, start, end: lastLine(tokens, end - 1), exported };
}

function lastLine(tokens: T.Tokens, at: number): number {
  const raw = tokens.kind(at) === T.STRING && tokens.source[tokens.start(at)] === '`';
  // The semicolon after a raw string stands on its last line, which spares counting them.
  return tokens.line(raw ? at + 1 : at);
}

/** On one line and without comments. */
function textOf(tokens: T.Tokens, first: number, end: number): string {
  const last = Math.min(end, first + 200) - 1;
  const text = tokens.source.slice(tokens.start(first), tokens.end(last));
  if (text.length < 200 && !/[\n\t/]| {2}/.test(text)) return text;
  let joined = '';
  for (let at = first; at <= last; at++) {
    if (at > first && tokens.start(at) > tokens.end(at - 1)) joined += ' ';
    joined += tokens.kind(at) === T.SEMICOLON ? '; ' : tokens.text(at);
  }
  return tidySignature(joined);
}
