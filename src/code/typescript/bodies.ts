import { remember } from '../../platform/collections.ts';
import {
  type Annotation,
  agreeOn,
  type Detail,
  type Entries,
  type Expr,
  hasForm,
  NOTHING,
  siteOf,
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
import {
  boundNames,
  DeclarationReader,
  FUNCTIONS,
  keyOf,
  type ScriptDeclaration,
} from './declarations.ts';
import { ExpressionReader } from './expressions.ts';
import { readModuleStatement } from './modules.ts';

export function readBodies(tree: SyntaxTree, ends?: ReadonlySet<number>): Detail {
  const { declared } = new DeclarationReader(tree);
  const out = new DetailBuilder(
    declared.map(({ symbol }) => symbol),
    ends,
  );
  const reader = new BodyReader(tree, out, declared);
  for (const statement of namedChildren(tree.root)) out.topLevel(() => reader.topLevel(statement));
  return { ...out.finish(), syntaxError: tree.problem };
}

const SCOPES = /^(statement_block|switch_body|for_statement|class_static_block)$/;
const DECLARES_NAME =
  /^((generator_)?function|(abstract_)?class|enum|interface|type_alias)_declaration$/;

class BodyReader extends ExpressionReader {
  readonly #ordinals = new Map<Node, number[]>();
  /** Values given to `this.x` in the class being read. */
  #fields = new Map<string, Expr[]>();
  /** The function that is a method of that class or object, where `this` keeps its meaning. */
  #method: Node | undefined;
  /** Of the function that was entered last. */
  #name = '';
  /** Decorators that wait for the declaration after them. */
  #annotations: Annotation[] = [];

  constructor(
    tree: SyntaxTree,
    out: DetailBuilder,
    private readonly declared: ScriptDeclaration[],
  ) {
    super(tree, out);
    for (const [ordinal, { node }] of declared.entries()) {
      remember(this.#ordinals, node, () => []).push(ordinal);
    }
  }

  topLevel(statement: Node): void {
    const { out } = this;
    if (/^(import|export)_statement$/.test(statement.type)) {
      readModuleStatement(this.tree, statement, out.detail);
    }
    if (statement.type === 'import_statement') return;
    if (statement.type !== 'export_statement') {
      this.expression(statement);
      return;
    }
    for (const part of namedChildren(statement)) {
      if (/^(export_clause|namespace_export)$/.test(part.type) || part.field === 'source') continue;
      if (part.type === 'decorator') {
        this.#annotate(part);
        continue;
      }
      const value = this.expression(part);
      if (childOfType(statement, 'default')) out.detail.exports.push(['default', value]);
      else if (childOfType(statement, '=')) out.detail.exports.push(['=', value]);
      else for (const name of this.#namesOf(part)) out.detail.exports.push([name, ['name', name]]);
    }
  }

  protected member(node: Node, read: () => Expr): Expr {
    const ordinal = this.#ordinals.get(node)?.[0];
    if (ordinal === undefined || this.out.symbol === ordinal) return read();
    const shape = this.out.detail.shapes[ordinal];
    if (!shape) return read();
    const { receiver, kind } = shape;
    const isObjectMember =
      kind === 'method' && /^(pair|assignment_expression|method_definition)$/.test(node.type);
    const value = this.out.scope(() => {
      if (isObjectMember && this.#method !== node) {
        const owner: Expr = ['name', receiver];
        const onPrototype = this.tree.text(child(node, 'left')).includes('.prototype.');
        this.out.declare('this', onPrototype ? ['of', owner] : owner);
        this.#method = this.declared[ordinal]?.value;
      }
      return this.out.inSymbol(ordinal, read);
    });
    // Declarators and type declarations set their own value.
    if (value !== UNKNOWN) shape.value = value;
    if (childOfType(node, 'get')) shape.getter = true;
    return ['symbol', ordinal];
  }

  protected statement(node: Node): void {
    const { out } = this;
    const visitAll = () => {
      for (const part of namedChildren(node)) this.expression(part);
    };
    if (SCOPES.test(node.type)) {
      out.scope(() => {
        const parts = namedChildren(node);
        this.#hoist(node.type === 'switch_body' ? parts.flatMap(namedChildren) : parts);
        visitAll();
      });
    } else if (node.type === 'variable_declarator') {
      this.#declarator(node);
    } else if (node.type === 'for_in_statement' || node.type === 'catch_clause') {
      const over = this.expression(child(node, 'right'));
      const pattern = child(node, 'left') ?? child(node, 'parameter');
      out.scope(() => {
        for (const name of boundNames(pattern)) out.declare(this.tree.text(name), UNKNOWN);
        this.#bind(pattern, childOfType(node, 'of') ? ['each', over] : UNKNOWN);
        this.expression(child(node, 'body'));
      });
    } else if (node.type === 'expression_statement' && node.children[0]?.type === 'string') {
      const text = this.tree.text(node.children[0]).slice(1, -1);
      out.detail.directives = [...(out.detail.directives ?? []), [text, out.within, this.#name]];
    } else if (node.type === 'return_statement') {
      this.#return(namedChildren(node)[0]);
    } else if (node.type === 'interface_declaration' || node.type === 'type_alias_declaration') {
      this.#typeDeclaration(node);
    } else if (node.type === 'internal_module' || node.type === 'module') {
      this.expression(child(node, 'body'));
    } else if (node.type === 'type_annotation' || node.type === 'type_arguments') {
      this.type(node);
    } else {
      visitAll();
    }
  }

  /** The names that a statement declares in the block around it. */
  #namesOf(statement: Node): string[] {
    const inner =
      child(statement, 'declaration') ??
      (statement.type === 'ambient_declaration' && namedChildren(statement)[0]);
    if (inner) return this.#namesOf(inner);
    const declarators = childrenOfType(statement, 'variable_declarator');
    const patterns = declarators.flatMap((declarator) => boundNames(child(declarator, 'name')));
    const named =
      DECLARES_NAME.test(statement.type) ||
      /^(function_signature|internal_module)$/.test(statement.type);
    return [...patterns, ...(named ? [child(statement, 'name')] : [])].map(this.tree.text);
  }

  #hoist(statements: Node[]): void {
    for (const statement of statements) {
      if (statement.type === 'variable_declaration' && this.out.within >= 0) continue;
      for (const name of this.#namesOf(statement)) this.out.declare(name, UNKNOWN);
    }
  }

  /** A `var` belongs to its function, however deep the block. */
  #hoistVars(node: Node): void {
    if (node.type === 'variable_declaration') {
      for (const name of this.#namesOf(node)) this.out.declare(name, UNKNOWN);
    } else if (/(statement|_block|_clause|switch_\w+)$/.test(node.type)) {
      for (const part of node.children) this.#hoistVars(part);
    }
  }

  #declarator(node: Node): void {
    const pattern = child(node, 'name');
    const annotation = child(node, 'type');
    const type = this.type(annotation);
    const written = child(node, 'value') ? this.expression(child(node, 'value')) : NOTHING;
    this.out.expect(written, type);
    const value: Expr = annotation && !hasForm(written, 'fn') ? ['as', type, written] : written;
    const local = this.out.local(this.tree.text(pattern));
    this.#bind(pattern, value, this.#ordinals.get(node) ?? []);
    if (annotation && local !== undefined && !hasForm(written, 'fn')) this.out.fix(local);
  }

  /** Gives each name of a pattern its part of the value. */
  #bind(pattern: Node | undefined, value: Expr, symbols?: number[]): void {
    const { tree, out } = this;
    if (!pattern) return;
    if (pattern.type.includes('identifier')) {
      const name = tree.text(pattern);
      const ordinal = symbols?.find((index) => out.detail.shapes[index]?.name === name);
      const shape = out.detail.shapes[ordinal ?? -1];
      if (shape) shape.value = value;
      if (out.local(name) !== undefined) {
        out.give(name, ordinal === undefined ? value : ['symbol', ordinal]);
      } else if (symbols && !shape) {
        out.detail.bindings.push([name, value]);
      }
    } else if (pattern.type.endsWith('assignment_pattern')) {
      this.expression(child(pattern, 'right'));
      this.#bind(child(pattern, 'left'), value, symbols);
    } else {
      for (const [index, part] of namedChildren(pattern).entries()) {
        const key =
          pattern.type === 'array_pattern'
            ? `${index}`
            : keyOf(tree, child(part, 'key') ?? child(part, 'left') ?? part);
        const piece: Expr = pattern.type === 'rest_pattern' ? UNKNOWN : ['member', value, key];
        this.#bind(child(part, 'value') ?? part, piece, symbols);
      }
    }
  }

  protected assignment(node: Node): Expr {
    const { tree, out } = this;
    const left = child(node, 'left');
    const target = left?.type === 'member_expression' ? tree.text(left) : '';
    const written = this.expression(child(node, 'right'));
    const keeps =
      node.type === 'assignment_expression' ||
      node.children.some(({ type }) => /^(\?\?|\|\|)=$/.test(type));
    const value = keeps ? written : UNKNOWN;
    const exported = /^(?:module\.)?exports\.([\w$]+)$/.exec(target)?.[1];
    const field = /^this\.([\w$#]+)$/.exec(target)?.[1];
    const own: Expr = this.#ordinals.has(node) ? ['symbol', out.symbol] : value;
    if (target === 'module.exports') {
      out.detail.exports.push(['=', value]);
    } else if (exported) {
      out.detail.exports.push([exported, own]);
    } else if (field) {
      out.expect(value, ['member', out.reference('this'), field]);
      remember(this.#fields, field, () => []).push(value);
    } else if (/(identifier|pattern)$/.test(left?.type ?? '')) {
      this.#bind(left, value);
    } else {
      this.expression(left);
    }
    return value;
  }

  #return(node: Node | undefined): void {
    const value = node ? this.expression(node) : NOTHING;
    const declared = this.out.detail.functions[this.out.within]?.results[0];
    if (declared) this.out.expect(value, ['await', declared]);
    this.out.returned.push(value);
  }

  protected function(node: Node): Expr {
    const { tree, out } = this;
    const name = tree.text(child(node, 'name'));
    this.#name = name || '(inline)';
    const value = out.function(tree.line(node.start), tree.line(node.end - 1), (shape, index) => {
      const keepsThis =
        /^(arrow_function|function_type)$|signature$/.test(node.type) || this.#method === node;
      if (!keepsThis) out.declare('this', UNKNOWN);
      if (name && node.type === 'function_expression' && !this.#ordinals.has(node)) {
        out.declare(name, ['fn', index]);
      }
      shape.typeParameters = this.typeParameters(node);
      const single = child(node, 'parameter');
      for (const parameter of single ? [single] : namedChildren(child(node, 'parameters'))) {
        this.#parameter(parameter);
      }
      const stated = child(node, 'return_type');
      if (stated) shape.results = [this.type(stated)];
      const body = child(node, 'body');
      if (body?.type === 'statement_block') {
        this.#hoistVars(body);
        this.expression(body);
      } else if (body) {
        this.#return(body);
      }
      if (stated || childOfType(node, '*')) return;
      const inferred = agreeOn(out.returned);
      shape.results = [childOfType(node, 'async') ? ['promise', ['await', inferred]] : inferred];
    });
    if (node.type.endsWith('_declaration')) {
      out.give(name, this.#ordinals.has(node) ? ['symbol', out.symbol] : value);
    }
    return value;
  }

  #parameter(node: Node): void {
    const { tree, out } = this;
    const pattern = child(node, 'pattern') ?? child(node, 'left') ?? node;
    for (const part of node.children) if (part.type === 'decorator') this.expression(part);
    const annotation = child(node, 'type');
    const fallback = this.expression(child(node, 'value') ?? child(node, 'right'));
    const type: Expr = annotation ? this.type(annotation) : fallback && ['varying', fallback];
    if (pattern.type === 'this') {
      out.declare('this', type);
      return;
    }
    const simple = pattern.type === 'rest_pattern' ? namedChildren(pattern)[0] : pattern;
    const name = simple?.type === 'identifier' ? tree.text(simple) : '';
    const local = out.parameter(name, type);
    if (annotation) out.fix(local);
    else out.give(name, out.valueOfLocal(local));
    if (childOfType(node, 'accessibility_modifier') || childOfType(node, 'readonly')) {
      this.#fields.set(name, [type]);
    }
    if (name) return;
    for (const bound of boundNames(pattern)) out.declare(tree.text(bound), UNKNOWN);
    this.#bind(pattern, ['local', local]);
  }

  protected class(node: Node): Expr {
    const { tree, out } = this;
    const shape = out.detail.shapes[out.symbol];
    const isSymbol = this.declared[out.symbol]?.value === node;
    const self: Expr = isSymbol ? ['symbol', out.symbol] : UNKNOWN;
    const [outerFields, fields] = [this.#fields, new Map<string, Expr[]>()];
    this.#fields = fields;
    const value = out.scope((): Expr => {
      const typeParameters = this.typeParameters(node);
      if (isSymbol && shape) shape.typeParameters = typeParameters;
      const bases = this.#heritage(node);
      const entries: Entries = [];
      for (const part of node.children) if (part.type === 'decorator') this.#annotate(part);
      this.#giveAnnotations(isSymbol ? out.symbol : undefined);
      for (const part of namedChildren(child(node, 'body'))) {
        if (part.type === 'decorator') {
          this.#annotate(part);
          continue;
        }
        this.#giveAnnotations(this.#ordinals.get(part)?.[0]);
        out.scope(() => {
          out.declare('this', childOfType(part, 'static') ? self : ['of', self]);
          this.#method = FUNCTIONS.has(part.type) ? part : child(part, 'value');
          if (!part.type.endsWith('field_definition')) this.expression(part);
          else this.member(part, () => this.#field(part, entries));
        });
      }
      for (const [name, values] of fields) entries.push([name, agreeOn(values)]);
      return ['object', entries, bases];
    });
    this.#fields = outerFields;
    if (node.type !== 'class') out.give(tree.text(child(node, 'name')), self);
    return isSymbol ? value : UNKNOWN;
  }

  #annotate(decorator: Node): void {
    const value = this.expression(namedChildren(decorator)[0]);
    const { callee = value, args = [] } = siteOf(this.out.detail, value) ?? {};
    this.#annotations.push({ callee, args, line: this.tree.line(decorator.start) });
  }

  #giveAnnotations(ordinal: number | undefined): void {
    const shape = this.out.detail.shapes[ordinal ?? -1];
    if (shape && this.#annotations.length > 0) shape.annotations = this.#annotations;
    this.#annotations = [];
  }

  #field(node: Node, entries: Entries): Expr {
    for (const part of node.children) if (part.type === 'decorator') this.expression(part);
    const type = this.type(child(node, 'type'));
    const value = this.expression(child(node, 'value'));
    this.out.expect(value, type);
    if (hasForm(value, 'fn') || !child(node, 'type')) return value;
    entries.push([keyOf(this.tree, child(node, 'name')), type]);
    return ['as', type, value];
  }

  #heritage(node: Node): Expr[] {
    return namedChildren(childOfType(node, 'class_heritage')).flatMap((clause): Expr[] => {
      if (clause.type === 'implements_clause') return this.types(clause);
      const args = this.types(child(clause, 'type_arguments'));
      return [['of', this.expression(child(clause, 'value') ?? clause), ...args]];
    });
  }

  #typeDeclaration(node: Node): void {
    const { out } = this;
    const shape = this.#ordinals.has(node) ? out.detail.shapes[out.symbol] : undefined;
    const written = child(node, 'value');
    const value = out.scope(() => {
      const typeParameters = this.typeParameters(node);
      if (shape) shape.typeParameters = typeParameters;
      out.declare('this', shape ? ['of', ['symbol', out.symbol]] : UNKNOWN);
      const bases = this.types(childOfType(node, 'extends_type_clause'));
      return written ? this.type(written) : this.objectType(child(node, 'body'), bases);
    });
    if (shape && written && written.type !== 'object_type') shape.alias = true;
    if (shape) shape.value = value;
    out.give(this.tree.text(child(node, 'name')), shape ? ['symbol', out.symbol] : value);
  }
}
