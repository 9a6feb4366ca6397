import type { Parameter, Parameters } from '../operations/contract/inputs.ts';
import { flag, text } from '../operations/contract/inputs.ts';

/** How an operation's inputs look on the command line. */

export const GLOBAL_INPUTS = {
  json: flag('Print the result as JSON'),
  C: text('dir', 'Run as if started in this folder'),
  help: flag('Show this help'),
};

export interface Flag extends Parameter {
  input: string;
  /** As it is typed: `--dry-run`. */
  name: string;
}

function flagName(input: string): string {
  return input === 'C'
    ? '-C'
    : `--${input.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
}

export function flagsOf(inputs: Parameters): Flag[] {
  return Object.entries(inputs)
    .filter(([, { argument, alsoFlag }]) => !argument || alsoFlag)
    .map(([input, parameter]) => ({ ...parameter, input, name: flagName(input) }));
}

export function argumentsOf(inputs: Parameters): [input: string, Parameter][] {
  return Object.entries(inputs).filter(([, { argument }]) => argument);
}

/** In cac's notation: `<required>`, `[optional]` and `[...many]`. */
function argumentName(input: string, { type, required }: Parameter): string {
  const name = type === 'texts' ? `...${input}` : input;
  return required ? `<${name}>` : `[${name}]`;
}

export function usageOf(inputs: Parameters): string {
  return argumentsOf(inputs)
    .map(([input, parameter]) => argumentName(input, parameter))
    .join(' ');
}

export function spelledIn(inputs: Parameters, input: string): string {
  return inputs[input]?.argument ? `<${input}>` : flagName(input);
}

/** Each argument and flag as help shows it, with what it means. */
export function inputRows(inputs: Parameters): [string, string][] {
  const meaningOf = ({ about, choices, default: fallback, stdin }: Parameter) =>
    `${about}${choices ? `: ${choices.join(', ')}` : ''}${fallback === undefined ? '' : ` (default ${fallback})`}${stdin ? '; - reads stdin' : ''}`;
  const spelled = ({ name, value, type }: Flag) =>
    `${name}${value ? ` <${value}>` : ''}${type === 'texts' ? '...' : ''}`;
  return [
    ...argumentsOf(inputs).map(([input, parameter]): [string, string] => [
      argumentName(input, parameter),
      meaningOf(parameter),
    ]),
    ...flagsOf(inputs).map((one): [string, string] => [spelled(one), meaningOf(one)]),
  ];
}
