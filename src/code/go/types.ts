import { type Entries, type Expr, type FunctionShape, hasForm, UNKNOWN } from '../model/detail.ts';
import type { DetailBuilder } from '../model/detail-builder.ts';
import * as T from './scanner.ts';

const { KEYWORD } = T;

const STARTS_TYPE = new Set<number>([
  T.NAME,
  T.STAR,
  T.OPEN_BRACKET,
  T.OPEN_PAREN,
  T.ARROW,
  KEYWORD.map,
  KEYWORD.chan,
  KEYWORD.func,
  KEYWORD.struct,
  KEYWORD.interface,
]);

/** Reads Go's types and signatures from the cursor `at`. A pointer is read as what it points to. */
export class TypeReader {
  at = 0;

  constructor(
    protected readonly tokens: T.Tokens,
    protected readonly out: DetailBuilder,
  ) {}

  protected peek(ahead = 0): number {
    return this.tokens.kind(this.at + ahead);
  }

  protected eat(kind: number): boolean {
    if (this.peek() !== kind) return false;
    this.at++;
    return true;
  }

  /** The runs between separators inside the brackets at the cursor, each read by `read`. */
  protected runs<Result>(separator: number, read: (end: number) => Result): Result[] {
    const close = this.tokens.partner(this.at);
    const results = this.tokens.split(separator, this.at + 1, close).map((run) => {
      this.at = run[0];
      return read(run[1]);
    });
    this.at = close + 1;
    return results;
  }

  type(): Expr {
    this.out.descend();
    return this.out.ascend(this.#type());
  }

  #type(): Expr {
    const { tokens } = this;
    const kind = this.peek();
    if (kind === T.NAME) return this.#named();
    if (kind === T.OPEN_PAREN) return this.runs(T.COMMA, () => this.type())[0] ?? UNKNOWN;
    if (kind === T.OPEN_BRACKET) this.at = tokens.partner(this.at);
    if (!STARTS_TYPE.has(kind) && kind !== T.ELLIPSIS) return UNKNOWN;
    this.at++;
    switch (kind) {
      case T.OPEN_BRACKET:
      case T.ELLIPSIS:
        return ['collection', UNKNOWN, this.type()];
      case KEYWORD.map:
        return ['collection', this.runs(T.COMMA, () => this.type())[0] ?? UNKNOWN, this.type()];
      case KEYWORD.chan: {
        this.eat(T.ARROW);
        // Ranging over a channel yields its items where a map yields its keys.
        const item: Expr = ['local', this.out.declare('', this.type())];
        return ['collection', item, item];
      }
      case KEYWORD.func: {
        const line = tokens.line(this.at);
        return this.out.function(line, line, (shape) => this.signature(shape));
      }
      case KEYWORD.struct:
      case KEYWORD.interface:
        return this.#fields(kind === KEYWORD.interface);
      default:
        return this.type();
    }
  }

  #named(): Expr {
    let name = this.out.reference(this.tokens.text(this.at++));
    if (this.peek() === T.DOT && this.peek(1) === T.NAME) {
      name = this.out.member(name, this.tokens.text(this.at + 1));
      this.at += 2;
    }
    const args = this.peek() === T.OPEN_BRACKET ? this.runs(T.COMMA, () => this.type()) : [];
    return ['of', name, ...args];
  }

  #fields(isInterface: boolean): Expr {
    if (this.peek() !== T.OPEN_BRACE) return UNKNOWN;
    const { tokens } = this;
    const fields: Entries = [];
    const embedded: Expr[] = [];
    this.runs(T.SEMICOLON, (stop) => {
      const end = tokens.kind(stop - 1) === T.STRING ? stop - 1 : stop;
      if (isInterface && this.peek(1) === T.OPEN_PAREN) return;
      const names: string[] = [];
      while (!isInterface && (this.peek(1) === T.COMMA || this.#isNamed(end))) {
        names.push(tokens.text(this.at++));
        if (!this.eat(T.COMMA)) break;
      }
      const type = this.type();
      for (const name of names) fields.push([name, type]);
      if (names.length > 0 || this.at < end || !hasForm(type, 'of')) return;
      embedded.push(type);
      const named = type[1];
      if (hasForm(named, 'name')) fields.push([named[1], type]);
      else if (hasForm(named, 'member')) fields.push([named[2], type]);
    });
    return ['object', fields, embedded];
  }

  /** Whether the run from the cursor is a name and a type, and not a type alone like `List[T]`. */
  #isNamed(end: number): boolean {
    if (this.peek() !== T.NAME || this.at + 1 >= end || this.peek(1) === T.DOT) return false;
    return this.peek(1) !== T.OPEN_BRACKET || this.tokens.partner(this.at + 1) + 1 < end;
  }

  /** Names and types of a parenthesised list. In `a, b int`, both have the type. */
  protected parameters(): Entries {
    if (this.peek() !== T.OPEN_PAREN) return [];
    const open = this.at;
    const named = this.runs(T.COMMA, (end) => this.#isNamed(end)).includes(true);
    this.at = open;
    const entries = this.runs(T.COMMA, (end): Entries[0] => {
      const name = named ? this.tokens.text(this.at++) : '';
      return [name, this.at < end ? this.type() : UNKNOWN];
    });
    let following: Expr = UNKNOWN;
    for (const entry of entries.toReversed()) following = entry[1] ||= following;
    return entries;
  }

  signature(shape: FunctionShape): void {
    const parameters = this.parameters();
    const listed = this.peek() === T.OPEN_PAREN;
    const single = (): Entries => (STARTS_TYPE.has(this.peek()) ? [['', this.type()]] : []);
    const results = listed ? this.parameters() : single();
    for (const [name, type] of parameters) this.out.parameter(name, type);
    for (const [name, type] of results) if (name) this.out.declare(name, type);
    shape.results = results.map(([, type]) => type);
  }

  /** Declares the type parameters in the brackets at `open`, and returns their locals. */
  typeParameters(open: number | undefined): number[] | undefined {
    if (open === undefined) return undefined;
    this.at = open;
    const locals = this.runs(T.COMMA, () => this.out.declare(this.tokens.text(this.at), UNKNOWN));
    this.at = open;
    const constraints = this.runs(T.COMMA, (end) => {
      if (this.tokens.text(++this.at) === '~') this.at++;
      return this.at < end ? this.type() : UNKNOWN;
    });
    for (const [index, local] of locals.entries()) {
      this.out.setLocal(local, ['generic', constraints[index] ?? UNKNOWN]);
    }
    return locals;
  }
}
