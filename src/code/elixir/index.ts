import type { Node } from 'web-tree-sitter';
import { byName, onSharedReader } from '../shared-reader/language.ts';
import {
  childOfType,
  type Declared,
  field,
  importsBy,
  importTree,
  partsOf,
} from '../shared-reader/syntax.ts';

/** All that Elixir declares is a call of a macro. */
function call(node: Node): Declared | undefined {
  const macro = field(node, 'target')?.text ?? '';
  const first = childOfType(node, 'arguments')?.firstNamedChild;
  const members = [childOfType(node, 'do_block')];
  if (/^def(module|protocol|impl)$/.test(macro) && first?.type === 'alias') {
    const path = partsOf(first.text);
    const name = path.pop();
    if (macro === 'defimpl') return { name, members };
    const isNested = node.parent?.type === 'do_block';
    return {
      kind: macro === 'defmodule' ? 'namespace' : 'interface',
      name,
      members,
      [isNested ? 'owners' : 'namespace']: path,
    };
  }
  if (/^(if|unless|for|describe)$/.test(macro)) return { name: undefined, members };
  if (!/^def(p|macrop?|guardp?|delegate)?$/.test(macro)) return undefined;
  const head = field(first, 'operator')?.type === 'when' ? field(first, 'left') : first;
  if (head?.type.endsWith('ary_operator') && !/[.:]/.test(field(head, 'operator')?.text ?? '.'))
    return { kind: 'func', name: field(head, 'operator')?.text };
  const name = head?.type === 'call' ? field(head, 'target') : head;
  return {
    kind: 'func',
    name: name?.type === 'identifier' && name.text !== 'unquote' ? name.text : undefined,
  };
}

export const elixir = onSharedReader({
  name: 'elixir',
  family: 'beam',
  dialects: { '.ex': 'elixir', '.exs': 'elixir' },
  tests: /_test\.exs$/,
  imports: byName(
    { separator: '.', sees: 'none' },
    { signs: /^[ \t]*(?:alias|import|require|use)[ \t]+[A-Z]/gm },
  ),
  syntax: {
    declarations: { call },
    through: 'else_block',
    comments: 'comment',
    strings: 'string charlist sigil',
    interpolations: 'interpolation',
    isPublic: (signature) => !/^def\w*p\b/.test(signature),
    imports: (source) =>
      importsBy(
        source,
        /(?<![\w.:])(alias|import|require|use)[ \t]+([A-Z][\w.]*(?:\{[^{}]{0,5000}\})?)(?:,\s*as:\s*(\w+))?/g,
        ([how, tree = '', alias]) =>
          importTree(tree, '.').map((one) => ({
            ...one,
            names: alias ? [alias] : one.names?.filter(() => how === 'alias'),
          })),
      ),
    mentions: { separator: '.' },
    calls: /(?<![\w@:])((?:\w+\.){0,6}[a-z_]\w*[?!]?)(?:\(|\/\d)/g,
  },
});
