import { type Entries, type Expr, hasForm, NOTHING, textExpr, UNKNOWN } from '../model/detail.ts';
import * as T from './scanner.ts';
import { TypeReader } from './types.ts';

const { KEYWORD } = T;

/** Built-in functions and conversions. They are no calls that anyone would follow. */
const BUILT_IN = new Set(
  `append cap clear close complex copy delete imag len make max min new real recover any bool byte
   error float32 float64 int int8 int16 int32 int64 rune string uint uint8 uint16 uint32 uint64
   uintptr complex64 complex128`.split(/\s+/),
);

export abstract class ExpressionReader extends TypeReader {
  /** False in the head of `if`, `for` and `switch`, where a brace starts the body. */
  protected literalsAllowed = true;
  /** What the latest `x.(type)` asked about. */
  protected switchedOn: Expr | undefined;
  /** Built-in names that this file declares anew. */
  readonly redeclared = new Set<string>();

  protected abstract block(): void;

  expressions(): Expr[] {
    const list = [this.expression()];
    while (this.eat(T.COMMA)) list.push(this.expression());
    return list;
  }

  expression(): Expr {
    this.out.descend();
    let value = this.#unary();
    let parts: Expr[] | undefined;
    while (isOperator(this.peek())) {
      const adds = this.tokens.text(this.at++) === '+';
      const right = this.#unary();
      if (adds) {
        parts ??= [value];
        parts.push(right);
      } else {
        value = value === UNKNOWN ? ['varying', right] : value;
      }
    }
    return this.out.ascend(parts ? ['concat', ...parts.slice(0, 12)] : value);
  }

  #unary(): Expr {
    let receives = false;
    while (isOperator(this.peek()) || (this.peek() === T.ARROW && this.peek(1) !== KEYWORD.chan)) {
      receives ||= this.peek() === T.ARROW;
      this.at++;
    }
    const value = this.#suffixes(this.#operand());
    return receives ? ['item', value] : value;
  }

  /** Reads each expression between commas in the brackets at the cursor. */
  #inside<Result>(read: (end: number) => Result): Result[] {
    const allowed = this.literalsAllowed;
    this.literalsAllowed = true;
    const results = this.runs(T.COMMA, read);
    this.literalsAllowed = allowed;
    return results;
  }

  #arguments(): Expr[] {
    return this.#inside(() => this.expression());
  }

  #operand(): Expr {
    const { tokens, out } = this;
    switch (this.peek()) {
      case T.NAME:
        return out.saw(tokens.end(this.at), this.#name(tokens.text(this.at++)));
      case T.STRING:
        return textExpr(tokens.text(this.at++).slice(1, -1));
      case T.NUMBER:
        this.at++;
        return UNKNOWN;
      case T.OPEN_PAREN:
        return this.#arguments()[0] ?? UNKNOWN;
      case KEYWORD.func: {
        const line = tokens.line(this.at++);
        return out.function(line, line, (shape) => {
          this.signature(shape);
          if (this.peek() !== T.OPEN_BRACE) return;
          shape.end = tokens.line(tokens.partner(this.at));
          this.block();
        });
      }
      default: {
        const type = this.type();
        if (type !== UNKNOWN && this.peek() === T.OPEN_BRACE) return this.#literal(type);
        if (this.peek() === T.OPEN_PAREN) this.#arguments();
        return type;
      }
    }
  }

  #name(name: string): Expr {
    if (this.out.local(name) === undefined) {
      if (name === 'nil') return NOTHING;
      if (name === 'true' || name === 'false' || name === '_') return UNKNOWN;
      if (this.peek() === T.OPEN_PAREN && BUILT_IN.has(name) && !this.redeclared.has(name)) {
        const [first = UNKNOWN] = this.#arguments();
        if (name === 'make' || name === 'new') return ['of', first];
        return name === 'append' ? ['varying', first] : UNKNOWN;
      }
    }
    return this.out.reference(name);
  }

  #suffixes(operand: Expr): Expr {
    const { tokens, out } = this;
    let value = operand;
    for (let count = 0; ; count++) {
      // A chain of thousands of links is generated code, and too deep to store.
      if (count % 200 === 199) value = UNKNOWN;
      const kind = this.peek();
      if (kind === T.DOT && this.peek(1) === T.NAME) {
        value = out.saw(tokens.end(this.at + 1), out.member(value, tokens.text(this.at + 1)));
        this.at += 2;
      } else if (kind === T.DOT && this.peek(1) === T.OPEN_PAREN) {
        this.at++;
        if (this.peek(1) === KEYWORD.type) this.switchedOn = value;
        value = this.type();
      } else if (kind === T.OPEN_PAREN) {
        const line = tokens.line(this.at);
        value = out.call(value, this.#arguments(), line);
      } else if (kind === T.OPEN_BRACKET) {
        value = this.#index(value);
      } else if (kind === T.OPEN_BRACE && this.literalsAllowed && namesType(value)) {
        value = this.#literal(hasForm(value, 'of') ? value : ['of', value]);
      } else {
        return value;
      }
    }
  }

  /** An index, a slice, or the type arguments of a generic function or type. */
  #index(value: Expr): Expr {
    let slices = false;
    const args = this.#inside((end) => {
      const first = this.expression();
      while (this.at < end && this.eat(T.COLON)) {
        slices = true;
        this.expression();
      }
      return first;
    });
    if (slices) return ['varying', value];
    const instantiates = args.length > 1 || (this.peek() === T.OPEN_BRACE && this.literalsAllowed);
    return instantiates ? ['of', value, ...args.map((arg): Expr => ['of', arg])] : ['item', value];
  }

  #literal(type: Expr): Expr {
    const { tokens, out } = this;
    const line = tokens.line(this.at);
    const keysAreValues = hasForm(type, 'collection');
    let held: Expr | undefined;
    const element = (): Expr => {
      if (this.peek() !== T.OPEN_BRACE) return this.expression();
      held ??= ['local', out.declare('', ['item', type])];
      return this.#literal(held);
    };
    out.descend();
    const entries: Entries = this.#inside(() => {
      if (!keysAreValues && this.peek() === T.NAME && this.peek(1) === T.COLON) {
        this.at += 2;
        return [tokens.text(this.at - 2), element()];
      }
      const first = element();
      if (!this.eat(T.COLON)) return ['', first];
      return [hasForm(first, 'text') ? first[1] : '', element()];
    });
    const known = entries.filter(([, value]) => value !== UNKNOWN);
    return out.ascend(out.literal(type, known, line));
  }
}

function isOperator(kind: number): boolean {
  return kind === T.OPERATOR || kind === T.STAR || kind === T.AMPERSAND;
}

function namesType(expr: Expr): boolean {
  return Array.isArray(expr) && ['name', 'local', 'member', 'of'].includes(expr[0]);
}
