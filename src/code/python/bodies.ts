import { remember } from '../../platform/collections.ts';
import {
  ADDED_TO,
  agreeOn,
  type Detail,
  type Entries,
  type Expr,
  hasForm,
  NOTHING,
  UNKNOWN,
} from '../model/detail.ts';
import { DetailBuilder } from '../model/detail-builder.ts';
import {
  child,
  childOfType,
  childrenOfType,
  type Node,
  namedChildren,
  type SyntaxTree,
} from '../model/syntax-tree.ts';
import { boundNames, findDeclarations, importedBy, isImport, localName } from './declarations.ts';
import { ExpressionReader } from './expressions.ts';

export function readBodies(tree: SyntaxTree, ends?: ReadonlySet<number>): Detail {
  const declared = findDeclarations(tree);
  const out = new DetailBuilder(
    declared.map(({ symbol }) => symbol),
    ends,
  );
  const reader = new BodyReader(
    tree,
    out,
    new Map(declared.map(({ node }, ordinal) => [node, ordinal])),
  );
  for (const statement of namedChildren(tree.root)) out.topLevel(() => reader.read(statement));
  return { ...out.finish(), syntaxError: tree.problem };
}

const COMPREHENSIONS = /_comprehension$|^generator_expression$/;

/** The class being read. `depth` is the function around it, so its methods can be told. */
interface Owner {
  value: Expr;
  fields: Map<string, Expr[]>;
  stated: Entries;
  depth: number;
}

class BodyReader extends ExpressionReader {
  #owner: Owner | undefined;

  constructor(
    tree: SyntaxTree,
    out: DetailBuilder,
    private readonly ordinals: Map<Node, number>,
  ) {
    super(tree, out);
  }

  read(statement: Node): void {
    this.#owner = undefined;
    this.expression(statement);
  }

  protected self(): Expr {
    return ['of', this.#owner?.value ?? UNKNOWN];
  }

  protected statement(node: Node): Expr {
    const parts = namedChildren(node);
    const part = (field: string) => this.expression(child(node, field));
    if (isImport(node)) {
      this.#import(node);
    } else if (/^(function|class|decorated)_definition$/.test(node.type)) {
      this.#definition(node);
    } else if (node.type === 'lambda') {
      return this.#function(node, []);
    } else if (node.type === 'assignment') {
      return this.#assignment(node);
    } else if (node.type === 'named_expression') {
      this.#bind(child(node, 'name'), part('value'));
    } else if (node.type === 'augmented_assignment') {
      const [left, added] = [child(node, 'left'), part('right')];
      // Routes are added to a table in this way.
      if (this.out.within < 0 && left?.type === 'identifier' && typeof added !== 'number') {
        const list: Expr = ['name', this.tree.text(left)];
        const entries: Entries = [
          [ADDED_TO, list],
          ['', added],
        ];
        this.out.literal(UNKNOWN, entries, this.tree.line(node.start));
      }
      this.#bind(left, UNKNOWN);
    } else if (node.type === 'as_pattern') {
      const value = this.expression(parts[0]);
      // `with` gives what `__enter__` returns. A library's context manager is taken for itself.
      const entered: Expr =
        node.field === 'value'
          ? ['as', ['result', ['member', value, '__enter__']], value]
          : ['of', value];
      this.#bind(namedChildren(child(node, 'alias'))[0], entered);
    } else if (node.type === 'for_statement' || node.type === 'for_in_clause') {
      this.#bind(child(node, 'left'), ['each', part('right')]);
      part('body');
      part('alternative');
    } else if (COMPREHENSIONS.test(node.type)) {
      this.out.scope(() => {
        const targets = childrenOfType(node, 'for_in_clause').map((loop) => child(loop, 'left'));
        for (const name of targets.flatMap(boundNames))
          this.out.declare(this.tree.text(name), UNKNOWN);
        for (const inner of parts) this.expression(inner);
      });
    } else if (node.type === 'return_statement') {
      this.out.returned.push(parts[0] ? this.expression(parts[0]) : NOTHING);
    } else {
      if (node.type === 'yield') this.out.returned.push(UNKNOWN);
      for (const inner of parts) this.expression(inner);
    }
    return UNKNOWN;
  }

  #import(node: Node): void {
    for (const imported of importedBy(this.tree, node)) {
      const { module, member, alias } = imported;
      const name = localName(imported);
      const value: Expr = member
        ? ['member', ['module', module], member]
        : ['module', alias ? module : name];
      if (member === '*') this.out.detail.opened.push(module);
      else if (this.out.within < 0) this.out.detail.bindings.push([name, value]);
      else this.out.give(name, value);
    }
  }

  #assignment(node: Node): Expr {
    const { out } = this;
    const left = child(node, 'left');
    const annotation = child(node, 'type');
    const [first] = boundNames(left);
    return out.inSymbol((first && this.ordinals.get(first)) ?? out.symbol, () => {
      const written = child(node, 'right') ? this.expression(child(node, 'right')) : NOTHING;
      const isAlias = /^((t|typing)\.)?Annotated\[/.test(
        this.tree.text(child(node, 'right')).slice(0, 20),
      );
      const type = this.type(isAlias ? child(node, 'right') : annotation);
      const stated =
        annotation !== undefined && !/TypeAlias$|Final$/.test(this.tree.text(annotation));
      const value: Expr = stated ? ['as', type, written] : written;
      this.#bind(left, isAlias ? type : value, stated);
      return written;
    });
  }

  #bind(target: Node | undefined, value: Expr, stated = false): void {
    const { tree, out } = this;
    if (target?.type === 'identifier') {
      const shape = out.detail.shapes[this.ordinals.get(target) ?? -1];
      const local = out.local(tree.text(target));
      if (shape) {
        shape.value = value;
      } else if (stated && local !== undefined) {
        out.fix(local, value);
      } else if (local !== undefined) {
        out.give(tree.text(target), value);
      } else if (out.within < 0) {
        out.detail.bindings.push([tree.text(target), value]);
      }
    } else if (target?.type === 'attribute' && tree.text(child(target, 'object')) === 'self') {
      const name = tree.text(child(target, 'attribute'));
      if (stated) this.#owner?.stated.push([name, value]);
      else if (this.#owner) remember(this.#owner.fields, name, () => []).push(value);
    } else if (boundNames(target).length > 0) {
      const parts = namedChildren(target);
      const splat = parts.some(({ type }) => type.includes('splat'));
      for (const [index, part] of parts.entries()) {
        this.#bind(part, splat ? UNKNOWN : ['member', value, `${index}`]);
      }
    } else {
      this.expression(target);
    }
  }

  #definition(span: Node): void {
    const { tree, out } = this;
    const node = child(span, 'definition') ?? span;
    const ordinal = this.ordinals.get(node);
    const shape = out.detail.shapes[ordinal ?? -1];
    const decoratorNodes = childrenOfType(span, 'decorator').map((d) => namedChildren(d)[0]);
    const names = decoratorNodes.map(tree.text);
    out.inSymbol(ordinal ?? out.symbol, () => {
      const decorators = decoratorNodes.map((decorator) => {
        const value = this.expression(decorator);
        return hasForm(value, 'call')
          ? value
          : out.call(value, [], tree.line(decorator?.start ?? 0));
      });
      const self: Expr = ordinal === undefined ? UNKNOWN : ['symbol', ordinal];
      const value =
        node.type === 'class_definition' ? this.#class(node, self) : this.#function(node, names);
      for (const [, index] of decorators) {
        const site = out.detail.sites[index];
        if (site && hasForm(value, 'fn')) site.decorates = value[1];
      }
      if (!shape) {
        const [outermost] = decorators;
        const local: Expr = node.type === 'class_definition' ? UNKNOWN : value;
        out.give(tree.text(child(node, 'name')), outermost ? ['as', outermost, local] : local);
        return;
      }
      shape.value = value;
      if (decorators.length > 0) shape.decorators = decorators;
      if (names.some((name) => /property$|\.(setter|deleter)$/.test(name))) shape.getter = true;
    });
  }

  #class(node: Node, self: Expr): Expr {
    const outer = this.#owner;
    const owner: Owner = { value: self, fields: new Map(), stated: [], depth: this.out.within };
    const bases = namedChildren(child(node, 'superclasses')).filter(
      ({ type }) => type !== 'keyword_argument',
    );
    const types = bases.map(
      (base): Expr => (base.type === 'call' ? ['of', this.expression(base)] : this.type(base)),
    );
    this.#owner = owner;
    // The names of a class body are not visible in its methods, nor outside it.
    const isLocal = this.out.within >= 0;
    for (const part of namedChildren(child(node, 'body'))) {
      this.out.scope(() => {
        const defined = child(child(part, 'definition') ?? part, 'name');
        if (isLocal && defined) this.out.declare(this.tree.text(defined), UNKNOWN);
        this.expression(part);
      });
    }
    this.#owner = outer;
    const inferred = [...owner.fields].map(([name, values]): Entries[0] => [name, agreeOn(values)]);
    return ['object', [...owner.stated, ...inferred], types];
  }

  #function(node: Node, decorators: string[]): Expr {
    const { tree, out } = this;
    const isMethod =
      this.#owner?.depth === out.within &&
      node.type !== 'lambda' &&
      !decorators.includes('staticmethod');
    const onClass =
      decorators.includes('classmethod') || tree.text(child(node, 'name')) === '__new__';
    const parameters = namedChildren(child(node, 'parameters')).filter(
      ({ type }) => !type.endsWith('separator'),
    );
    return out.function(tree.line(node.start), tree.line(node.end - 1), (shape) => {
      const stated = child(node, 'return_type') && this.type(child(node, 'return_type'));
      const types = parameters.map((parameter) => {
        this.expression(child(parameter, 'value'));
        return this.type(child(parameter, 'type'));
      });
      const own = new Set<string>();
      for (const [index, parameter] of parameters.entries()) {
        const written = parameter.type.endsWith('parameter')
          ? namedChildren(parameter)[0]
          : parameter;
        const name = tree.text(boundNames(written)[0]);
        const type = written?.type === 'identifier' ? (types[index] ?? UNKNOWN) : UNKNOWN;
        const isReceiver = isMethod && index === 0;
        const local = isReceiver
          ? out.declare(name, onClass ? (this.#owner?.value ?? UNKNOWN) : this.self())
          : out.parameter(name, type);
        if (isReceiver || type !== UNKNOWN) out.fix(local);
        else out.give(name, out.valueOfLocal(local));
        own.add(name);
      }
      const body = child(node, 'body');
      for (const name of body ? this.#assignedIn(body) : []) {
        if (!own.has(name)) out.declare(name, UNKNOWN);
      }
      const last = this.expression(body);
      const result = stated ?? (node.type === 'lambda' ? last : agreeOn(out.returned));
      shape.results = [childOfType(node, 'async') ? ['promise', result] : result];
    });
  }

  /** A name that a function assigns anywhere is local in all of it. */
  #assignedIn(body: Node): string[] {
    const { tree } = this;
    const names = new Set<string>();
    const outside = new Set<string>();
    const add = (target: Node | undefined) => {
      for (const name of boundNames(target)) names.add(tree.text(name));
    };
    const visit = (node: Node): void => {
      // Names, keywords and signs are most of a tree, and bind nothing.
      if (node.children.length === 0) return;
      if (/^(global|nonlocal)_statement$/.test(node.type)) {
        for (const name of namedChildren(node)) outside.add(tree.text(name));
      }
      if (isImport(node)) {
        for (const imported of importedBy(tree, node)) names.add(localName(imported));
      }
      if (/assignment$|^for_statement$/.test(node.type)) add(child(node, 'left'));
      if (node.type === 'as_pattern_target') add(namedChildren(node)[0]);
      if (/^(function_definition|class_definition|named_expression)$/.test(node.type)) {
        add(child(node, 'name'));
      }
      if (!/^(function_definition|class_definition|lambda)$/.test(node.type)) {
        node.children.forEach(visit);
      }
    };
    visit(body);
    return [...names].filter((name) => !outside.has(name));
  }
}
