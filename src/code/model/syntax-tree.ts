import type { Tree } from 'web-tree-sitter';
import { lineFinder, type Problem, type TokenList } from './outline.ts';
import { type LoadedParser, problemOf } from './parser.ts';
import type { Steps } from './runtime.ts';

/**
 * A tree-sitter node copied into plain JavaScript. Every question to the real one crosses into
 * WebAssembly, so the tree is copied in one pass and read from here.
 */
export interface Node {
  type: string;
  /** The role that it has in its parent, such as `name` or `body`. */
  field: string;
  named: boolean;
  start: number;
  end: number;
  children: Node[];
}

export interface SyntaxTree {
  root: Node;
  source: string;
  problem: Problem | undefined;
  text(node: Node | undefined): string;
  line(offset: number): number;
}

export function child(node: Node | undefined, field: string): Node | undefined {
  return node?.children.find((candidate) => candidate.field === field);
}

export function childOfType(node: Node | undefined, type: string): Node | undefined {
  return node?.children.find((candidate) => candidate.type === type);
}

export function childrenOfType(node: Node | undefined, type: string): Node[] {
  return node?.children.filter((candidate) => candidate.type === type) ?? [];
}

export function namedChildren(node: Node | undefined): Node[] {
  return node?.children.filter((candidate) => candidate.named) ?? [];
}

/** Whether a node comes without its children. Its parent has the children before it. */
export type Closes = (node: Node, parent: Node) => boolean;

export function treeReader(parser: LoadedParser) {
  const copied = copierFor(parser);
  return (source: string, closes?: Closes): SyntaxTree =>
    parser.read(source, (tree) => copied(tree, source, closes));
}

export function copierFor({ language, steps }: LoadedParser) {
  const kinds = Array.from(language.types, (type = 'ERROR', id): Kind => {
    const named = language.nodeTypeIsNamed(id);
    const isLeaf = !named || type.endsWith('identifier');
    return { type, named, isLeaf, isComment: type.endsWith('comment') };
  });
  return (tree: Tree | null, source: string, closes?: Closes): SyntaxTree => {
    const line = lineFinder(source);
    return {
      root: tree ? copy(Reflect.get(tree, 0), steps, kinds, language.fields, closes) : leaf(),
      source,
      text: (node) => (node ? source.slice(node.start, node.end) : ''),
      line,
      problem: problemOf(tree, line),
    };
  };
}

interface Kind extends Pick<Node, 'type' | 'named'> {
  isLeaf: boolean;
  isComment: boolean;
}

const ERROR: Kind = { type: 'ERROR', named: true, isLeaf: false, isComment: false };
const NO_CHILDREN: Node[] = [];

/** Deeper nodes are left out, so that no reader's recursion can exhaust the stack. */
const MAX_DEPTH = 400;

function leaf(): Node {
  return { type: '', field: '', named: true, start: 0, end: 0, children: NO_CHILDREN };
}

/** `tree` is its address in the runtime. */
function copy(
  tree: number,
  steps: Steps,
  kinds: Kind[],
  fields: (string | null)[],
  closes: Closes | undefined,
): Node {
  steps.ts_tree_root_node_wasm(tree);
  steps.ts_tree_cursor_new_wasm(tree);
  const holder: Node = { ...leaf(), children: [] };
  const parents: Node[] = [];
  let parent = holder;
  for (;;) {
    const { type, named, isLeaf, isComment } =
      kinds[steps.ts_tree_cursor_current_node_type_id_wasm(tree)] ?? ERROR;
    if (!isComment) {
      const start = steps.ts_tree_cursor_start_index_wasm(tree);
      const node: Node = {
        type,
        field: named ? (fields[steps.ts_tree_cursor_current_field_id_wasm(tree)] ?? '') : '',
        named,
        start,
        end: named ? steps.ts_tree_cursor_end_index_wasm(tree) : start + type.length,
        children: NO_CHILDREN,
      };
      const mayOpen = !isLeaf && parents.length < MAX_DEPTH && !closes?.(node, parent);
      parent.children.push(node);
      if (mayOpen && steps.ts_tree_cursor_goto_first_child_wasm(tree)) {
        node.children = [];
        parents.push(parent);
        parent = node;
        continue;
      }
    }
    while (!steps.ts_tree_cursor_goto_next_sibling_wasm(tree)) {
      const above = parents.pop();
      if (!above) {
        steps.ts_tree_cursor_delete_wasm(tree);
        return holder.children[0] ?? leaf();
      }
      steps.ts_tree_cursor_goto_parent_wasm(tree);
      parent = above;
    }
  }
}

/**
 * The leaves of a tree. `spell` may give the tokens of a node itself, or none for one that is only
 * layout; `close` may give a token for the end of a node.
 */
export function leavesOf(
  tree: SyntaxTree,
  spell: (node: Node, parent: Node) => string[] | undefined,
  close?: (node: Node) => string | undefined,
): TokenList {
  const list: TokenList = { texts: [], lines: [] };
  const add = (text: string, offset: number) => {
    list.texts.push(text);
    list.lines.push(tree.line(offset));
  };
  const visit = (node: Node, parent: Node): void => {
    const own = spell(node, parent) ?? (node.children.length > 0 ? undefined : [tree.text(node)]);
    if (own) for (const text of own) add(text, node.start);
    else for (const inner of node.children) visit(inner, node);
    const ending = close?.(node);
    if (ending) add(ending, node.end - 1);
  };
  for (const node of tree.root.children) visit(node, tree.root);
  return list;
}
