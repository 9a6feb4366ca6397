import { type Annotation, type Entries, type Expr, itemsOf, UNKNOWN } from '../model/detail.ts';
import {
  child,
  childOfType,
  childrenOfType,
  type Node,
  namedChildren,
} from '../model/syntax-tree.ts';
import { BodyReader, type Parameter } from '../nominal/bodies.ts';

const LITERALS: Record<string, string> = {
  interpolated_string_expression: 'string',
  character_literal: 'char',
  integer_literal: 'int',
  real_literal: 'double',
  boolean_literal: 'bool',
  typeof_expression: 'Type',
};

const MOST_LISTED = 20;

/** The node after a declaration's `=`. */
function initialOf({ children }: Node): Node | undefined {
  const at = children.findIndex(({ type }) => type === '=');
  return at < 0 ? undefined : children[at + 1];
}

export class CSharpBodies extends BodyReader {
  protected typeParametersOf(node: Node): [string, Node | undefined][] {
    const clauses = childrenOfType(node, 'type_parameter_constraints_clause');
    return namedChildren(childOfType(node, 'type_parameter_list')).map((one) => {
      const name = this.textOf(one, 'name');
      const clause = clauses.find((other) => this.tree.text(namedChildren(other)[0]) === name);
      return [name, namedChildren(clause).flatMap((part) => child(part, 'type') ?? [])[0]];
    });
  }

  protected parametersOf(node: Node): Parameter[] {
    const list = child(node, 'parameters') ?? childOfType(node, 'parameter_list');
    if (list?.type === 'implicit_parameter') return [{ name: this.tree.text(list), type: UNKNOWN }];
    const read = (one: Node, role?: Parameter['role']): Parameter => ({
      name: this.textOf(one, 'name'),
      type: this.type(child(one, 'type')),
      role: this.hasModifier(one, /^this$/) ? 'receiver' : role,
    });
    return [
      ...namedChildren(list)
        .filter(({ type }) => type === 'parameter')
        .map((one) => read(one, initialOf(one) && 'optional')),
      // The grammar gives a `params` parameter no node of its own.
      ...(list && child(list, 'name') ? [read(list, 'rest')] : []),
    ];
  }

  protected annotationsOf(node: Node): Annotation[] {
    return childrenOfType(node, 'attribute_list')
      .flatMap((list) => childrenOfType(list, 'attribute'))
      .map((one) => {
        const given = namedChildren(childOfType(one, 'attribute_argument_list')).map(
          (argument): Entries[0] => {
            const parts = namedChildren(childOfType(argument, 'assignment_expression') ?? argument);
            return [
              parts.length > 1 ? this.tree.text(parts[0]) : '',
              this.expression(parts.at(-1)),
            ];
          },
        );
        return {
          callee: this.type(child(one, 'name')),
          args: given.filter(([key]) => !key).map(([, value]) => value),
          named: given.filter(([key]) => key),
          line: this.tree.line(one.start),
        };
      });
  }

  /** After an argument with a name, positions say nothing. */
  #arguments(node: Node): Expr[] {
    return namedChildren(childOfType(node, 'argument_list')).map((one) => {
      const value = this.#listed(one.children.at(-1));
      return child(one, 'name') ? UNKNOWN : value;
    });
  }

  /** A list that is written out without its type keeps its items, as the methods of a route are given. */
  #listed(node: Node | undefined): Expr {
    if (!/^(implicit_array_creation|element_binding)_expression$/.test(node?.type ?? ''))
      return this.expression(node);
    const items = namedChildren(childOfType(node, 'initializer_expression') ?? node).map((item) => {
      const [inner = item] = item.type === 'argument' ? namedChildren(item) : [];
      return this.expression(inner);
    });
    return ['literal', UNKNOWN, itemsOf(items.slice(0, MOST_LISTED))];
  }

  /** The name in `a.B<C>`, `a?.B` or `B`, with what it is a member of. */
  #access(node: Node | undefined): [owner: Node | undefined, name: Node | undefined] {
    if (node?.type === 'member_access_expression') return [node.children[0], child(node, 'name')];
    const binding = childOfType(node, 'member_binding_expression');
    if (binding) return [node?.children[0], child(binding, 'name')];
    return [undefined, /^(identifier|generic_name)$/.test(node?.type ?? '') ? node : undefined];
  }

  #accessed(node: Node | undefined): Expr {
    const [owner, name] = this.#access(node);
    if (!name) return this.expression(node);
    const text = this.tree.text(childOfType(name, 'identifier') ?? name);
    return owner ? this.out.member(this.expression(owner), text) : this.name(text);
  }

  protected read(node: Node, expected: Expr): Expr {
    switch (node.type) {
      case 'identifier':
      case 'member_access_expression':
        return this.#accessed(node);
      case 'string_literal':
      case 'verbatim_string_literal':
      case 'raw_string_literal':
        return this.string('string', node);
      case 'generic_name':
      case 'predefined_type':
      case 'qualified_name':
        return this.type(node);
      case 'conditional_access_expression':
      case 'element_access_expression': {
        if (this.#access(node)[1]) return this.#accessed(node);
        this.expression(node.children.at(-1));
        return ['item', this.expression(node.children[0])];
      }
      case 'invocation_expression': {
        const [, name] = this.#access(child(node, 'function'));
        if (this.tree.text(name) === 'nameof') return this.literal('string');
        const callee = this.#accessed(child(node, 'function'));
        const types = childOfType(name, 'type_argument_list');
        return this.call(callee, this.#arguments(node), name ?? node, types);
      }
      case 'object_creation_expression':
      case 'implicit_object_creation_expression': {
        const type = child(node, 'type') ? this.type(child(node, 'type')) : expected;
        this.construct(type, this.#arguments(node), node);
        for (const one of namedChildren(childOfType(node, 'initializer_expression'))) {
          const left = child(one, 'left');
          if (one.type !== 'assignment_expression' || left?.type !== 'identifier')
            this.expression(one);
          else this.expression(one.children.at(-1), ['member', type, this.tree.text(left)]);
        }
        return type;
      }
      case 'constructor_initializer':
        return this.construct(this.expression(node.children[1]), this.#arguments(node), node);
      case 'array_creation_expression':
      case 'default_expression':
        return this.all(node) || this.type(child(node, 'type'));
      case 'cast_expression':
      case 'as_expression': {
        const type = this.type(child(node, 'type') ?? child(node, 'right'));
        this.expression(child(node, 'value') ?? node.children[0], type);
        return type;
      }
      case 'await_expression':
        return ['await', this.expression(node.children.at(-1))];
      case 'parenthesized_expression':
      case 'arrow_expression_clause':
        return this.expression(node.children[1], expected);
      case 'postfix_unary_expression':
      case 'with_expression':
        return node.children.map((one) => this.expression(one, expected))[0] ?? UNKNOWN;
      case 'binary_expression':
      case 'assignment_expression': {
        const left = this.expression(node.children[0]);
        const keepsType = /^(\?\?|\?\?=|\+?=)$/.test(node.children[1]?.type ?? '');
        const right = this.expression(node.children[2], keepsType ? left : UNKNOWN);
        if (node.children[1]?.type === '+') return this.sum([left, right]);
        return keepsType ? left : UNKNOWN;
      }
      case 'lambda_expression':
      case 'anonymous_method_expression':
        return this.function(node, undefined, [node.children.at(-1)]);
      default:
        return Object.hasOwn(LITERALS, node.type)
          ? this.all(node) || this.literal(LITERALS[node.type] ?? '')
          : this.#statement(node);
    }
  }

  #statement(node: Node): Expr {
    const type = () => this.type(child(node, 'type'));
    switch (node.type) {
      case 'using_directive':
      case 'attribute_list':
      case 'file_scoped_namespace_declaration':
        return UNKNOWN;
      case 'namespace_declaration':
        return this.all(child(node, 'body'));
      case 'block': {
        // A local function can be called before it is declared.
        return this.out.scope(() => {
          for (const one of childrenOfType(node, 'local_function_statement')) {
            this.out.declare(this.textOf(one, 'name'), UNKNOWN);
          }
          return this.all(node);
        });
      }
      case 'local_function_statement': {
        const name = this.textOf(node, 'name');
        const local = this.out.local(name) ?? this.out.declare(name, UNKNOWN);
        this.out.setLocal(local, this.function(node, child(node, 'type'), [child(node, 'body')]));
        return UNKNOWN;
      }
      case 'for_statement':
      case 'using_statement':
      case 'catch_clause':
      case 'switch_expression_arm':
      case 'query_expression':
        return this.block(node);
      case 'return_statement':
        return this.returns(node.children.length > 2 ? node.children[1] : undefined);
      case 'foreach_statement':
        return this.out.scope(() => {
          const items = this.part(node, 'right');
          if (child(node, 'left')?.type !== 'identifier') this.part(node, 'left');
          else this.variable(this.textOf(node, 'left'), type(), ['each', items]);
          return this.part(node, 'body');
        });
      case 'variable_declaration':
        for (const one of namedChildren(node).slice(1)) {
          const stated = type();
          this.expression(childOfType(one, 'tuple_pattern'));
          this.variable(this.textOf(one, 'name'), stated, this.expression(initialOf(one), stated));
        }
        return UNKNOWN;
      case 'declaration_expression':
      case 'declaration_pattern':
      case 'recursive_pattern':
      case 'tuple_pattern':
      case 'var_pattern':
      case 'catch_declaration':
      case 'from_clause':
        for (const one of namedChildren(node)) {
          if (one.field === 'name') this.variable(this.tree.text(one), type());
          else this.expression(one);
        }
        return type();
      default:
        return /(?<!accessor)_declaration$/.test(node.type)
          ? this.#declaration(node)
          : this.all(node);
    }
  }

  #declaration(node: Node): Expr {
    const name = this.textOf(node, 'name');
    const variables = childOfType(node, 'variable_declaration');
    if (variables) {
      for (const one of namedChildren(variables).slice(1)) {
        this.member(node, this.textOf(one, 'name'), () => {
          const type = this.type(child(variables, 'type'));
          return this.typed(type, this.expression(initialOf(one), type));
        });
      }
      return UNKNOWN;
    }
    if (node.type === 'enum_member_declaration') return this.member(node, name, () => this.self());
    if (/^(property|indexer|event)_/.test(node.type))
      return this.member(node, name, () => this.#property(node));
    if (/^(class|struct|record|interface|enum)_/.test(node.type)) return this.#type(node);
    const body = [childOfType(node, 'constructor_initializer'), child(node, 'body')];
    return this.method(node, child(node, 'returns') ?? child(node, 'type'), body);
  }

  #property(node: Node): Expr {
    const type = this.type(child(node, 'type'));
    this.out.scope(() => {
      this.variable('value', type);
      this.function(node, child(node, 'type'), [child(node, 'accessors'), child(node, 'value')]);
    });
    return type;
  }

  #type(node: Node): Expr {
    const list = childOfType(node, 'base_list');
    const written = namedChildren(list).filter(({ type }) => type !== 'argument_list');
    const bases = written.map((one) => child(one, 'type') ?? one);
    return this.typeDeclaration(node, bases, () => {
      // The parameters of a primary constructor are visible in all members. A record's are properties too.
      for (const { name, type } of this.parametersOf(node)) this.variable(name, type);
      for (const one of namedChildren(childOfType(node, 'parameter_list'))) {
        this.member(one, this.textOf(one, 'name'), () => this.type(child(one, 'type')));
      }
      const passes = [list, written[0]].find((one) => childOfType(one, 'argument_list'));
      if (passes) this.construct(['super', this.self()], this.#arguments(passes), passes);
      this.all(child(node, 'body'));
    });
  }
}
