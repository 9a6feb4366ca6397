import {
  agreeOn,
  CALL_SIGNATURE,
  type Entries,
  type Expr,
  itemsOf,
  listOf,
  NOTHING,
  UNKNOWN,
} from '../model/detail.ts';
import type { DetailBuilder } from '../model/detail-builder.ts';
import { child, type Node, namedChildren, type SyntaxTree } from '../model/syntax-tree.ts';
import { keyOf } from './declarations.ts';

const LISTS = /^(Readonly)?(Array|Set)$|^(Async)?(Iterable|IterableIterator|Generator)$/;
const MAPS = /^((Readonly|Weak)?Map|Record)$/;
const SAME_MEMBERS = /^(Readonly|Partial|Required|NonNullable|Omit|Pick)$/;

/** Reads TypeScript's types. What takes a type checker to work out is unknown. */
export abstract class TypeReader {
  constructor(
    protected readonly tree: SyntaxTree,
    protected readonly out: DetailBuilder,
  ) {}

  protected abstract expression(node: Node | undefined): Expr;
  protected abstract function(node: Node): Expr;
  /** Reads a member of an object type, as a symbol if it is one. */
  protected abstract member(node: Node, read: () => Expr): Expr;

  protected type(node: Node | undefined): Expr {
    if (!node) return UNKNOWN;
    this.out.descend();
    return this.out.ascend(this.#type(node));
  }

  protected types(list: Node | undefined): Expr[] {
    return namedChildren(list).map((part) => this.type(part));
  }

  #type(node: Node): Expr {
    const parts = namedChildren(node);
    switch (node.type) {
      case 'type_annotation':
      case 'parenthesized_type':
      case 'readonly_type':
      case 'constraint':
        return this.type(parts[0]);
      case 'type_identifier':
      case 'nested_type_identifier':
        return ['of', this.#name(node)];
      case 'generic_type':
        return this.generic(child(node, 'name'), child(node, 'type_arguments'));
      case 'this_type':
        return this.out.reference('this');
      case 'array_type':
        return listOf(this.type(parts[0]));
      case 'union_type':
        return agreeOn(this.types(node));
      case 'intersection_type':
        return ['object', [], this.types(node)];
      case 'tuple_type':
        return ['literal', listOf(UNKNOWN), itemsOf(this.types(node))];
      case 'literal_type':
      case 'predefined_type':
        return /^(null|undefined|void|never)$/.test(this.tree.text(node)) ? NOTHING : UNKNOWN;
      case 'function_type':
        return this.function(node);
      case 'object_type':
        return this.objectType(node, []);
      case 'type_query':
        return this.expression(parts[0]);
      case 'lookup_type': {
        const [object, key] = [this.type(parts[0]), this.tree.text(parts[1])];
        return /^['"]/.test(key) ? ['member', object, key.slice(1, -1)] : ['item', object];
      }
      default:
        this.types(node);
        return UNKNOWN;
    }
  }

  #name(node: Node | undefined): Expr {
    return this.out.path(this.tree.text(node).split('.', 8));
  }

  protected generic(nameNode: Node | undefined, typeArguments: Node | undefined): Expr {
    const name = this.tree.text(nameNode);
    const args = this.types(typeArguments);
    const [first = UNKNOWN, second = UNKNOWN] = args;
    if (LISTS.test(name)) return listOf(first);
    if (MAPS.test(name)) return ['collection', first || ['text', ''], second];
    if (SAME_MEMBERS.test(name)) return first;
    if (name === 'Promise' || name === 'PromiseLike') return ['promise', first];
    if (name === 'Awaited') return ['await', first];
    if (name === 'ReturnType') return ['result', first];
    if (name === 'InstanceType') return ['of', first];
    return ['of', this.#name(nameNode), ...args];
  }

  protected objectType(body: Node | undefined, bases: Expr[]): Expr {
    const fields: Entries = [];
    for (const part of namedChildren(body)) {
      const name =
        part.type === 'call_signature' ? CALL_SIGNATURE : keyOf(this.tree, child(part, 'name'));
      const callable = part.type === 'method_signature' || part.type === 'call_signature';
      const value = this.member(part, () =>
        callable ? this.function(part) : this.type(child(part, 'type')),
      );
      if (part.type === 'index_signature') return ['collection', ['text', ''], value];
      if (name) fields.push([name, value]);
    }
    return ['object', fields, bases];
  }

  /** Declares a node's type parameters and returns their locals. */
  protected typeParameters(owner: Node): number[] | undefined {
    const parameters = namedChildren(child(owner, 'type_parameters'));
    if (parameters.length === 0) return undefined;
    return parameters.map((parameter) => {
      const local = this.out.declare(this.tree.text(child(parameter, 'name')), UNKNOWN);
      this.out.setLocal(local, ['generic', this.type(child(parameter, 'constraint'))]);
      return local;
    });
  }
}
