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
  type Rule,
} from '../shared-reader/syntax.ts';

const BODIES = ['primary_constructor', 'class_body', 'enum_class_body'];
const identifier = (node: Node | undefined) => childOfType(node, 'identifier')?.text;
const isExtension = (node: Node) => childOfType(node, '.') !== undefined;

const CLASS_ON_A_LINE = /\b(?:class|object|interface)\b[^"]{0,200}\{ .../;

const STRING = String.raw`"""(?:(?!""")[^]){0,2000}"""|"(?!"")(?:[^"\\\n]|\\.){0,2000}"`;
const bracketed = (inner = '(?!)') => String.raw`\((?:[^()"]|${STRING}|${inner}){0,2000}\)`;
const ANNOTATION = String.raw`@(?!file:)(\w{1,12}:)?([\w.]{1,200}(?:${bracketed(bracketed(bracketed()))})?)\s`;
/** The annotations that a line starts with, when it is not indented. */
const OUTER_ANNOTATIONS = new RegExp(`^(?:${ANNOTATION} {0,8}){1,40}`, 'gm');

/**
 * At the top level, the grammar takes `@A @B class C {}` for an expression, and reports no error.
 * So each annotation there becomes a statement of its own, `!A;`, which keeps its strings in the tree.
 */
function apart(annotations: string): string {
  return annotations.replace(
    new RegExp(ANNOTATION, 'g'),
    (_, target = '', rest) => `!${blank(target)}${rest};`,
  );
}

/** A declaration starts at the first of the annotations that were set apart from it. */
function annotated(rule: Rule): Rule {
  return (node) => {
    let from = node;
    for (let before = node.previousNamedSibling; before; before = before.previousNamedSibling) {
      if (before.type.endsWith('_expression') && before.text.startsWith('!')) from = before;
      else if (!before.isExtra) break;
    }
    return [rule(node) ?? []].flat().map((declared) => ({ ...declared, from }));
  };
}

/** From a class's name to a primary constructor that starts on a line of its own. */
const LATE_CONSTRUCTOR =
  /\bclass \w{1,200}(?:<[^\n{(]{1,300}>)?\s{1,80}(?:(?:@[\w.]{1,80}|private|internal|protected|public|actual)\s{1,80}){0,4}constructor\b/g;

/**
 * The grammar takes some names for keywords. It wants a class's head on one line,
 * and a class on one line to end in a semicolon. It is older than `$$"…"`.
 */
function mend(source: string): string {
  return source
    .replace(LATE_CONSTRUCTOR, (head) => head.replace(/\s/g, ' '))
    .replace(/(?<=[\s(=])\${2,9}(?=")/g, blank)
    .replace(
      /\bin(?=\d)|\b(?<=^[ \t]{0,80})(?:set|get|open|data|inner|value|actual|expect)(?= [-+]?= |\.)/gm,
      (name) => name.slice(0, -1) + name.slice(-1).toUpperCase(),
    )
    .replace(/@[\w.]{1,80}(?:\("\w*"\))?(?= [gs]et\b)/g, blank)
    .replace(OUTER_ANNOTATIONS, apart)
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
  calls: { implicitSelf: true, extensionMethods: true, trailingBlocks: true },
  family: 'jvm',
  dialects: { '.kt': 'kotlin', '.kts': 'kotlin' },
  tests: /(^|\/)src\/\w*[tT]est\w*\/|(Tests?|Spec)\.kt$/,
  imports: byName(
    {
      separator: '.',
      sees: 'own',
      statesPackage: true,
      prelude: ['java.lang', 'kotlin', 'kotlin.io'],
    },
    {
      computes: [/\\u/],
      // Java may know a file by the name that its `@file:JvmName` gives.
      readsBodies: (paths) => paths.some((path) => path.endsWith('.java')) && 'others',
    },
  ),
  syntax: {
    gaps: { mend },
    declarations: {
      package_header: (node) => ({
        name: undefined,
        namespace: partsOf(node.lastNamedChild?.text),
      }),
      class_declaration: annotated((node) => owner(kindOfClass(node), ...BODIES)(node)),
      object_declaration: annotated(owner('class', ...BODIES)),
      // People call its members by the name of the class.
      companion_object: (node) => [
        { kind: 'class', name: identifier(node) },
        { name: undefined, members: childrenOfType(node, ...BODIES) },
      ],
      class_parameter: (node) =>
        childOfType(node, 'val', 'var') && { kind: 'var', name: identifier(node) },
      enum_entry: (node) => ({ kind: 'const', name: identifier(node) }),
      secondary_constructor: () => ({ kind: 'func', name: 'constructor' }),
      function_declaration: annotated((node) => ({
        kind: 'func',
        name: field(node, 'name')?.text,
        extension: isExtension(node),
      })),
      property_declaration: annotated((node) => ({
        kind: hasModifier(node, /\bconst\b/) ? 'const' : 'var',
        name: identifier(childOfType(node, 'variable_declaration')),
      })),
      type_alias: annotated((node) => ({ kind: 'type', name: identifier(node) })),
    },
    through: 'class_parameters',
    comments: 'line_comment block_comment',
    strings: 'string_literal multiline_string_literal character_literal',
    interpolations: 'interpolation',
    annotations: 'annotation unary_expression call_expression',
    misread: 'annotated_expression',
    forgiven: 'block lambda_literal',
    imports: (source) =>
      importsBy(source, /^[ \t]*import[ \t]+([^;\n]+)/gm, ([name = '']) => importTree(name, '.')),
    mentions: { separator: '.', lowerCase: 'called', extensions: true },
    calls: CALL_WITH_BLOCK,
  },
});
