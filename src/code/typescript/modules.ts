import type { Detail, Expr } from '../model/detail.ts';
import {
  child,
  childOfType,
  type Node,
  namedChildren,
  type SyntaxTree,
} from '../model/syntax-tree.ts';
import { keyOf, stringOf } from './declarations.ts';

function sourceOf(tree: SyntaxTree, statement: Node): string | undefined {
  return stringOf(
    tree,
    child(childOfType(statement, 'import_require_clause') ?? statement, 'source'),
  );
}

function bindingsOf(tree: SyntaxTree, statement: Node, source: string): [string, Expr][] {
  const module: Expr = ['module', source];
  const required = childOfType(childOfType(statement, 'import_require_clause'), 'identifier');
  if (required) return [[tree.text(required), module]];
  return namedChildren(childOfType(statement, 'import_clause')).flatMap(
    (part): [string, Expr][] => {
      if (part.type === 'identifier') return [[tree.text(part), ['member', module, 'default']]];
      if (part.type === 'namespace_import') return [[tree.text(namedChildren(part)[0]), module]];
      return renamings(tree, part).map(([name, alias]) => [alias, ['member', module, name]]);
    },
  );
}

/** The names of `{ a, b as c }`, each with what it is called on the other side. */
function renamings(tree: SyntaxTree, list: Node | undefined): [string, string][] {
  return namedChildren(list).map((specifier) => {
    const name = keyOf(tree, child(specifier, 'name') ?? specifier.children[0]);
    const alias = childOfType(specifier, 'as') ? specifier.children.at(-1) : undefined;
    return [name, alias ? keyOf(tree, alias) : name];
  });
}

/** Notes what an `import` statement binds, or what an `export` list exports. */
export function readModuleStatement(tree: SyntaxTree, statement: Node, detail: Detail): void {
  const source = sourceOf(tree, statement);
  if (statement.type === 'import_statement') {
    if (source !== undefined) detail.bindings.push(...bindingsOf(tree, statement, source));
    return;
  }
  for (const [name, alias] of renamings(tree, childOfType(statement, 'export_clause'))) {
    const value: Expr =
      source === undefined ? ['name', name] : ['member', ['module', source], name];
    detail.exports.push([alias, value]);
  }
  if (source === undefined) return;
  const whole = childOfType(statement, 'namespace_export');
  if (whole) detail.exports.push([keyOf(tree, whole.children.at(-1)), ['module', source]]);
  else if (childOfType(statement, '*')) detail.reexported.push(source);
}
