import type { Node } from 'web-tree-sitter';
import { blank } from '../model/masks.ts';
import type { SymbolKind } from '../model/outline.ts';
import { dialectsOf, onSharedReader } from '../shared-reader/language.ts';
import { withoutDirectives } from '../shared-reader/preprocessor.ts';
import {
  childOfType,
  type Declared,
  field,
  importsBy,
  leaf,
  namespace,
  partsOf,
  type Rule,
  type Syntax,
} from '../shared-reader/syntax.ts';
import { bodyCuts } from './cuts.ts';

const MACRO = String.raw`_*[A-Z][A-Z\d]*_[A-Z\d_]+`;
const ARGUMENTS = String.raw`(?:\((?:[^()\n]|\([^()\n]{0,200}\)){0,200}\))?`;
const TYPE_AND_NAME = String.raw`[\w:]+(?:<[^;()\n]{0,200}>)?(?:[ \t*&]+|[ *]*\r?\n)(?![A-Z\d_]+\()(?:[a-zA-Z_]|\(\*?\w+\) ?\()`;

/** Macros that stand for attributes, as in `class DB_EXPORT Store` and `int n GUARDED_BY(mu);`. */
const ATTRIBUTE_MACROS = [
  String.raw`\b__(?:unused|dead|packed|pure|used|maybe_unused|user|init|exit|iomem|must_check)\b`,
  String.raw`(?<=\b(?:class|struct) )(?:${MACRO}|[A-Z]{4,})${ARGUMENTS}(?= +(?!final\b)\w+(?: final)?\s{0,40}[:{])`,
  String.raw`(?<=^[ \t]{0,40}(?:(?:extern|static|inline|friend) ){0,3})${MACRO}${ARGUMENTS}(?=\s{1,40}${TYPE_AND_NAME})`,
  String.raw`(?<=(?:\)|\) const|\) override)\s{1,40})(?:${MACRO}|__attribute__)${ARGUMENTS}(?=\s{0,40}[;{])`,
  String.raw`(?<=\w[ *&>]+[a-z]\w{0,80}\]?\s{1,40})\w*(?:GUARDED_BY|ACQUIRED_\w+|__attribute__)${ARGUMENTS}`,
  String.raw`(?<=[(,]\s{0,40})(?:${MACRO}|UNUSED)(?= [a-z]\w{0,80}[ *]+[a-z])`,
  String.raw`(?<=\b(?:void|int|char|bool|long) \*?)(?:${MACRO}|[A-Z]{5,})(?= \*?\w+\()`,
  String.raw`^[ \t]{0,40}${MACRO}${ARGUMENTS}(?=[ \t\r]*\n\s{0,80}(?:[A-Za-z_#/]|$(?![\s\S])))`,
];

function mend(source: string): string {
  const pattern = new RegExp(ATTRIBUTE_MACROS.map((one) => `(?=[ \\tA-Z_])${one}`).join('|'), 'gm');
  // Outside a class, the grammar takes a defaulted destructor for an assignment.
  return withoutDirectives(source)
    .replace(pattern, blank)
    .replace(/\b_*printf(?:like)?\(\d+, ?\d+\)/g, blank)
    .replaceAll(') = default;', ') {}        ');
}

/** The name inside pointers, arrays and parameter lists, and whether it is a function's. */
function declaredBy(declarator: Node): { parts: string[]; isFunction: boolean } {
  let [node, isFunction] = [declarator, false];
  while (node.type.endsWith('_declarator')) {
    if (/^(function|pointer|reference|array)/.test(node.type))
      isFunction = node.type === 'function_declarator';
    const inner =
      field(node, 'declarator') ??
      node.namedChildren.find(({ type }) => !/^(ms_|attribute)/.test(type));
    if (!inner) break;
    node = inner;
  }
  const [path = '', operator] = node.text.split(/(?=\boperator\b)/);
  const parts = partsOf(withoutArguments(path));
  if (!operator) return { parts, isFunction };
  return {
    parts: [
      ...parts,
      operator.replace(/(?<!operator\s*)\(.*/s, '').replace(/(?<=\w)\s+(?=\w)|::/g, '_'),
    ],
    isFunction: true,
  };
}

function withoutArguments(name: string): string {
  const bare = name.slice(0, 500).replace(/<[^<>]*>/g, '');
  return bare === name ? name : withoutArguments(bare);
}

const templated = (node: Node) =>
  node.parent?.type === 'template_declaration' ? node.parent : node;

const record =
  (kind: SymbolKind): Rule =>
  (node) => {
    const body = field(node, 'body');
    const owners = partsOf(withoutArguments(field(node, 'name')?.text ?? ''));
    const alias =
      node.parent?.type === 'type_definition' ? field(node.parent, 'declarator') : undefined;
    const name = owners.pop();
    // The constants of a plain enum are not named through it.
    if (body && kind === 'enum' && !childOfType(node, 'class', 'struct'))
      return [
        { kind, name, owners },
        { name: undefined, members: [body] },
      ];
    if (!name) return alias && { name: declaredBy(alias).parts[0], members: [body] };
    return body && { kind, name, owners, members: [body], from: templated(node) };
  };

/** What the grammar takes for a variable or a function after a macro that it does not expect. */
const NO_NAME =
  /^(typedef|struct|union|enum|const|static|extern|unsigned|void|int|char|long|s?size_t|__attribute__)$/;

const declarators: Rule = (node) =>
  node.childrenForFieldName('declarator').flatMap((declarator): Declared[] => {
    // In `MACRO size_t count`, the grammar takes the type for the name, and the name for an error.
    const error = declarator.nextSibling?.isError
      ? declarator.nextSibling
      : childOfType(declarator, 'ERROR');
    const { parts, isFunction } = declaredBy(error ?? declarator);
    const [name = '', owners] = [parts.at(-1), parts.slice(0, -1)];
    const from = templated(node);
    if (node.type === 'type_definition') return [{ kind: 'type', name }];
    // A macro such as `TEST(Store, Opens)` is no function of that name.
    if (isFunction && !field(node, 'type') && /^[A-Z][A-Z\d_]+$/.test(name) && owners.length === 0)
      return [];
    if (!isFunction && node.type === 'function_definition') return [];
    const isDefined = isFunction
      ? node.type === 'function_definition'
      : !/^extern\b/.test(node.firstChild?.text ?? '');
    const named =
      /^(operator.+|~?[\p{L}\p{N}_$]+)$/u.test(name) && !NO_NAME.test(name) ? name : undefined;
    return [
      {
        kind: isFunction ? 'func' : 'var',
        name: named,
        owners,
        from,
        minor: isDefined ? undefined : true,
      },
    ];
  });

const SYNTAX: Syntax = {
  gaps: { mend },
  cuts: bodyCuts,
  declarations: {
    namespace_definition: namespace,
    class_specifier: record('class'),
    struct_specifier: record('type'),
    union_specifier: record('type'),
    enum_specifier: record('enum'),
    enumerator: leaf('const'),
    alias_declaration: leaf('type'),
    concept_definition: leaf('type'),
    function_definition: declarators,
    declaration: declarators,
    field_declaration: declarators,
    type_definition: declarators,
  },
  through:
    'template_declaration linkage_specification declaration_list declaration field_declaration type_definition',
  comments: 'comment',
  strings: 'string_literal raw_string_literal char_literal',
  forgiven: 'compound_statement initializer_list',
  isPublic: (signature) => !/^static\b/.test(signature),
  macros: /^[ \t]*#[ \t]*define[ \t]+(\w+)(\()?(?:\\\r?\n|.)*/gm,
  imports: (source) =>
    importsBy(
      source,
      /^[ \t]*(?:#[ \t]*(?:include|import)(?:_next)?|(?:export[ \t]+)?import\b)[ \t]*(?:"([^"\n]+)"|(<[^>\n]+>)|([\w.:]+)[ \t]*;|\w)/gm,
      ([quoted, angled, module]) => {
        const specifier = quoted ?? angled ?? (module && `module ${module}`);
        return specifier ? { specifier } : { specifier: '', computed: true };
      },
    ),
};

const COMMON = {
  family: 'c',
  tests: /(^|[/_.-])(unit)?tests?([_.-][^/]*)$/,
  calls: { implicitSelf: true, arrows: true },
  detachedMembers: true,
  imports: {
    separator: '/',
    signs: /^[ \t]*(?:#[ \t]*(?:include|import|embed)\b|(?:export[ \t]+)?import[ \t]+[\w<":])/gm,
    computes: [/#\s*(?:include|import)\w*\b\s*[^\s<"]/],
    isManifest: (name: string) => /\.(cppm|ixx)$/.test(name),
    loadResolver: async () => (await import('./imports.ts')).includeResolver,
  },
  syntax: SYNTAX,
} as const;

/** A header may be C++, whose grammar reads nearly all of C too. */
export const c = onSharedReader({
  ...COMMON,
  name: 'c',
  titles: { '.h': 'C/C++ header' },
  dialects: { '.c': 'c', '.h': 'cpp' },
});

export const cpp = onSharedReader({
  ...COMMON,
  name: 'cpp',
  title: 'C++',
  dialects: dialectsOf(
    'cpp',
    '.cc .cpp .cxx .c++ .hh .hpp .hxx .h++ .ipp .inl .tpp .tcc .cppm .ixx .cu .cuh',
  ),
});
