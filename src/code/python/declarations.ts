import { type Declaration, fullName, type SymbolKind, tidySignature } from '../model/outline.ts';
import {
  child,
  childOfType,
  childrenOfType,
  type Node,
  namedChildren,
  type SyntaxTree,
} from '../model/syntax-tree.ts';

export interface PythonDeclaration {
  symbol: Declaration;
  /** The definition, or the name that an assignment sets. */
  node: Node;
}

/** Statements whose blocks belong to the scope around them. */
const BRANCHES = /^(block|ERROR|(if|try|with|for|while|match)_statement|\w+_clause)$/;

/** The identifiers that an assignment's left side or a loop's target binds. */
export function boundNames(target: Node | undefined): Node[] {
  if (target?.type === 'identifier') return [target];
  const holdsNames = /pattern|^(tuple|list|parenthesized_expression)$/.test(target?.type ?? '');
  return holdsNames ? namedChildren(target).flatMap(boundNames) : [];
}

/** A module's functions, classes and variables, and the members of those classes. */
export function findDeclarations(tree: SyntaxTree): PythonDeclaration[] {
  const declared: PythonDeclaration[] = [];

  const add = (node: Node, span: Node, kind: SymbolKind, head: string, owner?: Declaration) => {
    const name = tree.text(child(node, 'name') ?? node);
    const isPublic = !name.startsWith('_') || /^__.+__$/.test(name);
    const symbol: Declaration = {
      name,
      receiver: owner ? fullName(owner) : '',
      kind,
      signature: tidySignature(head),
      start: tree.line(span.start),
      end: tree.line(lastCode(span)),
      exported: isPublic && owner?.exported !== false,
    };
    const decorators = childrenOfType(span, 'decorator');
    if (decorators.length > 0) {
      symbol.decorators = decorators.map((d) => tidySignature(tree.text(d)));
    }
    declared.push({ symbol, node });
    return symbol;
  };

  const visit = (span: Node, owner: Declaration | undefined): void => {
    const node = child(span, 'definition') ?? span;
    if (node.type === 'function_definition' || node.type === 'class_definition') {
      const head = tree.source.slice(node.start, childOfType(node, ':')?.start ?? node.end);
      const functionKind = owner ? 'method' : 'func';
      const kind = node.type === 'class_definition' ? 'class' : functionKind;
      const symbol = add(node, span, kind, head, owner);
      const body = child(node, 'body');
      if (kind === 'class' && body) visit(body, symbol);
    } else if (node.type === 'expression_statement' && node.children[0]?.type === 'assignment') {
      const [head = ''] = tree.source
        .slice(node.start, Math.min(node.end, node.start + 400))
        .split('\n');
      for (const name of boundNames(child(node.children[0], 'left'))) {
        const variable = /^[A-Z][A-Z\d_]+$/.test(tree.text(name)) ? 'const' : 'var';
        add(name, node, owner ? 'property' : variable, head, owner);
      }
    } else if (BRANCHES.test(node.type) || node.type === 'module') {
      for (const inner of namedChildren(node)) visit(inner, owner);
    }
  };

  visit(tree.root, undefined);
  return declared;
}

/** A block's extent takes in the comments after it; a symbol's does not. */
function lastCode(span: Node): number {
  let node = span;
  for (let last = node.children.at(-1); last; last = node.children.at(-1)) node = last;
  return Math.max(span.start, node.end - 1);
}

export interface ImportedName {
  module: string;
  /** What `from module import …` takes; `*` for everything. */
  member: string | undefined;
  alias: string | undefined;
}

export function importedBy(tree: SyntaxTree, statement: Node): ImportedName[] {
  const from = child(statement, 'module_name');
  const module = tree.text(from).replace(/\s/g, '');
  if (childOfType(statement, 'wildcard_import')) return [{ module, member: '*', alias: undefined }];
  return statement.children
    .filter(({ field }) => field === 'name')
    .map((node) => {
      const name = tree.text(child(node, 'name') ?? node);
      const alias = tree.text(child(node, 'alias')) || undefined;
      return from ? { module, member: name, alias } : { module: name, member: undefined, alias };
    });
}

export function localName({ module, member, alias }: ImportedName): string {
  return alias ?? member ?? module.split('.')[0] ?? module;
}

export function isImport(node: Node): boolean {
  return node.type === 'import_statement' || node.type === 'import_from_statement';
}
