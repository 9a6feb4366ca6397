import {
  type Annotation,
  agreeOn,
  type Entries,
  type Expr,
  hasForm,
  NOTHING,
  textExpr,
  UNKNOWN,
} from '../model/detail.ts';
import type { DetailBuilder } from '../model/detail-builder.ts';
import { child, type Node, namedChildren, type SyntaxTree } from '../model/syntax-tree.ts';
import { readType } from './type-text.ts';

export interface Parameter {
  name: string;
  type: Expr;
  /** `receiver` is the first parameter of an extension method. */
  role?: 'optional' | 'rest' | 'receiver';
}

function isString(expr: Expr): expr is ['of', ['name', string], Expr] {
  return hasForm(expr, 'of') && (hasForm(expr[2], 'text') || hasForm(expr[2], 'concat'));
}

/** What reading bodies has in common, in languages that write their types down and look names up through classes. */
export abstract class BodyReader {
  /** The locals that hold `this`, innermost first. */
  protected selves: number[] = [];
  /** The stated result of the function being read. */
  protected result: Expr = UNKNOWN;
  /** The members of the class being read, if it is no symbol. A method's name ends in `()`. */
  #unlisted: Entries | undefined;

  constructor(
    protected readonly tree: SyntaxTree,
    protected readonly out: DetailBuilder,
    /** Where a declaration starts → its symbols. */
    private readonly ordinals: Map<number | undefined, number[]>,
  ) {}

  /** `expected` is the type that is wanted where the node stands. */
  protected abstract read(node: Node, expected: Expr): Expr;
  protected abstract parametersOf(node: Node): Parameter[];
  protected abstract annotationsOf(node: Node): Annotation[];
  /** Each with the node of its first bound. */
  protected abstract typeParametersOf(node: Node): [name: string, bound: Node | undefined][];

  expression(node: Node | undefined, expected: Expr = UNKNOWN): Expr {
    if (!node) return UNKNOWN;
    this.out.descend();
    const value = this.out.saw(node.end, this.#read(node, expected));
    if (expected !== UNKNOWN) this.out.expect(value, expected);
    return this.out.ascend(value);
  }

  /** Reads what the grammars have in common. */
  #read(node: Node, expected: Expr): Expr {
    switch (node.type) {
      case 'this':
        return this.self();
      case 'super':
      case 'base':
        return ['super', this.self()];
      case 'null_literal':
        return NOTHING;
      case 'ternary_expression':
      case 'conditional_expression':
        this.part(node, 'condition');
        return agreeOn(['consequence', 'alternative'].map((arm) => this.part(node, arm, expected)));
      default:
        return this.read(node, expected);
    }
  }

  protected part(node: Node, field: string, expected?: Expr): Expr {
    return this.expression(child(node, field), expected);
  }

  protected all(node: Node | undefined): Expr {
    for (const part of node?.children ?? []) if (part.named) this.expression(part);
    return UNKNOWN;
  }

  protected block(node: Node): Expr {
    return this.out.scope(() => this.all(node));
  }

  protected textOf(node: Node | undefined, field: string): string {
    return this.tree.text(child(node, field));
  }

  protected name(name: string): Expr {
    return this.out.reference(name, this.selves);
  }

  protected self(): Expr {
    return this.selves[0] === undefined ? UNKNOWN : ['local', this.selves[0]];
  }

  /** Types have names of their own, so a local one is declared with a `<` before it. */
  protected type(node: Node | undefined): Expr {
    const text = this.tree.text(node);
    if (/^(var|dynamic|)$/.test(text)) return UNKNOWN;
    return readType(text, (name) => {
      const local = this.out.local(`<${name}`);
      return local === undefined ? this.out.mention(name, this.selves) : ['local', local];
    });
  }

  protected literal(type: string): Expr {
    return ['of', ['name', type]];
  }

  /** A string's type, with its text beside it for the flows. */
  protected string(type: string, written: Node): Expr {
    return ['of', ['name', type], textExpr(this.tree.text(written).replace(/^[@$]*"+|"+$/g, ''))];
  }

  /** With a string on either side, a sum is a string. */
  protected sum(sides: Expr[]): Expr {
    const string = sides.find(isString);
    return string ? ['of', string[1], ['concat', ...sides]] : UNKNOWN;
  }

  /** What a variable or field is, by its stated type and its first value. */
  protected typed(type: Expr, initial: Expr = UNKNOWN): Expr {
    const keepsText =
      isString(initial) &&
      hasForm(type, 'of') &&
      hasForm(type[1], 'name') &&
      type[1][1] === initial[1][1];
    return type === UNKNOWN || keepsText ? initial : type;
  }

  protected variable(name: string, type: Expr, initial?: Expr): Expr {
    return ['local', this.out.declare(name, this.typed(type, initial))];
  }

  protected returns(node: Node | undefined): Expr {
    this.out.returned.push(this.expression(node, this.result));
    return UNKNOWN;
  }

  protected call(callee: Expr, args: Expr[], at: Node, types?: Node): Expr {
    this.out.saw((at.children[0] ?? at).end, callee);
    const call = this.out.call(callee, args, this.tree.line(at.start));
    const site = this.out.detail.sites[call[1]];
    if (site && types) site.types = namedChildren(types).map((type) => this.type(type));
    return call;
  }

  protected construct(type: Expr, args: Expr[], at: Node): Expr {
    this.out.call(type, args, this.tree.line(at.start), 'new');
    return type;
  }

  /** Reads a member of a type. `read` gives its value. */
  protected member(node: Node, name: string, read: (ordinal: number | undefined) => Expr): Expr {
    const { shapes } = this.out.detail;
    const all = this.ordinals.get(node.start) ?? [];
    const ordinal = all.length > 1 ? all.find((one) => shapes[one]?.name === name) : all[0];
    const shape = shapes[ordinal ?? -1];
    return this.out.inSymbol(ordinal ?? this.out.symbol, () => {
      const value = read(ordinal);
      const annotations = shape ? this.annotationsOf(node) : [];
      if (shape && annotations.length > 0) shape.annotations = annotations;
      if (shape) shape.value = value;
      else this.#unlisted?.push([name, value]);
      return value;
    });
  }

  protected typeDeclaration(node: Node, bases: Node[], readMembers: () => void): Expr {
    const name = this.textOf(node, 'name');
    const own = this.ordinals.has(node.start) ? undefined : this.out.declare(`<${name}`, UNKNOWN);
    this.member(node, name, (ordinal) =>
      this.out.scope(() => {
        const typeParameters = this.#declareTypeParameters(node);
        const types = bases.map((base) => this.type(base));
        const shape = this.out.detail.shapes[ordinal ?? -1];
        if (!shape || ordinal === undefined) {
          this.out.setLocal(own ?? -1, this.unlistedType(types, readMembers));
          return UNKNOWN;
        }
        shape.typeParameters = typeParameters;
        if (this.hasModifier(node, /\bpartial\b/)) shape.partial = true;
        // The value is needed even if a member is too deep to read.
        shape.value = ['object', [], types];
        this.#inType(['of', ['symbol', ordinal]], undefined, readMembers);
        return shape.value;
      }),
    );
    return UNKNOWN;
  }

  /** An anonymous or local class. Its calls count as those of the member that it is in. */
  protected unlistedType(bases: Expr[], readMembers: () => void): Expr {
    const members: Entries = [];
    return this.#inType(['object', members, bases], members, readMembers);
  }

  #inType(self: Expr, members: Entries | undefined, read: () => void): Expr {
    const outer = [this.selves, this.#unlisted] as const;
    return this.out.scope(() => {
      const local = this.out.declare('this', self);
      [this.selves, this.#unlisted] = [[local, ...this.selves], members];
      try {
        read();
      } finally {
        [this.selves, this.#unlisted] = outer;
      }
      return ['local', local];
    });
  }

  protected hasModifier(node: Node, word: RegExp): boolean {
    return node.children.some(
      (part) => part.type.startsWith('modifier') && word.test(this.tree.text(part)),
    );
  }

  #declareTypeParameters(node: Node): number[] | undefined {
    const written = this.typeParametersOf(node);
    const locals = written.map(([name]) => this.out.declare(`<${name}`, UNKNOWN));
    for (const [at, local] of locals.entries()) {
      this.out.setLocal(local, ['generic', this.type(written[at]?.[1])]);
    }
    return locals.length > 0 ? locals : undefined;
  }

  protected method(node: Node, result: Node | undefined, body: (Node | undefined)[]): Expr {
    const name = `${this.textOf(node, 'name')}()`;
    this.member(node, name, () => this.function(node, result, body));
    return UNKNOWN;
  }

  /** Without a stated result, it has that of its body. */
  protected function(node: Node, result: Node | undefined, body: (Node | undefined)[]): Expr {
    const { tree, out } = this;
    const outer = this.result;
    const value = out.function(tree.line(node.start), tree.line(node.end - 1), (shape) => {
      shape.typeParameters = this.#declareTypeParameters(node);
      this.result = this.type(result);
      const parameters = this.parametersOf(node);
      for (const { name, type, role } of parameters) {
        if (role === 'receiver') shape.extends = this.variable(name, type);
        else out.parameter(name, type);
      }
      const least = parameters.filter(({ role }) => !role).length;
      if (least < shape.parameters.length) shape.least = least;
      if (parameters.at(-1)?.role === 'rest') shape.variadic = true;
      if (this.hasModifier(node, /\b(static|private)\b/)) shape.fixed = true;
      else if (this.hasModifier(node, /\bpublic\b/)) shape.isPublic = true;
      if (!body.some(Boolean)) shape.bodiless = true;
      const annotations = node.type === 'lambda_expression' ? this.annotationsOf(node) : [];
      if (annotations.length > 0) shape.annotations = annotations;
      const last = body.map((part) => this.expression(part, this.result)).at(-1) ?? UNKNOWN;
      const given = out.returned.length > 0 ? agreeOn(out.returned) : last;
      shape.results = [result ? this.result : given];
    });
    this.result = outer;
    return value;
  }
}
