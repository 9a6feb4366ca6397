import type { Node } from 'web-tree-sitter';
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

export const ruby = onSharedReader({
  name: 'ruby',
  dialects: { '.rb': 'ruby', '.rake': 'ruby' },
  tests: /(^|\/)spec\/|_(spec|test)\.rb$/,
  imports: byName(
    { separator: '::', sees: 'enclosing', paths: { pattern: /^[a-z._/]/, ending: '.rb' } },
    // `ActiveRecord::Base` is loaded from `active_record/base`, with or without a `require`.
    {
      separator: '/',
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
        /(?<![\w.:])(require(?:_relative|_dependency)?|autoload[ (]:\w+,)[ (]+(?:['"]([^'"#\n]*)(#)?|[\w@])/g,
        ([how, path, interpolated]) => ({
          specifier:
            how === 'require_relative' && !path?.startsWith('.') ? `./${path ?? ''}` : (path ?? ''),
          computed: path === undefined || interpolated ? true : undefined,
        }),
      ),
    mentions: { separator: '::' },
    calls:
      /(?<![\w@$])((?:[\w@]+(?:\.|::)){0,6}[a-z_]\w*[?!]?)(?![\w.]|[ \t]*(?:[-+|*]*=[^=~>]|\|))/g,
  },
});
