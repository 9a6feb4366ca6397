import { cac } from 'cac';
import { badInput, messageOf } from '../platform/errors.ts';
import { didYouMean } from '../platform/suggest.ts';
import { type Command, Input } from './command.ts';

export const GLOBAL_OPTIONS = {
  '--json': 'Print the result as JSON',
  '-C <dir>': 'Run as if started in this folder',
  '--help': 'Show this help',
};

/** cac turns `007` into 7 and takes `- use it` for flags, so every value reaches it behind this. */
const SHIELD = '\u0001';

function optionsOf(command: Command) {
  return Object.keys({ ...command.options, ...GLOBAL_OPTIONS }).map((spec) => ({
    name: spec.replace(/^-+| .*/g, ''),
    takesValue: spec.includes('<'),
    repeats: spec.endsWith('...'),
  }));
}

export function parseInput(name: string, command: Command, words: string[]): Input {
  const options = optionsOf(command);
  const help = `See \`recon ${name} --help\`.`;
  // cac rewrites names with dashes and with `no-`, so it gets each flag by its position.
  const alias = (index: number) => `flag${index}`;
  const shielded: string[] = [];
  for (let at = 0, flagsEnded = false; at < words.length; at++) {
    const word = words[at] ?? '';
    const [, typed, attached] =
      (!flagsEnded && /^--?([A-Za-z][\w.-]*)(?:=(.*))?$/s.exec(word)) || [];
    if (word === '--' && !flagsEnded) {
      flagsEnded = true;
    } else if (typed === undefined) {
      shielded.push(SHIELD + word);
    } else {
      const index = options.findIndex((option) => option.name === (typed === 'h' ? 'help' : typed));
      const option = options[index];
      if (!option) {
        throw badInput(
          `\`recon ${name}\` has no flag "${word.split('=')[0]}".${didYouMean(
            `--${typed}`,
            options.map((o) => `--${o.name}`),
          )} ${help}`,
        );
      }
      if (!option.takesValue && attached !== undefined) {
        throw badInput(`--${typed} takes no value. ${help}`);
      }
      const value = option.takesValue ? (attached ?? words[++at]) : '';
      const isFlag = attached === undefined && options.some((other) => value === `--${other.name}`);
      if (value === undefined || isFlag) throw badInput(`--${typed} needs a value. ${help}`);
      shielded.push(`--${alias(index)}=${SHIELD}${value}`);
    }
  }

  const cli = cac('recon');
  const definition = cli.command(`run ${command.args ?? ''}`);
  for (const index of options.keys()) definition.option(`--${alias(index)} <value>`, '');
  const parsed = cli.parse(['', '', 'run', ...shielded], { run: false });
  const flags = new Map<string, string[]>();
  for (const [index, option] of options.entries()) {
    const values = [(parsed.options[alias(index)] as string | string[] | undefined) ?? []].flat();
    if (values.length > 1 && option.takesValue && !option.repeats) {
      throw badInput(`--${option.name} may be given only once.`);
    }
    if (values.length > 0) {
      flags.set(
        option.name,
        values.map((value) => value.slice(1)),
      );
    }
  }
  try {
    if (!flags.has('help')) definition.checkRequiredArgs();
    definition.checkUnusedArgs();
  } catch (error) {
    const problem = messageOf(error).startsWith('missing')
      ? 'An argument is missing'
      : 'There are too many arguments; quote text that has spaces';
    throw badInput(`${problem}. Usage: recon ${name} ${command.args ?? ''}`.trim());
  }
  return new Input(
    parsed.args.map((arg) => arg.slice(1)),
    flags,
  );
}
