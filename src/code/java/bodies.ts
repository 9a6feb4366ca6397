import { type Annotation, agreeOn, type Expr, itemsOf, listOf, UNKNOWN } from '../model/detail.ts';
import {
  child,
  childOfType,
  childrenOfType,
  type Node,
  namedChildren,
} from '../model/syntax-tree.ts';
import { BodyReader, type Parameter } from '../nominal/bodies.ts';

const LITERALS: Record<string, string> = {
  character_literal: 'char',
  decimal_integer_literal: 'int',
  decimal_floating_point_literal: 'double',
  true: 'boolean',
  false: 'boolean',
};

const withoutModifiers = (node: Node | undefined) =>
  namedChildren(node).filter(({ type }) => type !== 'modifiers');

export class JavaBodies extends BodyReader {
  protected typeParametersOf(node: Node): [string, Node | undefined][] {
    return namedChildren(child(node, 'type_parameters')).map((one) => [
      this.tree.text(childOfType(one, 'type_identifier')),
      namedChildren(childOfType(one, 'type_bound'))[0],
    ]);
  }

  protected parametersOf(node: Node): Parameter[] {
    const list = child(node, 'parameters');
    return (list?.type === 'identifier' ? [list] : namedChildren(list)).flatMap(
      (one): Parameter[] => {
        if (one.type === 'identifier') return [{ name: this.tree.text(one), type: UNKNOWN }];
        if (one.type === 'formal_parameter')
          return [{ name: this.textOf(one, 'name'), type: this.#typeOf(one, one) }];
        const name = this.textOf(childOfType(one, 'variable_declarator'), 'name');
        return name
          ? [{ name, type: listOf(this.type(withoutModifiers(one)[0])), role: 'rest' }]
          : [];
      },
    );
  }

  protected annotationsOf(node: Node): Annotation[] {
    return namedChildren(childOfType(node, 'modifiers'))
      .filter(({ type }) => type.endsWith('annotation'))
      .map((one) => {
        const pairs = childrenOfType(child(one, 'arguments'), 'element_value_pair');
        return {
          callee: this.type(child(one, 'name')),
          args: pairs.length > 0 ? [] : this.#arguments(one),
          named: pairs.map((pair) => [this.textOf(pair, 'key'), this.part(pair, 'value')]),
          line: this.tree.line(one.start),
        };
      });
  }

  /** Brackets may follow the name instead of the type. */
  #typeOf(declaration: Node, declarator: Node): Expr {
    const type = this.type(child(declaration, 'type'));
    return child(declarator, 'dimensions') ? listOf(type) : type;
  }

  #arguments(node: Node): Expr[] {
    return namedChildren(child(node, 'arguments')).map((one) => this.expression(one));
  }

  protected read(node: Node, expected: Expr): Expr {
    switch (node.type) {
      case 'identifier':
        return this.name(this.tree.text(node));
      case 'string_literal':
        return this.string('String', node);
      case 'binary_expression': {
        const sides = [this.part(node, 'left'), this.part(node, 'right')];
        return childOfType(node, '+') ? this.sum(sides) : UNKNOWN;
      }
      case 'element_value_array_initializer': {
        const items = namedChildren(node).map((one) => this.expression(one));
        return ['literal', listOf(UNKNOWN), itemsOf(items)];
      }
      case 'field_access':
        return child(node, 'field')?.type === 'this'
          ? this.type(child(node, 'object'))
          : this.out.member(this.part(node, 'object'), this.textOf(node, 'field'));
      case 'method_invocation': {
        const name = this.textOf(node, 'name');
        const callee = child(node, 'object')
          ? this.out.member(this.part(node, 'object'), name)
          : this.out.mention(name, this.selves);
        const at = child(node, 'name') ?? node;
        return this.call(callee, this.#arguments(node), at, child(node, 'type_arguments'));
      }
      case 'method_reference': {
        const [owner, name] = namedChildren(node);
        const isType = !name || owner?.type.endsWith('type');
        const value = isType ? this.type(owner) : this.expression(owner);
        return name ? this.out.member(value, `${this.tree.text(name)}()`) : UNKNOWN;
      }
      case 'object_creation_expression':
        if (node.children[0]?.named) this.expression(node.children[0]);
        return this.#creation(node, this.type(child(node, 'type')));
      case 'explicit_constructor_invocation':
        return this.construct(this.part(node, 'constructor'), this.#arguments(node), node);
      case 'array_access':
        this.part(node, 'index');
        return ['item', this.part(node, 'array')];
      case 'array_creation_expression':
        return this.all(node) || listOf(this.type(child(node, 'type')));
      case 'class_literal':
        return listOf(this.type(namedChildren(node)[0]));
      case 'cast_expression': {
        const type = this.type(child(node, 'type'));
        this.part(node, 'value', type);
        return type;
      }
      case 'parenthesized_expression':
        return this.expression(namedChildren(node)[0], expected);
      case 'assignment_expression': {
        const left = this.part(node, 'left');
        this.part(node, 'right', left);
        return left;
      }
      case 'lambda_expression':
        return this.function(node, undefined, [child(node, 'body')]);
      default:
        return Object.hasOwn(LITERALS, node.type)
          ? this.literal(LITERALS[node.type] ?? '')
          : this.#statement(node);
    }
  }

  #creation(node: Node, type: Expr): Expr {
    const body = childOfType(node, 'class_body');
    this.construct(type, this.#arguments(node), node);
    return body ? this.unlistedType([type], () => this.all(body)) : type;
  }

  #statement(node: Node): Expr {
    const name = () => this.textOf(node, 'name');
    switch (node.type) {
      case 'package_declaration':
      case 'import_declaration':
      case 'modifiers':
      case 'break_statement':
      case 'continue_statement':
        return UNKNOWN;
      case 'type_identifier':
      case 'scoped_type_identifier':
      case 'generic_type':
        return this.type(node);
      case 'block':
      case 'for_statement':
      case 'catch_clause':
      case 'switch_rule':
      case 'try_with_resources_statement':
        return this.block(node);
      case 'return_statement':
        return this.returns(namedChildren(node)[0]);
      case 'enhanced_for_statement':
        return this.out.scope(() => {
          this.variable(name(), this.#typeOf(node, node), ['each', this.part(node, 'value')]);
          return this.part(node, 'body');
        });
      case 'resource':
        if (!name()) return this.all(node);
        return this.variable(name(), this.#typeOf(node, node), this.part(node, 'value'));
      case 'catch_formal_parameter': {
        const types = namedChildren(childOfType(node, 'catch_type')).map((one) => this.type(one));
        return this.variable(name(), agreeOn(types));
      }
      case 'instanceof_expression': {
        this.part(node, 'left');
        this.part(node, 'pattern');
        this.variable(name(), this.type(child(node, 'right')));
        return this.literal('boolean');
      }
      case 'type_pattern':
      case 'record_pattern_component': {
        const [type, variable] = withoutModifiers(node);
        return this.variable(this.tree.text(variable), this.type(type));
      }
      default:
        return node.type.endsWith('_declaration') || node.type === 'enum_constant'
          ? this.#declaration(node)
          : this.all(node);
    }
  }

  #declaration(node: Node): Expr {
    if (/^(local_variable|field|constant)_/.test(node.type)) {
      for (const one of node.children.filter(({ field }) => field === 'declarator')) {
        const name = this.textOf(one, 'name');
        const initial = (type: Expr) => this.part(one, 'value', type);
        if (node.type.startsWith('local')) {
          const type = this.#typeOf(node, one);
          this.variable(name, type, initial(type));
          continue;
        }
        this.member(node, name, () => {
          const type = this.#typeOf(node, one);
          return this.typed(type, initial(type));
        });
      }
      return UNKNOWN;
    }
    if (node.type === 'enum_constant') {
      return this.member(node, this.textOf(node, 'name'), () => {
        this.#creation(node, this.self());
        return this.self();
      });
    }
    if (/method|constructor|element/.test(node.type)) {
      return this.method(node, child(node, 'type'), [child(node, 'body')]);
    }
    const bases = node.children
      .filter(({ type }) => /^(superclass|(super|extends)_interfaces)$/.test(type))
      .flatMap((list) => namedChildren(childOfType(list, 'type_list') ?? list));
    return this.typeDeclaration(node, bases, () => {
      for (const one of namedChildren(child(node, 'parameters'))) {
        this.member(one, this.textOf(one, 'name'), () => this.#typeOf(one, one));
      }
      this.all(child(node, 'body'));
    });
  }
}
