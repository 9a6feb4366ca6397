import {
  agreeOn,
  type Entries,
  type Expr,
  hasForm,
  itemsOf,
  listOf,
  NOTHING,
  textExpr,
  UNKNOWN,
} from '../model/detail.ts';
import { child, type Node, namedChildren } from '../model/syntax-tree.ts';
import { CLASSES, FUNCTIONS, keyOf, requiredBy } from './declarations.ts';
import { TypeReader } from './types.ts';

export abstract class ExpressionReader extends TypeReader {
  /** Reads a node that is no expression. */
  protected abstract statement(node: Node): void;
  protected abstract class(node: Node): Expr;
  protected abstract assignment(node: Node): Expr;

  protected expression(node: Node | undefined): Expr {
    if (!node) return UNKNOWN;
    this.out.descend();
    const value = this.member(node, () => this.#expression(node));
    return this.out.ascend(this.out.saw(node.end, value));
  }

  #expression(node: Node): Expr {
    const { tree, out } = this;
    const part = (field: string) => this.expression(child(node, field));
    const first = () => this.expression(namedChildren(node)[0]);
    if (FUNCTIONS.has(node.type)) return this.function(node);
    if (CLASSES.has(node.type)) return this.class(node);
    switch (node.type) {
      case 'identifier':
      case 'shorthand_property_identifier':
      case 'this':
        return out.reference(tree.text(node));
      case 'super':
        return ['super', out.reference('this')];
      case 'null':
      case 'undefined':
        return NOTHING;
      case 'string':
        return textExpr(tree.text(node).slice(1, -1));
      case 'template_string':
        return ['concat', ...namedChildren(node).map((piece) => this.#templatePiece(piece))];
      case 'member_expression':
        return out.member(part('object'), tree.text(child(node, 'property')));
      case 'subscript_expression': {
        const [object, index] = [part('object'), part('index')];
        return hasForm(index, 'text') ? ['member', object, index[1]] : ['item', object];
      }
      case 'call_expression':
      case 'new_expression':
        return this.#call(node);
      case 'await_expression':
        return ['await', first()];
      case 'parenthesized_expression':
      case 'non_null_expression':
      case 'satisfies_expression':
      case 'instantiation_expression':
      case 'jsx_expression':
        return first();
      case 'as_expression': {
        const [value, type] = [first(), namedChildren(node)[1]];
        if (!type) return value;
        const stated = this.type(type);
        out.expect(value, stated);
        return ['as', stated, value];
      }
      case 'ternary_expression':
        part('condition');
        return agreeOn([part('consequence'), part('alternative')]);
      case 'binary_expression':
        return this.#binary(node);
      case 'assignment_expression':
      case 'augmented_assignment_expression':
        return this.assignment(node);
      case 'array': {
        const entries = itemsOf(namedChildren(node).map((item) => this.expression(item)));
        if (entries.length === 0) return NOTHING;
        return out.literal(listOf(UNKNOWN), entries, tree.line(node.start));
      }
      case 'object':
        return this.#object(node);
      case 'jsx_opening_element':
      case 'jsx_self_closing_element':
        return this.#element(node);
      case 'jsx_closing_element':
        return UNKNOWN;
      default:
        this.statement(node);
        return UNKNOWN;
    }
  }

  #templatePiece(piece: Node): Expr {
    if (piece.type !== 'template_substitution') return textExpr(this.tree.text(piece));
    return this.expression(namedChildren(piece)[0]);
  }

  #binary(node: Node): Expr {
    const sides = [this.expression(child(node, 'left')), this.expression(child(node, 'right'))];
    const operator = node.children.find(({ named }) => !named)?.type;
    if (operator === '+') return ['concat', ...sides];
    return operator === '??' || operator === '||' ? agreeOn(sides) : UNKNOWN;
  }

  #call(node: Node): Expr {
    const { tree, out } = this;
    const required = requiredBy(tree, node);
    const calleeNode = child(node, 'function') ?? child(node, 'constructor');
    if (required !== undefined) {
      return calleeNode?.type === 'import'
        ? ['promise', ['module', required]]
        : ['module', required];
    }
    const callee = this.expression(calleeNode);
    const list = child(node, 'arguments');
    const given = list?.type === 'arguments' ? namedChildren(list) : [list ?? []].flat();
    const args = given.map((arg) => this.expression(arg));
    const line = tree.line((calleeNode?.end ?? node.end) - 1);
    if (node.type === 'call_expression') return out.call(callee, args, line);
    const made = out.call(callee, args, line, 'new');
    const typeArguments = child(node, 'type_arguments');
    return typeArguments ? ['as', this.generic(calleeNode, typeArguments), made] : made;
  }

  #object(node: Node): Expr {
    const { tree } = this;
    const entries = namedChildren(node).map((part): Entries[0] => {
      if (part.type === 'pair') {
        const key = child(part, 'key');
        if (key?.type === 'computed_property_name') this.expression(key);
        return [keyOf(tree, key), this.member(part, () => this.expression(child(part, 'value')))];
      }
      const key = part.type === 'spread_element' ? undefined : (child(part, 'name') ?? part);
      return [keyOf(tree, key), this.expression(part)];
    });
    return this.out.literal(UNKNOWN, entries, tree.line(node.start));
  }

  /** `<Button onClick={save} />` calls `Button`. A lower-case name is an HTML element. */
  #element(node: Node): Expr {
    const { tree, out } = this;
    const name = child(node, 'name');
    const attributes = node.children.filter(({ field }) => field === 'attribute');
    const entries = attributes.map((attribute): Entries[0] => {
      if (attribute.type !== 'jsx_attribute') return ['', this.expression(attribute)];
      const [key, value] = namedChildren(attribute);
      return [tree.text(key), this.expression(value)];
    });
    const line = tree.line(node.start);
    const props = out.literal(UNKNOWN, entries, line);
    if (/^[A-Z]|\./.test(tree.text(name))) out.call(this.expression(name), [props], line);
    return UNKNOWN;
  }
}
