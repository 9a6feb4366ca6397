import type { Node } from 'web-tree-sitter';
import { blank } from '../model/masks.ts';
import type { SymbolKind } from '../model/outline.ts';
import { byName, onSharedReader } from '../shared-reader/language.ts';
import { withoutDirectives } from '../shared-reader/preprocessor.ts';
import {
  CALL_WITH_BLOCK,
  childOfType,
  field,
  importsBy,
  leaf,
  owner,
  partsOf,
  type Rule,
} from '../shared-reader/syntax.ts';

const KINDS: Record<string, SymbolKind> = {
  class: 'class',
  actor: 'class',
  struct: 'class',
  enum: 'enum',
};

const func: Rule = (node) => ({
  kind: 'func',
  name: childOfType(node, 'func')?.nextSibling?.text,
  extension: field(node.parent?.parent, 'declaration_kind')?.type === 'extension',
});
const names =
  (kind: SymbolKind): Rule =>
  (node: Node) =>
    node
      .childrenForFieldName('name')
      .map((one) => ({ kind, name: /^(?:(?:var|let)\s+)?(`?\w+`?)$/.exec(one.text)?.[1] }));

export const swift = onSharedReader({
  name: 'swift',
  calls: { methodValues: true, implicitSelf: true, extensionMethods: true, trailingBlocks: true },
  dialects: { '.swift': 'swift' },
  bytesPerMs: 350,
  tests: /Tests?(\/|\.swift$)/,
  detachedMembers: true,
  imports: byName({
    separator: '.',
    sees: 'own',
    // The files of an Xcode project count as one module.
    moduleOf: (path) => /(?:^|\/)(?:Sources|Tests)\/([^/]+)\//.exec(path)?.[1] ?? '',
  }),
  syntax: {
    gaps: {
      mend: (source) =>
        withoutDirectives(source, /^(error|warning)$/)
          // The grammar is older than these.
          .replace(/(?<=\bnonisolated)\(\w+\)|(?<=[:>] )sending\b|#(?=file(?:ID|Path)\b)/g, blank),
    },
    declarations: {
      class_declaration(node) {
        const owners = partsOf(field(node, 'name')?.text.replace(/<.*|[^\w.]/gs, ''));
        return {
          kind: KINDS[field(node, 'declaration_kind')?.type ?? ''],
          name: owners.pop(),
          owners,
          members: [field(node, 'body')],
        };
      },
      protocol_declaration: owner('interface'),
      function_declaration: func,
      protocol_function_declaration: func,
      init_declaration: () => ({ kind: 'func', name: 'init' }),
      deinit_declaration: () => ({ kind: 'func', name: 'deinit' }),
      subscript_declaration: () => ({ kind: 'func', name: 'subscript' }),
      property_declaration: names('var'),
      protocol_property_declaration: names('var'),
      enum_entry: names('const'),
      typealias_declaration: leaf('type'),
      associatedtype_declaration: leaf('type'),
    },
    comments: 'comment multiline_comment',
    strings: 'line_string_literal multi_line_string_literal raw_string_literal',
    interpolations: 'interpolated_expression',
    annotations: 'attribute',
    forgiven: 'function_body computed_property lambda_literal',
    imports: (source) =>
      importsBy(
        source,
        /(?<![\w.])import[ \t]+(?:(?:class|struct|enum|protocol|func|var|let|typealias)[ \t]+)?([\w.]+)/g,
        ([specifier = '']) => ({ specifier, opens: 'file' }),
      ),
    mentions: { separator: '.', lowerCase: 'called', extensions: true },
    calls: CALL_WITH_BLOCK,
  },
});
