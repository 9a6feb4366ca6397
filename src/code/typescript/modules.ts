import type { Detail, Expr } from '../model/detail.ts';
import type { Import } from '../model/outline.ts';
import {
  child,
  childOfType,
  type Node,
  namedChildren,
  type SyntaxTree,
} from '../model/syntax-tree.ts';
import { boundNames, keyOf, requiredBy, stringOf } from './declarations.ts';

/** Every import of a file: statements, re-exports, `require` and `import()`. */
export function findImports(tree: SyntaxTree): Import[] {
  const imports: Import[] = [];
  const visit = (node: Node, parent: Node | undefined): void => {
    const line = () => tree.line(node.start);
    const source = /^(import|export)_statement$/.test(node.type) ? sourceOf(tree, node) : undefined;
    const required = requiredBy(tree, node);
    if (source !== undefined) {
      const names = bindingsOf(tree, node, source).map(([name]) => name);
      imports.push({
        specifier: source,
        line: line(),
        names,
        manner: ONLY_TYPES.test(tree.text(node)) ? 'types' : undefined,
      });
    } else if (required !== undefined) {
      const pattern = parent?.type === 'variable_declarator' ? child(parent, 'name') : undefined;
      imports.push({
        specifier: required,
        line: line(),
        names: boundNames(pattern).map(tree.text),
        manner: mannerOfCall(tree, node, parent),
      });
    } else {
      const loaded = loadedBy(tree, node);

      for (const one of loaded)
        imports.push({
          ...one,
          line: line(),
          names: [],
          manner: 'dynamic',
        });
      for (const inner of node.children) visit(inner, node);
    }
  };
  visit(tree.root, undefined);
  for (const { 1: path = '', index } of tree.source.matchAll(REFERENCE)) {
    imports.push({
      specifier: path.replace(/^(?!\.)/, './'),
      line: tree.line(index),
      names: [],
      manner: 'types',
    });
  }
  return imports;
}

const ONLY_TYPES =
  /^(?:import|export)\s+(?:type\s+(?!from\s*['"])[\w${*]|type\{|\{(?:\s*type\s+[\w$]+(?:\s+as\s+[\w$]+)?\s*(?:,|(?=\})))+\s*\})/;
/** `import('a').A` and `typeof import('a')` are types. A `require` is as static as a statement. */
function mannerOfCall(tree: SyntaxTree, call: Node, parent: Node | undefined): Import['manner'] {
  if (!/^(await\s+)?import\b/.test(tree.text(call))) return undefined;
  const isMember =
    parent?.type === 'member_expression' &&
    /^import\([^)]*\)\s*\.(?!then|catch|finally)/.test(tree.text(parent));
  return isMember || parent?.type.includes('type') ? 'types' : 'dynamic';
}

const REFERENCE = /^\/\/\/\s*<reference\s+path=["']([^"'\n]+)/gm;

/** The other ways to load a module: by a computed name, by a bundler's pattern, or as a worker. */
function loadedBy(tree: SyntaxTree, node: Node): Pick<Import, 'specifier' | 'computed'>[] {
  if (node.type !== 'call_expression' && node.type !== 'new_expression') return [];
  const called = child(node, 'function') ?? child(node, 'constructor');
  if (!called || called.end - called.start > 30) return [];
  const callee = tree.text(called);
  const [first, second] = namedChildren(child(node, 'arguments'));
  const startOf = (text: string) => ({ specifier: text, computed: true as const });
  if (first && /^(import|require|module\.require)$/.test(callee)) {
    const whole = stringOf(tree, first) ?? constantOf(tree, first);
    if (whole !== undefined) return [{ specifier: whole }];
    const isJoined = first.type === 'template_string' || childOfType(first, '+') !== undefined;
    return [startOf((isJoined && /^["'`]([^"'`$]*)/.exec(tree.text(first))?.[1]) || '')];
  }
  if (callee === 'require.context') return [startOf(`${stringOf(tree, first) ?? '.'}/`)];
  if (/^import\.meta\.glob(Eager)?$/.test(callee)) {
    const patterns = (first?.type === 'array' ? namedChildren(first) : [first]).map(
      (one) => stringOf(tree, one) ?? '',
    );
    return patterns
      .filter((one) => one[0] !== '!')
      .map((one) => startOf(one.replace(/[*?[{(].*/s, '')));
  }
  const address =
    callee === 'URL' && tree.text(second) === 'import.meta.url' && stringOf(tree, first);
  return address && /\.[cm]?[jt]sx?$/.test(address)
    ? [{ specifier: address.replace(/^(?!\.)/, './') }]
    : [];
}

/** The text of a constant that is used for nothing but loading a module, so that no other binding can hide it. */
function constantOf({ source, text }: SyntaxTree, node: Node): string | undefined {
  const name = text(node);
  if (!/^\w+$/.test(name)) return undefined;
  const uses = source.match(new RegExp(`(?<!\\b(?:import|require)\\(\\s{0,40})\\b${name}\\b`, 'g'));
  const value = new RegExp(`\\bconst ${name} = ["']([^"'\\\\]+)["'];?\\r?$`, 'm').exec(source)?.[1];
  return uses?.length === 1 ? value : undefined;
}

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
