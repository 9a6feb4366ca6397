import { BY_PATH, onSharedReader } from '../shared-reader/language.ts';
import { field, importsBy, leaf } from '../shared-reader/syntax.ts';
export const shell = onSharedReader({
  name: 'shell',
  calls: { bareCalls: true },
  dialects: { '.sh': 'bash', '.bash': 'bash' },
  bytesPerMs: 700,
  tests: /[_.-]test\.(ba)?sh$/,
  script: true,
  imports: BY_PATH,
  syntax: {
    declarations: {
      function_definition: leaf('func'),
      variable_assignment(node) {
        const name = field(node, 'name')?.text ?? '';
        return /^[A-Z][A-Z\d_]*$/.test(name) ? { kind: 'var', name } : undefined;
      },
    },
    through:
      'declaration_command if_statement else_clause elif_clause list compound_statement redirected_statement',
    comments: 'comment',
    strings: 'string raw_string heredoc_body',
    interpolations: 'command_substitution',
    imports: (source) =>
      importsBy(
        source,
        /(?<=^[ \t]{0,80}|[;&|] |\b(?:then|do) )(?:source|\.)[ \t]+([^\n;&|]+)/gm,
        ([written = '']) => {
          // A script finds its neighbours through a variable or `dirname`, so only the end of the path tells.
          const path = /(?:^|[)}]\/|\$\w+\/)([\w./-]+)(?:\s|$)/.exec(
            written.replace(/['"]/g, ''),
          )?.[1];
          return path ? { specifier: path } : { specifier: '', computed: true };
        },
      ),
    calls: /(?<=^[ \t]{0,80}|[;&|(!] ?|\b(?:if|then|do|else) )([A-Za-z_][\w:-]*)(?![\w=:-])/gm,
  },
});
