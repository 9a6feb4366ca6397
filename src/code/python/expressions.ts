import {
  agreeOn,
  type Entries,
  type Expr,
  hasForm,
  listOf,
  NOTHING,
  textExpr,
  UNKNOWN,
} from '../model/detail.ts';
import type { DetailBuilder } from '../model/detail-builder.ts';
import { child, type Node, namedChildren, type SyntaxTree } from '../model/syntax-tree.ts';

const LISTS =
  /^(list|set|frozenset|deque|sequence|mutablesequence|collection|(async)?(iterable|iterator|generator))$/i;
const MAPS = /^(dict|defaultdict|ordereddict|mapping|mutablemapping)$/i;
const WRAPPERS = /^(Optional|Annotated|ClassVar|Final|Mapped)$/;

const isContent = ({ type }: Node) => type !== 'string_start' && type !== 'string_end';

export abstract class ExpressionReader {
  constructor(
    protected readonly tree: SyntaxTree,
    protected readonly out: DetailBuilder,
  ) {}

  /** Reads a node that binds names or is no expression. */
  protected abstract statement(node: Node): Expr;
  /** An instance of the class being read. */
  protected abstract self(): Expr;

  protected expression(node: Node | undefined): Expr {
    if (!node) return UNKNOWN;
    this.out.descend();
    return this.out.ascend(this.out.saw(node.end, this.#expression(node)));
  }

  #expression(node: Node): Expr {
    const { tree, out } = this;
    const parts = namedChildren(node);
    const part = (field: string) => this.expression(child(node, field));
    switch (node.type) {
      case 'identifier':
        return out.reference(tree.text(node));
      case 'none':
        return NOTHING;
      case 'string':
      case 'concatenated_string':
        return ['concat', ...parts.filter(isContent).map((piece) => this.expression(piece))];
      case 'string_content':
        return textExpr(tree.text(node));
      case 'interpolation':
      case 'parenthesized_expression':
        return this.expression(parts[0]);
      case 'attribute':
        return out.member(part('object'), tree.text(child(node, 'attribute')));
      case 'subscript': {
        const [value = UNKNOWN] = parts.map((inner) => this.expression(inner));
        return parts[1]?.type === 'slice' ? ['varying', value] : ['item', value];
      }
      case 'call':
        return this.#call(node);
      case 'await':
        return ['await', this.expression(parts[0])];
      case 'binary_operator':
        return node.children[1]?.type === '+'
          ? ['concat', part('left'), part('right')]
          : this.statement(node);
      case 'boolean_operator': {
        const sides = [part('left'), part('right')];
        return node.children[1]?.type === 'or' ? agreeOn(sides) : UNKNOWN;
      }
      case 'conditional_expression': {
        const [yes = UNKNOWN, , no = UNKNOWN] = parts.map((inner) => this.expression(inner));
        return agreeOn([yes, no]);
      }
      case 'list':
      case 'tuple':
      case 'expression_list':
      case 'dictionary': {
        const key: Expr = node.type === 'dictionary' ? ['text', ''] : UNKNOWN;
        const entries = parts.map((inner) => this.#entry(inner));
        return out.literal(['collection', key, UNKNOWN], entries, tree.line(node.start));
      }
      default:
        return this.statement(node);
    }
  }

  #entry(node: Node): Entries[0] {
    if (node.type !== 'pair') return ['', this.expression(node)];
    const key = this.expression(child(node, 'key'));
    const text = hasForm(key, 'concat') && hasForm(key[1], 'text') ? key[1][1] : '';
    return [text, this.expression(child(node, 'value'))];
  }

  #call(node: Node): Expr {
    const { tree, out } = this;
    const calleeNode = child(node, 'function');
    const list = child(node, 'arguments');
    const given = list?.type === 'argument_list' ? namedChildren(list) : [list ?? []].flat();
    const name = tree.text(calleeNode);
    if (name === 'super') {
      return ['super', given[0] ? ['of', this.expression(given[0])] : this.self()];
    }
    if (/^((t|typing)\.)?cast$/.test(name) && given.length === 2) {
      return ['as', this.type(given[0]), this.expression(given[1])];
    }
    const callee = this.expression(calleeNode);
    const args: Expr[] = [];
    const named: Entries = [];
    for (const arg of given) {
      if (arg.type !== 'keyword_argument') args.push(this.expression(arg));
      else named.push([tree.text(child(arg, 'name')), this.#keyword(child(arg, 'value'))]);
    }
    const call = out.call(callee, args, tree.line((calleeNode?.end ?? node.end) - 1));
    const site = out.detail.sites[call[1]];
    if (site && named.length > 0) site.named = named;
    return call;
  }

  #keyword(value: Node | undefined): Expr {
    return value?.type === 'true' ? ['name', 'True'] : this.expression(value);
  }

  /** An annotation, as a value of that type. */
  protected type(node: Node | undefined): Expr {
    if (!node) return UNKNOWN;
    this.out.descend();
    return this.out.ascend(this.#type(node));
  }

  #type(node: Node): Expr {
    const parts = namedChildren(node);
    const text = this.tree.text(node);
    if (node.type === 'type') return this.type(parts[0]);
    if (node.type === 'none') return NOTHING;
    if (node.type === 'union_type' || node.type === 'binary_operator') {
      return agreeOn(parts.map((part) => this.type(part)));
    }
    if (node.type === 'generic_type' || node.type === 'subscript') {
      const args = node.type === 'subscript' ? parts.slice(1) : namedChildren(parts[1]);
      return this.#generic(parts[0], args);
    }
    // A name, which may be quoted to refer forward.
    const path = /^['"]?([\w.]{1,200})['"]?$/.exec(text)?.[1]?.split('.');
    if (!path) return this.expression(node) && UNKNOWN;
    if (path.at(-1) === 'Self') return this.self();
    if (path.at(-1) === 'Any') return UNKNOWN;
    return ['of', this.out.path(path)];
  }

  #generic(base: Node | undefined, argNodes: Node[]): Expr {
    const name = this.tree.text(base).split('.').at(-1) ?? '';
    const args = argNodes.map((arg) => this.type(arg));
    const [first = UNKNOWN, second = UNKNOWN] = args;
    if (WRAPPERS.test(name)) return first;
    if (name === 'Union') return agreeOn(args);
    if (LISTS.test(name)) return listOf(first);
    if (MAPS.test(name)) return ['collection', first || ['text', ''], second];
    if (/^type$/i.test(name)) return hasForm(first, 'of') ? first[1] : UNKNOWN;
    return name === 'Awaitable' ? ['promise', first] : this.type(base);
  }
}
