import { argument, choice } from '../operations/contract/inputs.ts';
import { groupBy, unique } from '../platform/collections.ts';
import { builtIn } from './command.ts';
import type { Command } from './commands.ts';
import { type Flag, flagsOf, GLOBAL_INPUTS } from './flags.ts';

/** A command or a family of commands, with what may follow it. */
interface CompletionStep {
  /** The words so far. The top level has none. */
  name: string;
  next: { word: string; summary: string }[];
  flags: Flag[];
}

async function steps(listed: Command[]): Promise<CompletionStep[]> {
  const visible = listed.filter(({ group, operation }) => group || operation);
  const commands = await Promise.all(
    visible.map(async ({ name, load }) => ({ words: name.split(' '), ...(await load()) })),
  );
  const families = groupBy(
    commands.filter(({ words }) => words.length > 1),
    ({ words: [first = ''] }) => first,
  );
  const single = commands.filter(({ words }) => words.length === 1);
  const lastWords = (own: typeof commands) =>
    own.map(({ words, summary }) => ({ word: words.at(-1) ?? '', summary }));
  const heads = [...families].map(([word, own]) => ({
    word,
    summary: unique(lastWords(own).map((one) => one.word)).join(', '),
  }));
  return [
    ...commands.map(({ words, inputs }) => ({
      name: words.join(' '),
      next: [],
      flags: flagsOf({ ...inputs, ...GLOBAL_INPUTS }),
    })),
    ...[...families].map(([name, own]) => ({ name, next: lastWords(own), flags: [] })),
    { name: '', next: [...lastWords(single), ...heads], flags: [] },
  ];
}

/** Sets `offer` to the words that may follow `$said`, or leaves it empty where a path is likelier. */
function caseStatement(all: CompletionStep[]): string {
  const branches = all.flatMap(({ name, next, flags }) => {
    if (next.length > 0)
      return `'${name && `${name} `}') offer='${next.map(({ word }) => word).join(' ')}' ;;`;
    const values = flags.flatMap((flag) =>
      flag.choices ? `'${name} '*'${flag.name} ') offer='${flag.choices.join(' ')}' ;;` : [],
    );
    return [
      ...values,
      `'${name} '*) [[ $current != -* ]] || offer='${flags.map((flag) => flag.name).join(' ')}' ;;`,
    ];
  });
  return ['case $said in', ...branches.map((branch) => `  ${branch}`), 'esac']
    .map((line) => `  ${line}`)
    .join('\n');
}

const bash = (all: CompletionStep[]) => `_recon() {
  local current=\${COMP_WORDS[COMP_CWORD]} said= offer= word
  for word in "\${COMP_WORDS[@]:1:COMP_CWORD-1}"; do said+="$word "; done
${caseStatement(all)}
  COMPREPLY=($(compgen -W "$offer" -- "$current"))
}
complete -o default -F _recon recon git-recon
`;

const zsh = (all: CompletionStep[]) => `#compdef recon git-recon
_recon() {
  local current=\${words[CURRENT]} said= offer= word
  for word in "\${(@)words[2,CURRENT-1]}"; do said+="$word "; done
${caseStatement(all)}
  if [[ -n $offer ]]; then compadd -- \${=offer}; else _files; fi
}
if [[ \${funcstack[1]} == _recon ]]; then _recon "$@"; else compdef _recon recon git-recon; fi
`;

function fish(all: CompletionStep[]): string {
  const quoted = (text: string) => `'${text.replace(/['\\]/g, '\\$&')}'`;
  const lines = all.flatMap(({ name, next, flags }) => {
    const when = (rest: string) => `complete -c recon -n "__recon_said '^${name}${rest}'"`;
    const optionOf = ({ name: flag, type, choices }: Flag) => {
      const value = choices ? ` -x -a '${choices.join(' ')}'` : ' -r';
      return `${flag.replace(/^--/, '-l ').replace(/^-C/, '-s C')}${type === 'flag' ? '' : value}`;
    };
    return [
      ...next.map(({ word, summary }) => `${when('\\$')} -f -a ${word} -d ${quoted(summary)}`),
      ...flags.map((flag) => `${when('( |\\$)')} ${optionOf(flag)} -d ${quoted(flag.about)}`),
    ];
  });
  return `function __recon_said
  set -l said (commandline -opc)
  string match -qr -- $argv[1] "$said[2..]"
end
${lines.join('\n')}
complete -c git-recon -w recon
`;
}

export const completionOf = (commands: Command[]) =>
  builtIn({
    summary: 'Print a script that completes commands and flags',
    inputs: { shell: argument(choice('shell', 'Your shell', ['bash', 'zsh', 'fish'])) },
    examples: [
      'recon completion bash > ~/.local/share/bash-completion/completions/recon',
      'recon completion fish > ~/.config/fish/completions/recon.fish',
    ],
    run: async ({ shell }) => ({ raw: { bash, zsh, fish }[shell](await steps(commands)) }),
  });
