import { cac } from 'cac';
import type { Parameters } from '../operations/contract/inputs.ts';
import { badInput, messageOf } from '../platform/errors.ts';
import { didYouMean } from '../platform/suggest.ts';
import { argumentsOf, type Flag, flagsOf, GLOBAL_INPUTS, usageOf } from './flags.ts';

export interface Parsed {
  /** The operation's inputs, as the text that was typed. */
  given: Record<string, string | string[] | boolean>;
  json: boolean;
  help: boolean;
  folder: string | undefined;
}

/** cac turns `007` into 7 and takes `- use it` for flags, so every value reaches it behind this. */
const SHIELD = '\u0001';

/** cac rewrites names with dashes and with `no-`, so it gets each flag by its position. */
const alias = (index: number) => `flag${index}`;

function shield(command: string, flags: Flag[], words: string[]): string[] {
  const help = `See \`recon ${command} --help\`.`;
  const names = flags.map(({ name }) => name);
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
      const index = names.findIndex(
        (name) => name.replace(/^-+/, '') === (typed === 'h' ? 'help' : typed),
      );
      const flag = flags[index];
      if (!flag) {
        throw badInput(
          `\`recon ${command}\` has no flag "${word.split('=')[0]}".${didYouMean(`--${typed}`, names)} ${help}`,
        );
      }
      if (flag.type === 'flag' && attached !== undefined)
        throw badInput(`${flag.name} takes no value. ${help}`);
      const value = flag.type === 'flag' ? '' : (attached ?? words[++at]);
      const isFlag = attached === undefined && value !== '-C' && names.includes(value ?? '');
      if (value === undefined || isFlag) throw badInput(`${flag.name} needs a value. ${help}`);
      shielded.push(`--${alias(index)}=${SHIELD}${value}`);
    }
  }
  return shielded;
}

export function parseWords(command: string, inputs: Parameters, words: string[]): Parsed {
  const flags = flagsOf({ ...inputs, ...GLOBAL_INPUTS });
  const cli = cac('recon');
  const definition = cli.command(`run ${usageOf(inputs)}`);
  for (const index of flags.keys()) definition.option(`--${alias(index)} <value>`, '');
  const { args, options } = cli.parse(['', '', 'run', ...shield(command, flags, words)], {
    run: false,
  });

  const values: Parsed['given'] = {};
  const set = (input: string, type: string, shielded: readonly string[]) => {
    const texts = shielded.map((value) => value.slice(SHIELD.length));
    if (texts[0] === undefined) return;
    if (input in values || (texts.length > 1 && type !== 'texts' && type !== 'flag')) {
      throw badInput(`${flags.find((flag) => flag.input === input)?.name} may be given only once.`);
    }
    values[input] = type === 'flag' || (type === 'texts' ? texts : texts[0]);
  };
  for (const [index, { input, type }] of flags.entries())
    set(input, type, [options[alias(index)] ?? []].flat());
  try {
    if (!values.help) definition.checkRequiredArgs();
    definition.checkUnusedArgs();
  } catch (error) {
    const problem = messageOf(error).startsWith('missing')
      ? 'An argument is missing'
      : 'There are too many arguments; quote text that has spaces';
    throw badInput(`${problem}. Usage: recon ${command} ${usageOf(inputs)}`.trim());
  }
  for (const [at, [input, { type }]] of argumentsOf(inputs).entries()) {
    set(input, type, args.slice(at, type === 'texts' ? undefined : at + 1));
  }
  const { json, help, C: folder, ...given } = values;
  return {
    given,
    json: json === true || given.format === 'json',
    help: help === true,
    folder: folder?.toString(),
  };
}
