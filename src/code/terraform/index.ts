import type { Node } from 'web-tree-sitter';
import { cleanPath, folderOf } from '../../platform/paths.ts';
import { onSharedReader } from '../shared-reader/language.ts';
import { childOfType, childrenOfType, type Declared, importsBy } from '../shared-reader/syntax.ts';

/** Blocks go by the addresses that Terraform gives them, as in `aws_s3_bucket.logs` and `var.region`. */
function block(node: Node): Declared {
  const [type = '', ...labels] = childrenOfType(node, 'identifier', 'string_lit').map(({ text }) =>
    text.replaceAll('"', ''),
  );
  if (type === 'locals') return { name: 'local', members: [childOfType(node, 'body')] };
  const owners = [...(type === 'resource' ? [] : [type === 'variable' ? 'var' : type]), ...labels];
  return {
    kind: /^(variable|output)$/.test(type) ? 'const' : 'type',
    name: owners.pop(),
    owners,
    minor: true,
  };
}

export const terraform = onSharedReader({
  name: 'terraform',
  dialects: { '.tf': 'hcl', '.tofu': 'hcl', '.tfvars': 'hcl', '.hcl': 'hcl' },
  tests: /\.tftest\.hcl$/,
  data: true,
  linking: undefined,
  imports: {
    separator: '/',
    isManifest: () => false,
    async loadResolver() {
      const { resolverOf } = await import('../shared-reader/by-path.ts');
      return () =>
        resolverOf((from, name) => ({
          name,
          place: name.startsWith('.') ? cleanPath(`${folderOf(from)}/${name}`) : undefined,
        }));
    },
  },
  syntax: {
    declarations: {
      block,
      attribute: (node) => ({ kind: 'const', name: node.firstChild?.text, minor: true }),
    },
    through: 'body',
    comments: 'comment',
    strings: 'string_lit quoted_template heredoc_template',
    imports: (source) =>
      importsBy(source, /\bsource\s*=\s*"([^"$\n]+)"/g, ([specifier = '']) => ({ specifier })),
  },
});
