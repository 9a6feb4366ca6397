import type { Node } from 'web-tree-sitter';
import { unique } from '../../platform/collections.ts';
import type { Masked } from '../model/masks.ts';
import type { SymbolKind } from '../model/outline.ts';
import { byName, onSharedReader } from '../shared-reader/language.ts';
import {
  childrenOfType,
  type Declared,
  field,
  importsBy,
  leaf,
  partsOf,
  type Rule,
} from '../shared-reader/syntax.ts';

const scope =
  (kind: SymbolKind): Rule =>
  (node) => {
    const namespace = partsOf(field(node, 'name')?.text);
    const name = namespace.pop();
    return {
      kind,
      name,
      namespace,
      members: [field(node, 'body')],
      wraps: node.type === 'module' || undefined,
    };
  };

function call(node: Node): Declared | Declared[] | undefined {
  const method = field(node, 'method')?.text ?? '';
  const args = field(node, 'arguments');
  const symbols = () => childrenOfType(args, 'simple_symbol').map(({ text }) => text.slice(1));
  if (field(node, 'receiver')) return undefined;
  if (/^attr_(reader|writer|accessor)$/.test(method))
    return symbols().map((name) => ({ kind: 'property', name }));
  if (/^(scope|alias_method|define_method)$/.test(method))
    return { kind: 'func', name: symbols()[0] };
  const block = /^(included|class_methods|refine)$/.test(method)
    ? field(field(node, 'block'), 'body')
    : undefined;
  return {
    name: undefined,
    members: [/^(private|protected|public|module_function)/.test(method) ? args : block],
  };
}

/** Any file may add to these, which does not make them its own. */
const CORE_CLASSES =
  `Array BasicObject Class Comparable Date DateTime Dir Enumerable Exception FalseClass File Float Hash IO Integer Kernel Module
  NilClass Numeric Object Pathname Proc Range Regexp Set StandardError String Struct Symbol Time TrueClass`.split(
    /\s+/,
  );

/** The classes that associations and strings stand for. English has several ways to make a plural, so each is tried. */
function namedByRails({ text }: Masked): [string, number][] {
  const quoted = text.matchAll(
    /\b(?:class_name:|const_get\(?|source_type:)\s*['":]((?:::)?[A-Z][\w:]*)|['"]([A-Z][\w:]*)['"]\.(?:safe_)?constantize/g,
  );
  const associations = text.matchAll(
    /\b(has_many|has_and_belongs_to_many|has_one|belongs_to)[ (]+:(\w+)\b(?![^\n]*(?:class_name|polymorphic):)/g,
  );
  return [
    ...[...quoted].map(({ 1: one, 2: other, index }): [string, number] => [
      one ?? other ?? '',
      index,
    ]),
    ...[...associations].flatMap(({ 1: how = '', 2: word = '', index }) => {
      const name = word.replace(/(?:^|_)(.)/g, (_, letter: string) => letter.toUpperCase());
      const singular = [
        name.replace(/s$/, ''),
        name.replace(/es$/, ''),
        name.replace(/ies$/, 'y'),
        name.replace(/People$/, 'Person'),
        name.replace(/ren$/, ''),
      ];
      return unique(how.endsWith('many') ? singular : [name]).map((one): [string, number] => [
        one,
        index,
      ]);
    }),
  ];
}

export const ruby = onSharedReader({
  name: 'ruby',
  calls: { implicitSelf: true, extensionMethods: true, bareCalls: true },
  dialects: { '.rb': 'ruby', '.rake': 'ruby', '.ru': 'ruby' },
  tests: /(^|\/)spec\/|_(spec|test)\.rb$/,
  imports: byName(
    {
      separator: '::',
      sees: 'enclosing',
      builtIn: CORE_CLASSES,
      paths: { pattern: /^[a-z._/]/, ending: '.rb' },
    },
    // `ActiveRecord::Base` is loaded from `active_record/base`, with or without a `require`.
    {
      separator: '/',
      signs: /^[ \t]*(?:require|require_relative|load)[ (]+['"A-Z]/gm,
      spell: (name) => name.replaceAll('::', '/').replace(/[_-]/g, '').toLowerCase(),
    },
  ),
  syntax: {
    declarations: {
      module: scope('class'),
      class: scope('class'),
      singleton_class: (node) => ({ name: undefined, members: [field(node, 'body')] }),
      method: leaf('func'),
      singleton_method: leaf('func'),
      alias: (node) => ({ kind: 'func', name: field(node, 'name')?.text.replace(/^:/, '') }),
      assignment: (node) =>
        field(node, 'left')?.type === 'constant'
          ? { kind: 'const', name: field(node, 'left')?.text }
          : undefined,
      call,
    },
    through: 'if unless elsif then else begin rescue if_modifier unless_modifier',
    comments: 'comment uninterpreted',
    strings: 'string heredoc_body regex string_array symbol_array simple_symbol hash_key_symbol',
    interpolations: 'interpolation',
    imports: (source) =>
      importsBy(
        source,
        /(?<![\w.:])(require(?:_relative|_dependency)?|load(?=[ (]+['"])|autoload[ (]:\w+,)[ (]+(?:['"]([^'"#\n]*)(#)?|[\w@])/g,
        ([how, path, interpolated]) => ({
          specifier:
            how === 'require_relative' && !path?.startsWith('.') ? `./${path ?? ''}` : (path ?? ''),
          computed: path === undefined || interpolated ? true : undefined,
        }),
      ),
    mentions: { separator: '::', indirect: namedByRails },
    calls:
      /(?<![\w@$])((?:[\w@]+(?:\.|::)){0,6}[a-z_]\w*[?!]?)(?![\w.]|[ \t]*(?:[-+|*]*=[^=~>]|\|))/g,
  },
});
