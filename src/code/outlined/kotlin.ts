import type { Node } from 'web-tree-sitter';
import { blank } from '../model/masks.ts';
import type { SymbolKind } from '../model/outline.ts';
import { byName, onSharedReader } from '../shared-reader/language.ts';
import {
  CALL_WITH_BLOCK,
  childOfType,
  childrenOfType,
  field,
  hasModifier,
  importsBy,
  importTree,
  owner,
  partsOf,
} from '../shared-reader/syntax.ts';

const BODIES = ['primary_constructor', 'class_body', 'enum_class_body'];
const identifier = (node: Node | undefined) => childOfType(node, 'identifier')?.text;
const isExtension = (node: Node) => childOfType(node, '.') !== undefined;

const CLASS_ON_A_LINE = /\b(?:class|object|interface)\b[^"]{0,200}\{ .../;

/** The grammar takes some names for keywords, and wants a class on one line to end in a semicolon. */
function mend(source: string): string {
  return source
    .replace(
      /\bin(?=\d)|\b(?<=^[ \t]{0,80})(?:set|get|open|data|inner|value|actual|expect)(?= [-+]?= |\.)/gm,
      (name) => name.slice(0, -1) + name.slice(-1).toUpperCase(),
    )
    .replace(/@[\w.]{1,80}(?:\("\w*"\))?(?= [gs]et\b)/g, blank)
    .replace(/^.{1,600} \}(?=\r?$)/gm, (line) =>
      CLASS_ON_A_LINE.test(line) ? `${line.slice(0, -2)};}` : line,
    );
}

function kindOfClass(node: Node): SymbolKind {
  if (childOfType(node, 'interface')) return 'interface';
  return childOfType(node, 'enum_class_body') ? 'enum' : 'class';
}

export const kotlin = onSharedReader({
  name: 'kotlin',
  family: 'jvm',
  dialects: { '.kt': 'kotlin', '.kts': 'kotlin' },
  tests: /(^|\/)src\/\w*[tT]est\w*\/|(Tests?|Spec)\.kt$/,
  imports: byName({ separator: '.', sees: 'own', prelude: ['java.lang', 'kotlin', 'kotlin.io'] }),
  syntax: {
    gaps: { mend },
    declarations: {
      package_header: (node) => ({
        name: undefined,
        namespace: partsOf(node.lastNamedChild?.text),
      }),
      class_declaration: (node) => owner(kindOfClass(node), ...BODIES)(node),
      object_declaration: owner('class', ...BODIES),
      // People call its members by the name of the class.
      companion_object: (node) => ({ name: undefined, members: childrenOfType(node, ...BODIES) }),
      class_parameter: (node) =>
        childOfType(node, 'val', 'var') && { kind: 'var', name: identifier(node) },
      enum_entry: (node) => ({ kind: 'const', name: identifier(node) }),
      secondary_constructor: () => ({ kind: 'func', name: 'constructor' }),
      function_declaration: (node) => ({
        kind: 'func',
        name: field(node, 'name')?.text,
        extension: isExtension(node),
      }),
      property_declaration: (node) => ({
        kind: hasModifier(node, /\bconst\b/) ? 'const' : 'var',
        name: identifier(childOfType(node, 'variable_declaration')),
      }),
      type_alias: (node) => ({ kind: 'type', name: identifier(node) }),
    },
    through: 'class_parameters',
    comments: 'line_comment block_comment',
    strings: 'string_literal multiline_string_literal character_literal',
    interpolations: 'interpolation',
    annotations: 'annotation',
    forgiven: 'block lambda_literal',
    imports: (source) =>
      importsBy(source, /^[ \t]*import[ \t]+([^;\n]+)/gm, ([name = '']) => importTree(name, '.')),
    mentions: { separator: '.', lowerCase: 'called', extensions: true },
    calls: CALL_WITH_BLOCK,
  },
});
