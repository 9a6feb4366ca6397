import type { Node } from 'web-tree-sitter';
import { onSharedReader } from '../shared-reader/language.ts';
import { field, importsBy, importTree, leaf, owner, type Rule } from '../shared-reader/syntax.ts';

/** Attributes stand before an item, not in it. */
const attributed =
  (rule: Rule): Rule =>
  (node) => {
    let from = node;
    for (
      let at = node.previousNamedSibling;
      at && /^attribute_item|comment$/.test(at.type);
      at = at.previousNamedSibling
    ) {
      if (at.type === 'attribute_item') from = at;
    }
    return [rule(node) ?? []].flat().map((declared) => ({ ...declared, from }));
  };

function nameOfType(type: Node | undefined): string | undefined {
  const inner = field(type, 'type') ?? field(type, 'name') ?? field(type, 'trait');
  return inner ? nameOfType(inner) : /\w+/.exec(type?.text ?? '')?.[0];
}

/** Inside `mod tests { … }`, `super` is the file's own module. */
function fromFile(specifier: string, depth: number): string {
  if (depth === 0 || !specifier.startsWith('super')) return specifier;
  const rest = specifier.replace(/^super(::)?/, '');
  return rest.startsWith('super') ? fromFile(rest, depth - 1) : `self${rest && '::'}${rest}`;
}

/** Tells how many inline modules are open at offsets, which must ascend. */
function moduleDepth(code: string): (offset: number) => number {
  const braces = code.matchAll(/(\bmod\s+\w+\s*)?\{|\}/g);
  const open: number[] = [];
  let next = braces.next();
  return (offset) => {
    for (; !next.done && next.value.index < offset; next = braces.next()) {
      if (next.value[0] === '}') open.pop();
      else open.push((open.at(-1) ?? 0) + (next.value[1] ? 1 : 0));
    }
    return open.at(-1) ?? 0;
  };
}

export const rust = onSharedReader({
  name: 'rust',
  dialects: { '.rs': 'rust' },
  tests: /(^|\/)(benches\/|tests?\.rs$)|_tests?\.rs$/,
  detachedMembers: true,
  imports: {
    separator: '::',
    spell: (name) => name.replaceAll('-', '_'),
    heads: 'named',
    signs:
      /^[ \t]*(?:pub(?:\([^)]*\))?[ \t]+)?use[ \t]|\binclude!\s*\((?!\s*concat!\(\s*env!)|#\[path\b/gm,
    homeOf: (path, hasFolder) =>
      hasFolder(path.slice(0, -3)) ? `${path.slice(0, -3)}/mod.rs` : path,
    isManifest: (name) => name === 'Cargo.toml',
    loadResolver: async () => (await import('./imports.ts')).rustResolver,
  },
  syntax: {
    declarations: {
      function_item: attributed(leaf('func')),
      function_signature_item: attributed(leaf('func')),
      macro_definition: attributed(leaf('func')),
      struct_item: attributed(owner('type')),
      union_item: attributed(owner('type')),
      field_declaration: attributed(leaf('var')),
      type_item: attributed(leaf('type')),
      associated_type: attributed(leaf('type')),
      enum_item: attributed(owner('enum')),
      enum_variant: leaf('const'),
      trait_item: attributed(owner('interface')),
      const_item: attributed(leaf('const')),
      static_item: attributed(leaf('var')),
      mod_item: (node) => field(node, 'body') && attributed(owner('namespace'))(node),
      impl_item: (node) => ({
        name: nameOfType(field(node, 'type')),
        members: [field(node, 'body')],
      }),
      foreign_mod_item: (node) => ({ name: undefined, members: [field(node, 'body')] }),
    },
    comments: 'line_comment block_comment',
    strings: 'string_literal raw_string_literal char_literal',
    annotations: 'attribute_item',
    isPublic: (signature) => signature.startsWith('pub'),
    imports(source) {
      const depthAt = moduleDepth(source.code);
      const used = importsBy(
        source,
        /\b(?:use|extern\s+crate)\s+([\w\s:{},*$#]{1,20000});/g,
        ([tree = ''], offset) =>
          importTree(tree.replaceAll('r#', ''), '::').map((one) => ({
            ...one,
            specifier: fromFile(one.specifier, depthAt(offset)),
          })),
      );
      const byPath = importsBy(
        source,
        /#\[path\s*=\s*"([^"\n]+)"\s*\][^;{]{0,300}?\bmod\s+(\w+)|\binclude!\s*\(\s*"([^"\n]+)"/g,
        ([file, name, included]) => ({
          specifier: `./${file ?? included}`,
          names: name ? [name] : [],
        }),
      );
      return [...used, ...byPath];
    },
    mentions: { separator: '::', lowerCase: 'qualified' },
  },
});
