import type { Language, Tree } from 'web-tree-sitter';
import { lineFinder, type Problem, type TokenList } from './outline.ts';
import { type LoadedParser, problemOf } from './parser.ts';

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

/**
 * Nodes whose type is in `closed` come without their children, unless they hold one of the
 * offsets in `open`, which must ascend.
 */
export function treeReader({ language, read }: LoadedParser) {
  const copied = copierFor(language);
  return (source: string, closed?: ReadonlySet<string>, open?: number[]): SyntaxTree =>
    read(source, (tree) => copied(tree, source, closed, open));
}

export function copierFor(language: Language) {
  const named = language.types.map((_, id) => language.nodeTypeIsNamed(id));
  return (
    tree: Tree | null,
    source: string,
    closed?: ReadonlySet<string>,
    open: number[] = [],
  ): SyntaxTree => {
    const line = lineFinder(source);
    return {
      root: tree ? copy(tree, language, named, closed, open) : leaf(),
      source,
      text: (node) => (node ? source.slice(node.start, node.end) : ''),
      line,
      problem: problemOf(tree, line),
    };
  };
}

const NO_CHILDREN: Node[] = [];

/** Deeper nodes are left out, so that no reader's recursion can exhaust the stack. */
const MAX_DEPTH = 400;

function leaf(): Node {
  return { type: '', field: '', named: true, start: 0, end: 0, children: NO_CHILDREN };
}

function copy(
  tree: Tree,
  language: Language,
  named: boolean[],
  closed: ReadonlySet<string> | undefined,
  open: number[],
): Node {
  const cursor = tree.walk();
  const holder: Node = { ...leaf(), children: [] };
  const parents: Node[] = [];
  let parent = holder;
  let nextOpen = 0;
  for (;;) {
    const id = cursor.nodeTypeId;
    const type = language.types[id] ?? 'ERROR';
    const isNamed = named[id] ?? type === 'ERROR';
    const start = cursor.startIndex;
    const node: Node = {
      type,
      field: isNamed ? (language.fields[cursor.currentFieldId] ?? '') : '',
      named: isNamed,
      start,
      end: isNamed ? cursor.endIndex : start + type.length,
      children: NO_CHILDREN,
    };
    if (!type.endsWith('comment')) parent.children.push(node);
    while ((open[nextOpen] ?? start) < start) nextOpen++;
    const wanted = !closed?.has(type) || (open[nextOpen] ?? node.end) < node.end;
    const mayOpen = isNamed && wanted && parents.length < MAX_DEPTH && !type.endsWith('identifier');
    if (mayOpen && cursor.gotoFirstChild()) {
      node.children = [];
      parents.push(parent);
      parent = node;
      continue;
    }
    while (!cursor.gotoNextSibling()) {
      const above = parents.pop();
      if (!above) {
        cursor.delete();
        return holder.children[0] ?? leaf();
      }
      cursor.gotoParent();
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
