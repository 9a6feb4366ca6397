import { shortHash } from '../../platform/hash.ts';
import { type Detail, type Expr, hasForm, NOTHING, type Shape, UNKNOWN } from '../model/detail.ts';
import { DetailBuilder } from '../model/detail-builder.ts';
import { type GoDeclaration, type GoFile, hasTypeParameters, likelyName } from './declarations.ts';
import { ExpressionReader } from './expressions.ts';
import * as T from './scanner.ts';

const { KEYWORD } = T;
const COMPOUND = new Set<number>([KEYWORD.if, KEYWORD.for, KEYWORD.switch, KEYWORD.select]);

export function readBodies(tokens: T.Tokens, file: GoFile, ends?: ReadonlySet<number>): Detail {
  return { ...readDeclared(tokens, file, ends), surface: surfaceOf(tokens, file) };
}

export function readSurface(tokens: T.Tokens, file: GoFile): Detail {
  const declared = file.declared.map((one) => ({ ...one, body: undefined }));
  return readDeclared(tokens, { ...file, declared });
}

function readDeclared(tokens: T.Tokens, file: GoFile, ends?: ReadonlySet<number>): Detail {
  const named = file.declared.filter(({ symbol }) => symbol.name !== '_');
  const out = new DetailBuilder(
    named.map(({ symbol }) => symbol),
    ends,
  );
  const reader = new BodyReader(tokens, out);
  for (const { symbol } of named) if (!symbol.receiver) reader.redeclared.add(symbol.name);

  for (const { specifier, names } of file.imports) {
    const [name = ''] = names;
    if (name === '.') out.detail.opened.push(specifier);
    else if (name !== '_') out.detail.bindings.push([name, ['module', specifier]]);
    if (name === likelyName(specifier)) out.detail.unnamed.push(specifier);
  }

  let ordinal = 0;
  for (const declared of file.declared) {
    out.topLevel(() => {
      out.symbol = declared.symbol.name === '_' ? -1 : ordinal++;
      reader.declaration(declared, out.detail.shapes[out.symbol] ?? {});
    });
  }
  return out.detail;
}

/** Go infers nothing from a function's body, so other files depend on all but those. */
function surfaceOf(tokens: T.Tokens, file: GoFile): string {
  const parts = file.imports.map(({ specifier, names }) => `${names} ${specifier}`);
  for (const { symbol, receiver, name, body, end } of file.declared) {
    const first = receiver ?? name;
    const last = (body ?? end) - 1;
    parts.push(symbol.kind, tokens.source.slice(tokens.start(first), tokens.end(last)));
  }
  return shortHash(parts.join('\n'), 16);
}

class BodyReader extends ExpressionReader {
  /** The values of the latest `var a, b = …`, and the type that a bare constant repeats. */
  #values: Expr[] = [];
  #constantType: Expr = UNKNOWN;

  declaration(declared: GoDeclaration, shape: Partial<Shape>): void {
    const { kind } = declared.symbol;
    this.literalsAllowed = true;
    if (kind === 'func' || kind === 'method') {
      shape.value = this.#function(declared);
    } else if (kind === 'type') {
      shape.typeParameters = this.typeParameters(declared.typeParameters);
      this.at = declared.rest;
      if (this.eat(T.ASSIGN)) shape.alias = true;
      if (this.peek() === KEYWORD.interface) {
        shape.structural = true;
        shape.alias = undefined;
      }
      shape.value = this.type();
    } else {
      const { position = 0 } = declared;
      if (position === 0) {
        this.at = declared.rest;
        const repeats = kind === 'const' && declared.rest >= declared.end;
        const count = (declared.rest - declared.name + 1) / 2;
        this.#values = repeats ? [this.#constantType] : this.#typeAndValues(count);
        if (!repeats) this.#constantType = ['varying', this.#values[0] ?? UNKNOWN];
      }
      shape.value = this.#values[position] ?? UNKNOWN;
    }
  }

  #function({ symbol, receiver, typeParameters, rest, body }: GoDeclaration): Expr {
    return this.out.function(symbol.start, symbol.end, (shape) => {
      shape.typeParameters = this.typeParameters(typeParameters);
      if (receiver) {
        const close = this.tokens.partner(receiver);
        const open = this.tokens.find(T.OPEN_BRACKET, receiver + 1, close);
        if (open < close) shape.typeParameters = this.typeParameters(open);
        this.at = receiver;
        for (const [name, type] of this.parameters()) this.out.declare(name, type);
      }
      this.at = rest;
      this.signature(shape);
      if (!body) return;
      this.at = body;
      this.block();
    });
  }

  /** What follows the names of a `var` or `const`: one value for each name. */
  #typeAndValues(count: number): Expr[] {
    const type = this.peek() === T.ASSIGN ? UNKNOWN : this.type();
    const values = spread(this.eat(T.ASSIGN) ? this.expressions() : [], count);
    if (type === UNKNOWN) return values;
    return values.map((value) => (value === UNKNOWN ? type : ['as', type, value]));
  }

  protected block(): void {
    if (this.peek() !== T.OPEN_BRACE) return;
    const close = this.tokens.partner(this.at++);
    const allowed = this.literalsAllowed;
    this.literalsAllowed = true;
    this.out.scope(() => this.#statements(close));
    this.literalsAllowed = allowed;
    this.at = close + 1;
  }

  #statements(end: number, untilCase = false): void {
    const declaredHere = this.out.detail.locals.length;
    while (this.at < end) {
      if (untilCase && (this.peek() === KEYWORD.case || this.peek() === KEYWORD.default)) return;
      const before = this.at;
      this.#statement(declaredHere);
      if (this.at <= before) this.at = before + 1;
    }
  }

  #statement(declaredHere: number): void {
    const kind = this.peek();
    if (kind === T.SEMICOLON) return;
    if (kind === T.OPEN_BRACE) {
      this.block();
    } else if (kind === T.NAME && this.peek(1) === T.COLON) {
      this.at += 2;
    } else if (kind === KEYWORD.var || kind === KEYWORD.const || kind === KEYWORD.type) {
      this.at++;
      const spec = () => (kind === KEYWORD.type ? this.#localType() : this.#localValues());
      if (this.peek() === T.OPEN_PAREN) this.runs(T.SEMICOLON, spec);
      else spec();
    } else if (COMPOUND.has(kind)) {
      this.out.scope(() => this.#compound());
    } else if (kind === KEYWORD.return || kind === KEYWORD.go || kind === KEYWORD.defer) {
      this.at++;
      const [first] = this.expressions();
      const shape =
        kind === KEYWORD.return ? this.out.detail.functions[this.out.within] : undefined;
      if (shape) shape.returned = first;
    } else if (kind === KEYWORD.goto || kind === KEYWORD.break || kind === KEYWORD.continue) {
      this.at += this.peek(1) === T.NAME ? 2 : 1;
    } else {
      this.#simple(declaredHere);
    }
  }

  #localType(): void {
    const local = this.out.declare(this.tokens.text(this.at++), UNKNOWN);
    if (hasTypeParameters(this.tokens, this.at)) this.typeParameters(this.at);
    const alias = this.eat(T.ASSIGN);
    const type = this.type();
    // A new type has none of the methods of the type that it is defined by.
    if (alias || !hasForm(type, 'of')) this.out.setLocal(local, type);
  }

  #localValues(): void {
    const names = this.#names();
    const values = this.#typeAndValues(names.length);
    for (const [index, name] of names.entries()) this.out.declare(name, values[index] ?? UNKNOWN);
  }

  #names(): string[] {
    const names = [this.tokens.text(this.at++)];
    while (this.eat(T.COMMA)) names.push(this.tokens.text(this.at++));
    return names;
  }

  /** An assignment, a short declaration or an expression. Returns the first name declared. */
  #simple(declaredHere: number): string | undefined {
    let ahead = 0;
    while (this.peek(ahead) === T.NAME && this.peek(ahead + 1) === T.COMMA) ahead += 2;
    if (this.peek(ahead) !== T.NAME || this.peek(ahead + 1) !== T.DEFINE) {
      this.eat(KEYWORD.range);
      const targets = this.expressions();
      if (this.eat(T.ASSIGN) || this.eat(T.ASSIGN_OPERATOR)) {
        for (const target of targets) if (hasForm(target, 'local')) this.#reassign(target[1]);
        this.eat(KEYWORD.range);
        this.expressions();
      } else if (this.eat(T.ARROW)) {
        this.expression();
      } else {
        this.eat(T.INCREMENT);
      }
      return undefined;
    }

    const names = this.#names();
    this.at++;
    const ranges = this.eat(KEYWORD.range);
    const written = this.expressions();
    const [over = UNKNOWN] = written;
    const values: Expr[] = ranges
      ? [
          ['key', over],
          ['item', over],
        ]
      : spread(written, names.length);
    for (const [index, name] of names.entries()) {
      const existing = this.out.local(name);
      if (existing !== undefined && existing >= declaredHere) this.#reassign(existing);
      else this.out.declare(name, values[index] ?? UNKNOWN);
    }
    return names[0];
  }

  #reassign(local: number): void {
    const value = this.out.valueOfLocal(local);
    if (!hasForm(value, 'varying')) this.out.setLocal(local, ['varying', value]);
  }

  #compound(): void {
    const kind = this.tokens.kind(this.at++);
    const declaredHere = this.out.detail.locals.length;
    let name: string | undefined;
    this.literalsAllowed = false;
    this.switchedOn = undefined;
    do if (this.peek() !== T.OPEN_BRACE) name = this.#simple(declaredHere);
    while (this.eat(T.SEMICOLON));
    this.literalsAllowed = true;
    if (this.peek() !== T.OPEN_BRACE) return;

    if (kind === KEYWORD.switch || kind === KEYWORD.select) this.#clauses(kind, name);
    else this.block();
    if (!this.eat(KEYWORD.else)) return;
    if (this.peek() === KEYWORD.if) this.out.scope(() => this.#compound());
    else this.block();
  }

  #clauses(kind: number, name: string | undefined): void {
    const close = this.tokens.partner(this.at++);
    const subject = this.switchedOn;
    while (this.at < close) {
      this.out.scope(() => {
        const isCase = this.tokens.kind(this.at++) === KEYWORD.case;
        const cases = isCase && kind === KEYWORD.switch ? this.expressions() : [];
        if (isCase && kind === KEYWORD.select) this.#simple(this.out.detail.locals.length);
        // In a type switch, a case of one type gives the variable that type.
        const [only = NOTHING] = cases.length === 1 ? cases : [];
        if (name && subject !== undefined) {
          this.out.declare(name, only === NOTHING ? subject : ['of', only]);
        }
        this.eat(T.COLON);
        this.#statements(close, true);
      });
    }
    this.at = close + 1;
  }
}

/** One value for each of `count` names, where one call may give them all. */
function spread(values: Expr[], count: number): Expr[] {
  const first = values[0];
  const givesAll = values.length === 1 && hasForm(first, 'call');
  const all: Expr[] = [];
  for (let index = 0; index < count; index++) {
    all.push(givesAll ? ['call', first[1], index] : (values[index] ?? UNKNOWN));
  }
  return all;
}
