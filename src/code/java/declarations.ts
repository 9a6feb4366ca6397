import { after } from '../model/lexed.ts';
import {
  type Declaration,
  lineFinder,
  type Problem,
  type SymbolKind,
  syntaxErrorAt,
  tidySignature,
} from '../model/outline.ts';
import { endOfHidden } from './scanner.ts';

/** Finds what a Java file declares in a pass over its tokens, which skips every body. */

const TOKEN = /[\w$\u00aa-\uffff]+|\S/g;
const BRACKET = /[(){}"'/]/g;
const TYPE_ARGUMENTS = /<[\w$\s,.?<>[\]@&\u00aa-\uffff]*>/y;
const STARTS_RECORD = /\s+[\w$\u00aa-\uffff]+\s*[(<]/y;
const COMMENT = /("""[\s\S]*?"""|"(?:[^"\\\n]|\\.)*")|\/\*[\s\S]*?\*\/|\/\/.*/g;
const KINDS = new Map<string, SymbolKind>([
  ['class', 'class'],
  ['record', 'class'],
  ['interface', 'interface'],
  ['enum', 'enum'],
]);
const MAX_DEPTH = 60;

const isWord = (token: string) => /^[A-Za-z_$\u00aa-\uffff]/.test(token);

/** Where a declaration starts, its annotations there, and where its signature starts after those. */
interface Lead {
  start: number;
  head: number;
  decorators: string[];
}

/** The type whose members are being read. */
interface Owner {
  name: string;
  keyword: string;
  depth: number;
}

export class JavaDeclarations {
  readonly symbols: Declaration[] = [];
  /** Where each symbol starts. */
  readonly offsets: number[] = [];
  problem: Problem | undefined;
  readonly #line: (offset: number) => number;
  /** The current token, which is `''` at the end, where it starts, and where the one before it ended. */
  #token = '';
  #at = 0;
  #before = 0;

  constructor(private readonly source: string) {
    this.#line = lineFinder(source);
    this.#goTo(0);
    while (this.#token !== '') {
      this.#members({ name: '', keyword: '', depth: 0 });
      if (this.#token === '}') this.#fail();
    }
  }

  #goTo(from: number): void {
    this.#before = from;
    for (let at = from; ; ) {
      const { 0: token = '', index = this.source.length } = after(TOKEN, this.source, at) ?? {};
      at = token === '/' ? endOfHidden(this.source, index) : 0;
      if (at > index + 1) continue;
      [this.#token, this.#at] = [token, index];
      return;
    }
  }

  /** Passes one token, a string, or brackets with all that is in them. */
  #skip(): void {
    const { source } = this;
    let [at, depth] = [this.#at + this.#token.length, 0];
    if (this.#token === '"' || this.#token === "'") at = endOfHidden(source, this.#at);
    else if (this.#token === '(' || this.#token === '{') depth = 1;
    while (depth > 0) {
      BRACKET.lastIndex = at;
      if (!BRACKET.test(source)) this.problem ??= syntaxErrorAt(this.#line(this.#at));
      at = BRACKET.lastIndex || source.length;
      const sign = BRACKET.lastIndex ? source[at - 1] : '}';
      if (sign === '(' || sign === '{') depth++;
      else if (sign === ')' || sign === '}') depth--;
      else at = endOfHidden(source, at - 1);
    }
    this.#goTo(at);
  }

  #skipTo(signs: string): void {
    while (!signs.includes(this.#token)) this.#skip();
  }

  #take(sign: string): boolean {
    if (this.#token !== sign) return false;
    this.#goTo(this.#at + sign.length);
    return true;
  }

  #fail(): void {
    this.problem ??= syntaxErrorAt(this.#line(Math.min(this.#at, this.source.length - 1)));
    this.#skip();
  }

  #text(from: number, to: number): string {
    const text = this.source.slice(from, Math.min(to, from + 4000));
    return tidySignature(text.includes('/') ? text.replace(COMMENT, '$1') : text);
  }

  /** Passes an annotation, if one stands here. */
  #annotation(): boolean {
    if (this.#token !== '@' || /^@\s*interface\b/.test(this.source.slice(this.#at, this.#at + 20)))
      return false;
    do this.#skip();
    while (this.#take(this.#token) && this.#is('.'));
    if (this.#is('(')) this.#skip();
    return true;
  }

  #is(token: string): boolean {
    return this.#token === token;
  }

  #lead(): Lead {
    const start = this.#at;
    const decorators: string[] = [];
    for (let from = start; this.#annotation(); from = this.#at)
      decorators.push(this.#text(from + 1, this.#before));
    return { start, head: this.#at, decorators };
  }

  /** Its signature ends before the current token. The caller tells where the symbol ends. */
  #add(
    name: string,
    kind: SymbolKind,
    owner: Owner,
    { start, head, decorators }: Lead,
    known?: string,
  ): Declaration {
    const signature = known ?? this.#text(head, this.#before);
    const symbol: Declaration = {
      name,
      receiver: owner.name,
      kind,
      signature,
      start: this.#line(start),
      end: this.#line(this.#before - 1),
      exported: !/^[^(=]*\bprivate\b/.test(signature),
    };
    if (decorators.length > 0) symbol.decorators = decorators;
    this.symbols.push(symbol);
    this.offsets.push(start);
    return symbol;
  }

  #end(symbol: Declaration): void {
    symbol.end = this.#line(this.#before - 1);
  }

  /** Passes modifiers, types and a name, and gives the last word among them. */
  #words(): string {
    for (let name = ''; ; ) {
      if (this.#annotation()) continue;
      const token = this.#token;
      const isKeyword =
        KINDS.has(token) && (token !== 'record' || after(STARTS_RECORD, this.source, this.#at + 6));
      if (isKeyword || (!isWord(token) && !/^[.<[\]@-]$/.test(token))) return name;
      if (isWord(token)) name = token;
      for (let depth = 0; ; ) {
        depth += Number(this.#is('<')) - Number(this.#is('>'));
        this.#skip();
        if (depth <= 0 || ';{}'.includes(this.#token)) break;
      }
    }
  }

  #members(owner: Owner): void {
    while (this.#token !== '' && this.#token !== '}') {
      if (this.#take(';')) continue;
      const lead = this.#lead();
      if (owner.depth === 0 && /^(import|package|module|open)$/.test(this.#token)) {
        this.#skipTo(';{');
        this.#skip();
        continue;
      }
      const name = this.#words();
      if (KINDS.has(this.#token)) this.#type(owner, lead);
      else if (this.#is('{') && (name === '' || name === 'static')) this.#skip();
      else if (name !== '' && (this.#is('(') || (this.#is('{') && owner.keyword === 'record'))) {
        while (!';{}'.includes(this.#token)) this.#skip();
        const method = this.#add(name, owner.depth > 0 ? 'method' : 'func', owner, lead);
        // The default of an annotation's element may be an array.
        if (method.signature.endsWith(' default')) this.#skipTo(';}');
        if (this.#is('}') || this.#is('')) this.#fail();
        else this.#skip();
        this.#end(method);
      } else if (
        /\s/.test(this.source.slice(lead.head, this.#before)) &&
        /^[=,;]$/.test(this.#token)
      )
        this.#fields(name, owner, lead);
      else if (this.#is('}')) this.problem ??= syntaxErrorAt(this.#line(lead.start));
      else this.#fail();
    }
  }

  #fields(first: string, owner: Owner, lead: Lead): void {
    const signature = this.#text(lead.head, this.#before);
    const isConstant =
      owner.keyword === 'interface' || /\bstatic final\b|\bfinal static\b/.test(signature);
    const variable = owner.depth > 0 ? 'property' : 'var';
    const names = [first];
    while (!';}'.includes(this.#token)) {
      // The commas of `new HashMap<K, V>()` start no new field.
      const types = this.#is('<') && after(TYPE_ARGUMENTS, this.source, this.#at);
      if (types) this.#goTo(this.#at + types[0].length);
      else if (this.#take(',')) names.push(this.#token);
      else this.#skip();
    }
    if (!this.#take(';')) this.problem ??= syntaxErrorAt(this.#line(lead.start));
    for (const name of names.filter(isWord))
      this.#add(name, isConstant ? 'const' : variable, owner, lead, signature);
  }

  #type(outer: Owner, lead: Lead): void {
    const keyword = this.#token;
    this.#skip();
    const name = this.#token;
    const owner = {
      name: outer.name ? `${outer.name}.${name}` : name,
      keyword,
      depth: outer.depth + 1,
    };
    if (!isWord(name) || owner.depth > MAX_DEPTH) {
      this.#fail();
      return;
    }
    const type = this.#add(name, KINDS.get(keyword) ?? 'class', outer, lead);
    if (keyword === 'record') this.#components(owner);
    this.#skipTo('{;}');
    type.signature = this.#text(lead.head, this.#before);
    if (this.#take('{')) {
      if (keyword === 'enum') this.#constants(owner);
      this.#members(owner);
    }
    if (!this.#take('}')) this.#fail();
    this.#end(type);
  }

  #components(owner: Owner): void {
    this.#skipTo('({;}');
    for (let sign = '('; this.#take(sign); sign = ',') {
      const lead = this.#lead();
      const name = this.#words();
      // One that takes any number of values is an array, which the detail does not list.
      if (name && !this.source.slice(lead.head, this.#before).includes('...'))
        this.#add(name, 'property', owner, lead);
    }
  }

  #constants(owner: Owner): void {
    do {
      const lead = this.#lead();
      const name = this.#token;
      if (!isWord(name)) continue;
      this.#skip();
      if (this.#is('(')) this.#skip();
      const constant = this.#add(name, 'const', owner, lead);
      if (this.#is('{')) this.#skip();
      this.#end(constant);
    } while (this.#take(','));
  }
}

export function outlineJava(source: string) {
  const { symbols, problem } = new JavaDeclarations(source);
  return { symbols, imports: [], problem };
}
