import type { Node } from 'web-tree-sitter';
import type { Hidden, Masked } from '../model/masks.ts';
import type { Import, SymbolKind } from '../model/outline.ts';
import type { Gaps } from '../model/parser.ts';
import type { Cut } from '../model/skeleton.ts';

/** What one node of a syntax tree declares. */
export interface Declared {
  name: string | undefined;
  /** Without a kind, it only owns its members, as Rust's `impl` does. A `func` in a type is a method. */
  kind?: SymbolKind;
  /** The nodes that hold its members. */
  members?: (Node | null | undefined)[];
  /** Owners that its own name spells out, as in `Store::open`. */
  owners?: string[];
  /** The namespace that it opens, or that its name puts it in. Without members, one runs to the end of the file. */
  namespace?: string[];
  /** A Ruby module, which is a namespace to the types in it and the owner of the rest. */
  wraps?: true;
  /** The first and last node of its text, if not the node itself. */
  from?: Node;
  to?: Node;
  minor?: true;
  /** Code elsewhere calls it as a member of another type, without naming its owner. */
  extension?: boolean;
}

export type Rule = (node: Node) => Declared | Declared[] | undefined;

/** All that the shared reader needs to know of one grammar. */
export interface Syntax extends Hidden {
  gaps?: Gaps;
  /** The bodies that an outline can do without. Only for a language that has no `mentions`. */
  cuts?(source: string): Cut[];
  /** Node type → what it declares. */
  declarations: Record<string, Rule>;
  /** Types of the nodes that declare nothing, but may hold declarations. Lists are separated by spaces. */
  through?: string;

  annotations?: string;
  /** Nodes that, at the top level, are declarations which the grammar took for something else. */
  misread?: string;
  /** Types of function bodies in which the grammar stumbles over valid code. An error there hides nothing. */
  forgiven?: string;
  /** From its signature. Without this, all is public that is not marked `private`. */
  isPublic?(signature: string, name: string): boolean;
  imports(source: Masked): Import[];
  /** Declarations that the grammar does not see. */
  macros?: RegExp;
  /** How code names things without an import. */
  mentions?: Mentions;
  /** Matches what is called, if that is not always a name before `(`. Group 1 is the callee. */
  calls?: RegExp;
}

export interface Mentions {
  separator: '.' | '::' | '\\';
  /** Names without a capital count too: called ones, or all that are qualified. */
  lowerCase?: 'called' | 'qualified';
  /** Types can be given members from outside. */
  extensions?: true;
  /** The names that code stands for without spelling them, each with its offset. */
  indirect?(source: Masked): [string, number][];
}

export const field = (node: Node | null | undefined, name: string) =>
  node?.childForFieldName(name) ?? undefined;

export function childrenOfType(node: Node | null | undefined, ...types: string[]): Node[] {
  return node?.namedChildren.filter(({ type }) => types.includes(type)) ?? [];
}

export function childOfType(node: Node | null | undefined, ...types: string[]): Node | undefined {
  return node?.children.find(({ type }) => types.includes(type));
}

export function hasModifier(node: Node, word: RegExp): boolean {
  return node.children.some((child) => child.type.includes('modifier') && word.test(child.text));
}

/** A declaration with a `name`, and nothing in it to list. */
export function leaf(kind: SymbolKind): Rule {
  return (node) => ({ kind, name: field(node, 'name')?.text });
}

/** A declaration with a `name`, whose members are in its `body`. */
export function owner(kind: SymbolKind, ...others: string[]): Rule {
  return (node) => ({
    kind,
    name: field(node, 'name')?.text,
    members: [...(others.length > 0 ? childrenOfType(node, ...others) : []), field(node, 'body')],
  });
}

export function partsOf(name: string | undefined): string[] {
  return name?.split(/\s*(?:\.|::|\\)\s*/).filter(Boolean) ?? [];
}

export const namespace: Rule = (node) => {
  const body = field(node, 'body');
  return {
    name: undefined,
    namespace: partsOf(field(node, 'name')?.text),
    members: body && [body],
  };
};

type ImportAsWritten = Omit<Import, 'line' | 'names'> & { names?: string[] };

/** The imports that a pattern finds, where it does not start inside a string. */
export function importsBy(
  { text, code, line }: Masked,
  pattern: RegExp,
  read: (groups: (string | undefined)[], offset: number) => ImportAsWritten | ImportAsWritten[],
): Import[] {
  return [...text.matchAll(pattern)].flatMap((match) => {
    const start = match.index + match[0].search(/\S/);
    if (code[start] !== text[start]) return [];
    return [read(match.slice(1), start)]
      .flat()
      .map((one) => ({ names: [], ...one, line: line(start) }));
  });
}

const MOST_IN_TREE = 1000;

/** Writes out `a::{b, c::{d as e, *}}` and its like, as one import for each leaf. */
export function importTree(tree: string, separator: string, wildcard = /^\*$/): ImportAsWritten[] {
  const found: ImportAsWritten[] = [];
  const stems: string[][] = [[]];
  for (const [, item = '', end] of tree.matchAll(/([^{},]*)([{},]|$)/g)) {
    const [path = '', alias] = item.trim().split(/\s(?:as|=>)\s/);
    const written = path
      .split(separator)
      .map((part) => part.trim().replace(/^(function|const)\s+|`/g, ''));
    const parts = [...(stems.at(-1) ?? []), ...written.filter(Boolean)];
    if (end === '{') stems.push(parts);
    else if (path !== '') {
      if (parts.length > 1 && parts.at(-1) === 'self') parts.pop();
      const last = parts.at(-1) ?? '';
      const specifier = parts.join(separator);
      found.push(
        wildcard.test(last)
          ? { specifier, opens: 'file' }
          : { specifier, names: [alias?.trim() ?? last] },
      );
    }
    if (end === '}' && stems.length > 1) stems.pop();
    if (found.length >= MOST_IN_TREE || parts.length >= MOST_IN_TREE)
      return [...found, { specifier: '', computed: true }];
  }
  return found;
}

/** Calls in a language where a block may stand for the arguments. */
export const CALL_WITH_BLOCK =
  /(?<![\w$@#])((?:\w+\??\.){0,6}[A-Za-z_]\w*)(?:(?:<[\w\s,.?*<>[\]]{0,200}>)?\(| \{)/g;
