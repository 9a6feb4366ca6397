import { readFileSync } from 'node:fs';
import { Language, Parser, type Tree } from 'web-tree-sitter';
import { lazy, remember } from '../../platform/collections.ts';
import { packagePath } from '../../platform/installation.ts';
import type { TokenList } from './outline.ts';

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
  problem: string | undefined;
  text(node: Node | undefined): string;
  line(offset: number): number;
}

export interface Grammar {
  /**
   * Nodes whose type is in `closed` come without their children, unless they hold one of the
   * offsets in `open`, which must ascend.
   */
  parse(source: string, closed?: ReadonlySet<string>, open?: number[]): SyntaxTree;
}

export function child(node: Node | undefined, field: string): Node | undefined {
  return node?.children.find((candidate) => candidate.field === field);
}

export function childOfType(node: Node | undefined, type: string): Node | undefined {
  return node?.children.find((candidate) => candidate.type === type);
}

export function namedChildren(node: Node | undefined): Node[] {
  return node?.children.filter((candidate) => candidate.named) ?? [];
}

const wasm = (name: string) => readFileSync(packagePath('dist', 'wasm', `${name}.wasm`));
const startRuntime = lazy(() => Parser.init({ wasmBinary: wasm('web-tree-sitter') }));
const grammars = new Map<string, Promise<Grammar>>();

/** Ways round valid code that a grammar cannot parse. Every offset must stay the same. */
export interface Gaps {
  /** Rewrites every source before it is parsed. */
  mend?(source: string): string;
  /** Tries again after a syntax error. `parseClean` gives no tree for a source with an error. */
  rescue?(source: string, parseClean: (source: string) => Tree | null): Tree | null;
}

export function loadGrammar(name: string, gaps: Gaps = {}): Promise<Grammar> {
  return remember(grammars, name, async (): Promise<Grammar> => {
    await startRuntime();
    const language = await Language.load(wasm(`tree-sitter-${name}`));
    const parser = new Parser().setLanguage(language);
    const named = language.types.map((_, id) => language.nodeTypeIsNamed(id));
    return {
      parse(source, closed, open = []) {
        const line = lineFinder(source);
        const text = (node: Node | undefined) => (node ? source.slice(node.start, node.end) : '');
        const tree = parseAroundGaps(parser, source, gaps);
        if (!tree) return { root: leaf(), source, text, line, problem: 'too tangled to parse' };
        try {
          const root = copy(tree, language, named, closed, open);
          const error = firstError(tree);
          const problem = error === undefined ? undefined : `syntax error at line ${line(error)}`;
          return { root, source, text, line, problem };
        } finally {
          tree.delete();
        }
      },
    };
  });
}

const NO_CHILDREN: Node[] = [];

/** Deeper nodes are left out, so that no reader's recursion can exhaust the stack. */
const MAX_DEPTH = 400;

/** A step of deep nesting holds 17 kB. Real code takes a step for every 130 bytes or more. */
const MAX_STEPS = 8000;
const MAX_RECOVERIES = 400;

function leaf(): Node {
  return { type: '', field: '', named: true, start: 0, end: 0, children: NO_CHILDREN };
}

function parseAroundGaps(parser: Parser, source: string, { mend, rescue }: Gaps): Tree | null {
  const mended = mend?.(source) ?? source;
  const tree = parseWithinBudget(parser, mended, MAX_RECOVERIES);
  if (!tree?.rootNode.hasError) return tree;
  const rescued = rescue?.(mended, (rewritten) => {
    const trial = parseWithinBudget(parser, rewritten, 0);
    if (!trial?.rootNode.hasError) return trial;
    trial.delete();
    return null;
  });
  if (!rescued) return tree;
  tree.delete();
  return rescued;
}

/**
 * Error recovery can take minutes on garbage. The budget counts the parser's steps rather than
 * time, so that a file gives the same facts on every machine.
 */
function parseWithinBudget(parser: Parser, source: string, maxRecoveries: number): Tree | null {
  let steps = Math.min(200 + source.length / 40, MAX_STEPS);
  let recoveries = maxRecoveries;
  const tree = parser.parse(source, null, {
    progressCallback: ({ hasError }) => --steps < 0 || (hasError && --recoveries < 0),
  });
  if (!tree) parser.reset();
  return tree;
}

function firstError(tree: Tree): number | undefined {
  let node = tree.rootNode;
  if (!node.hasError) return undefined;
  for (let depth = 0; depth < 200; depth++) {
    const inner = node.children.find((candidate) => candidate.hasError);
    if (!inner) break;
    node = inner;
  }
  return node.startIndex;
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
    if (type !== 'comment') parent.children.push(node);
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

function lineFinder(source: string): (offset: number) => number {
  const starts = [0];
  for (let at = source.indexOf('\n'); at >= 0; at = source.indexOf('\n', at + 1)) {
    starts.push(at + 1);
  }
  return (offset) => {
    let [low, high] = [0, starts.length];
    while (high - low > 1) {
      const middle = (low + high) >> 1;
      if ((starts[middle] ?? 0) <= offset) low = middle;
      else high = middle;
    }
    return low + 1;
  };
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
