import type { Node } from 'web-tree-sitter';
import { byName, onSharedReader } from '../shared-reader/language.ts';
import {
  childrenOfType,
  type Declared,
  field,
  importsBy,
  importTree,
  leaf,
  namespace,
  owner,
} from '../shared-reader/syntax.ts';

const value = (node: Node): Declared[] => {
  const pattern = field(node, 'pattern') ?? field(node, 'name');
  const names =
    pattern?.type === 'identifier'
      ? [pattern]
      : childrenOfType(
          pattern?.type === 'identifiers' || pattern?.type === 'tuple_pattern' ? pattern : null,
          'identifier',
        );
  return names.map(({ text }) => ({ kind: 'var', name: text }));
};

export const scala = onSharedReader({
  name: 'scala',
  calls: { methodValues: true, implicitSelf: true, extensionMethods: true, trailingBlocks: true },
  family: 'jvm',
  dialects: { '.scala': 'scala', '.sc': 'scala' },
  bytesPerMs: 600,
  tests: /(Tests?|Spec|Suite)\.scala$/,
  imports: byName({ separator: '.', sees: 'enclosing', prelude: ['java.lang', 'scala'] }),
  syntax: {
    gaps: {
      // The grammar knows no modifiers of an enum.
      mend: (source) =>
        source.replace(/\b(?:private|protected)(?:\[\w{1,80}\])? enum\b/g, (head) =>
          'enum'.padEnd(head.length),
        ),
    },
    declarations: {
      package_clause: namespace,
      package_object: namespace,
      class_definition: owner('class'),
      object_definition: owner('class'),
      trait_definition: owner('interface'),
      enum_definition: owner('enum'),
      simple_enum_case: leaf('const'),
      full_enum_case: leaf('class'),
      function_definition: leaf('func'),
      function_declaration: leaf('func'),
      type_definition: leaf('type'),
      given_definition: leaf('var'),
      val_definition: value,
      val_declaration: value,
      var_definition: value,
      var_declaration: value,
    },
    through: 'enum_case_definitions extension_definition',
    comments: 'comment block_comment',
    strings: 'string interpolated_string character_literal',
    interpolations: 'interpolation',
    annotations: 'annotation',
    imports: (source) =>
      importsBy(source, /\bimport[ \t]+((?:\{[^{}]{0,5000}\}|[^;\n{}])+)/g, ([tree = '']) =>
        importTree(tree.replace(/\b_root_\./g, ''), '.', /^(\*|_|given)$/),
      ),
    mentions: { separator: '.', lowerCase: 'called' },
    calls:
      /(?<![\w$@])((?:\w+\.){0,6}[A-Za-z_]\w*(?=(?:\[[^\n(]{0,200}\])?[ \t]*[({])|(?:\w+\.){1,6}[a-z]\w*)/g,
  },
});
