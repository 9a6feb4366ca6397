import type { Node } from 'web-tree-sitter';
import { byName, onSharedReader } from '../shared-reader/language.ts';
import { withoutDirectives } from '../shared-reader/preprocessor.ts';
import {
  childOfType,
  childrenOfType,
  type Declared,
  field,
  hasModifier,
  importsBy,
  leaf,
  namespace,
  owner,
  type Syntax,
} from '../shared-reader/syntax.ts';

const fields = (node: Node) =>
  childrenOfType(childOfType(node, 'variable_declaration'), 'variable_declarator').map(
    (one): Declared => ({
      name: field(one, 'name')?.text,
      kind: hasModifier(node, /^const$/) ? 'const' : 'var',
    }),
  );

const CSHARP: Syntax = {
  gaps: {
    mend: (source) =>
      withoutDirectives(source, /^(region|endregion|pragma|nullable|define|undef)$/)
        // The grammar is older than empty collection expressions, and than `params` of anything but an array.
        .replace(/\[\](?<=(?:(?:[=(,:]|\?\?|=>|\breturn)\s{0,40}|\s\?\s)\[\])/g, '0 ')
        .replace(/\bparams(?= (?:scoped )?\w+<[^()=]{1,100}> \w)/g, '      '),
  },
  declarations: {
    namespace_declaration: namespace,
    file_scoped_namespace_declaration: namespace,
    class_declaration: owner('class'),
    struct_declaration: owner('class'),
    record_declaration: owner('class', 'parameter_list'),
    interface_declaration: owner('interface'),
    enum_declaration: owner('enum'),
    delegate_declaration: leaf('type'),
    enum_member_declaration: leaf('const'),
    method_declaration: (node) => ({
      kind: 'func',
      name: field(node, 'name')?.text,
      extension: /^\(\s*(\[[^\]]*\]\s*)*(ref |in )?this\s/.test(
        field(node, 'parameters')?.text ?? '',
      ),
    }),
    constructor_declaration: leaf('func'),
    destructor_declaration: (node) => ({ kind: 'func', name: `~${field(node, 'name')?.text}` }),
    operator_declaration: (node) => ({
      kind: 'func',
      name: `operator${field(node, 'operator')?.text}`,
    }),
    conversion_operator_declaration: () => ({ kind: 'func', name: 'operator' }),
    indexer_declaration: () => ({ kind: 'var', name: 'this' }),
    property_declaration: leaf('var'),
    event_declaration: leaf('var'),
    parameter: leaf('var'),
    field_declaration: fields,
    event_field_declaration: fields,
  },
  comments: 'comment',
  strings:
    'string_literal verbatim_string_literal raw_string_literal interpolated_string_expression character_literal',
  interpolations: 'interpolation',
  annotations: 'attribute_list',
  imports: (source) =>
    importsBy(
      source,
      /\b(global\s+)?using\s+(?:static\s+)?(?:(\w+)\s*=\s*)?(?:\w+::)?([@\w.]+)\s*(?:<[^;=]{0,500})?;/g,
      ([global, alias, specifier = '']) => ({
        specifier: specifier.replaceAll('@', ''),
        names: alias ? [alias] : [],
        opens: global ? 'project' : 'file',
      }),
    ),
  mentions: { separator: '.', extensions: true },
};

export const csharp = onSharedReader({
  name: 'csharp',
  title: 'C#',
  family: 'dotnet',
  dialects: { '.cs': 'c-sharp' },
  tests: /Tests?(\/|\.cs$)/,
  syntax: CSHARP,
  loadReader: async (grammar) =>
    (await import('../nominal/reader.ts')).nominalReader(
      grammar,
      CSHARP,
      (await import('./bodies.ts')).CSharpBodies,
    ),
  linking: {
    lookup: 'nominal',
    implicitSelf: true,
    inheritingTypes: true,
    genericMethods: true,
    extensionMethods: true,
    exports: 'declared',
    inheritance: 'leftmost',
    initialiser: 'new',
    staticTypes: true,
    routing: { defaultMethod: 'ANY', dropsFinalSlash: true },
    library: {
      types: {
        list: `IEnumerable IAsyncEnumerable IEnumerator IQueryable ICollection IReadOnlyCollection Collection IList IReadOnlyList
          List ImmutableArray ImmutableList ISet HashSet Queue ConcurrentQueue Stack Span ReadOnlySpan Lazy Nullable AsyncLocal`,
        map: 'IDictionary IReadOnlyDictionary Dictionary ConcurrentDictionary SortedDictionary KeyValuePair',
        promise: 'Task ValueTask',
        function: 'Func',
        action: 'Action Predicate',
      },
      sealed:
        'Task ValueTask Lazy Nullable AsyncLocal String string Console Math DateTime Guid File Path',
      members: {
        key: 'Key',
        value: 'Value Pop Peek Dequeue GetOrAdd GetValueOrDefault',
        item: 'Current First FirstOrDefault Last LastOrDefault Single SingleOrDefault ElementAt Find',
        same: `Where ToList ToArray ToHashSet AsEnumerable AsReadOnly GetEnumerator OrderBy OrderByDescending ThenBy Distinct Skip
          Take Concat Reverse`,
        keys: 'Keys',
        values: 'Values',
        mapped: 'Select',
        other:
          'ForEach Any All Count Sum Max Min SelectMany GroupBy ToDictionary RemoveAll Add Remove Contains Clear',
      },
    },
  },
  imports: byName(
    {
      separator: '.',
      sees: 'enclosing',
      loadProjectReader: async () => (await import('./project.ts')).importsOfProject,
    },
    {
      signs: /^[ \t]*(?:global[ \t]+)?using[ \t]+(?:static[ \t]|[@\w.:]+[ \t]*[;=])/gm,
      isManifest: (name) => /\.(csproj|props|targets)$/.test(name),
    },
  ),
});
