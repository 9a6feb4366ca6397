import type { Node } from 'web-tree-sitter';
import { cleanPath, folderOf } from '../../platform/paths.ts';
import type { Project } from '../model/language.ts';
import type { SymbolKind } from '../model/outline.ts';
import { onSharedReader } from '../shared-reader/language.ts';
import {
  childOfType,
  childrenOfType,
  type Declared,
  importsBy,
  leaf,
  type Rule,
} from '../shared-reader/syntax.ts';

/** The grammar sets a member's annotations, signature and body side by side. */
function extent(node: Node): Pick<Declared, 'from' | 'to'> {
  let from = /^(method_signature|declaration)$/.test(node.parent?.type ?? '')
    ? (node.parent ?? node)
    : node;
  const next = from.nextNamedSibling;
  const to = next?.type === 'function_body' ? next : from;
  while (from.previousNamedSibling?.type === 'annotation') from = from.previousNamedSibling;
  return { from, to };
}

/** `Store.open()` is the constructor `open`. */
const callable =
  (kind: SymbolKind): Rule =>
  (node) => ({ kind, name: childrenOfType(node, 'identifier').at(-1)?.text, ...extent(node) });
const variables: Rule = (node) =>
  node.namedChildren.map((one) => ({
    kind: 'var',
    name: childOfType(one, 'identifier')?.text,
    ...extent(node),
  }));
const type =
  (kind: SymbolKind): Rule =>
  (node) => ({
    kind,
    name: childOfType(node, 'identifier')?.text,
    members: childrenOfType(node, 'class_body', 'extension_body', 'enum_body'),
  });

async function loadResolver() {
  const { resolverOf } = await import('../shared-reader/by-path.ts');
  const { parseDocument } = await import('yaml');
  return ({ manifests }: Project) => {
    const packages = new Map(
      [...manifests].map(([path, text]) => [parseDocument(text).get('name'), folderOf(path)]),
    );
    return resolverOf((from, specifier) => {
      const [, scheme, name, rest] = /^(?:(\w+):([^/]*)\/?)?(.*)$/s.exec(specifier) ?? [];
      const folder = scheme
        ? scheme === 'package' && packages.has(name) && `${packages.get(name)}/lib`
        : folderOf(from);
      return { name: specifier, place: folder ? cleanPath(`${folder}/${rest}`) : undefined };
    });
  };
}

export const dart = onSharedReader({
  name: 'dart',
  calls: { methodValues: true, implicitSelf: true, extensionMethods: true },
  dialects: { '.dart': 'dart' },
  tests: /_test\.dart$/,
  imports: {
    separator: '/',
    signs: /^[ \t]*(?:import|export)[ \t]+r?['"]/gm,
    spell: (name) => name.replace(/^package:/, ''),
    isManifest: (name) => name === 'pubspec.yaml',
    loadResolver,
  },
  syntax: {
    // The grammar is older than the nameless library.
    gaps: { mend: (source) => source.replace(/^library;/m, '        ') },
    declarations: {
      class_definition: type('class'),
      mixin_declaration: type('class'),
      extension_declaration: type('class'),
      extension_type_declaration: type('class'),
      enum_declaration: type('enum'),
      enum_constant: leaf('const'),
      type_alias: (node) => ({
        kind: 'type',
        name: /(\w+)\s*(?:<[^=(]*>)?\s*(?:=|\((?!.*=))/s.exec(node.text)?.[1],
      }),
      function_signature: callable('func'),
      constructor_signature: callable('func'),
      constant_constructor_signature: callable('func'),
      factory_constructor_signature: callable('func'),
      redirecting_factory_constructor_signature: (node) => ({
        kind: 'func',
        name: /(\w+)\s*\(/.exec(node.text)?.[1],
        ...extent(node),
      }),
      getter_signature: callable('var'),
      setter_signature: callable('var'),
      operator_signature: (node) => ({
        kind: 'func',
        name: /operator\s*[^\s(]+/.exec(node.text)?.[0],
        ...extent(node),
      }),
      static_final_declaration_list: variables,
      initialized_identifier_list: variables,
    },
    through: 'declaration method_signature',
    comments: 'comment documentation_comment',
    strings: 'string_literal',
    interpolations: 'template_substitution',
    annotations: 'annotation',
    forgiven: 'block',
    isPublic: (_, name) => !name.startsWith('_'),
    imports: (source) =>
      importsBy(source, /^[ \t]*(?:import|export|part)\s+(['"][^;]{0,2000});/gm, ([rest = '']) =>
        [...rest.matchAll(/['"]([^'"]+\.dart|dart:\w+)['"]/g)].map(([, specifier = '']) => ({
          specifier,
        })),
      ),
  },
});
