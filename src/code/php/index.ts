import type { Node } from 'web-tree-sitter';
import type { Masked } from '../model/masks.ts';
import type { Import } from '../model/outline.ts';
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

const variable = (node: Node): Declared => ({
  kind: 'var',
  name: field(node, 'name')?.text.slice(1),
});

/** The qualified classes in tags such as `@param` and `@return`. */
function typesInDocs({ source = '', text, line }: Masked): Import[] {
  const tags = source.matchAll(
    /@[\w-]*(?:param|return|var|throws|property|method|extends|implements|mixin)[\w-]*[ \t]+([^$\n]*)/g,
  );
  return [...tags].flatMap(({ 1: types = '', index }) =>
    (text[index] === ' ' ? (types.match(/(?<![\w\\])\\\w+(?:\\\w+)+/g) ?? []) : []).map(
      (name): Import => ({
        specifier: name.slice(1),
        line: line(index),
        names: [],
        manner: 'types',
      }),
    ),
  );
}

export const php = onSharedReader({
  name: 'php',
  calls: { caseless: true, arrows: true, operators: new Map([['shell_exec', /`[^`]*`/g]]) },
  title: 'PHP',
  dialects: { '.php': 'php', '.phtml': 'php' },
  tests: /Test\.php$/,
  imports: byName(
    { separator: '\\', sees: 'own', caseless: true, paths: { pattern: /[./]/ } },
    {
      signs: /^use\s/gim,
      spell: (name) =>
        name.replaceAll('/', '\\').replace(/\\+/g, '\\').replace(/^\\/, '').toLowerCase(),
    },
  ),
  syntax: {
    declarations: {
      namespace_definition: namespace,
      class_declaration: owner('class'),
      trait_declaration: owner('class'),
      interface_declaration: owner('interface'),
      enum_declaration: owner('enum'),
      enum_case: leaf('const'),
      function_definition: leaf('func'),
      method_declaration: (node) => [
        { kind: 'func', name: field(node, 'name')?.text },
        ...childrenOfType(field(node, 'parameters'), 'property_promotion_parameter').map((one) => ({
          ...variable(one),
          from: one,
          to: one,
        })),
      ],
      property_declaration: (node) => childrenOfType(node, 'property_element').map(variable),
      const_declaration: (node) =>
        childrenOfType(node, 'const_element').map((one) => ({
          kind: 'const',
          name: one.firstChild?.text,
        })),
    },
    through: 'if_statement else_clause compound_statement',
    comments: 'comment',
    strings: 'string encapsed_string heredoc_body nowdoc text',
    templates: 'encapsed_string heredoc_body',
    annotations: 'attribute_list',
    imports(source) {
      // A `use` inside a class takes in a trait, whose name counts as any other.
      const firstClass = source.code.search(
        /^[ \t]*(?:(?:abstract|final|readonly) +)*(?:class|trait|enum) /m,
      );
      const isTrait = (offset: number) =>
        firstClass >= 0 && offset > firstClass && !/\n/.test(source.code[offset - 1] ?? '');
      return [
        ...typesInDocs(source),
        ...importsBy(
          source,
          /(?<![\w$>:])use\s+([\w\\][\w\s\\,{}]{0,5000});/g,
          ([tree = ''], offset) => (isTrait(offset) ? [] : importTree(tree, '\\')),
        ),
        ...importsBy(
          source,
          /(?<![\w$>:]|function )(?:require|include)(?:_once)?\b([^;]{1,300});/g,
          ([value = '']) => {
            const path = /['"]([^'"$]*\.\w+)['"][\s)]*$/.exec(value)?.[1];
            return path
              ? { specifier: path.replace(/^\//, './') }
              : { specifier: '', computed: true };
          },
        ),
      ];
    },
    mentions: { separator: '\\', lowerCase: 'called' },
  },
});
