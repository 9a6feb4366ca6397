/** One input of an operation. Its flag, its MCP schema, its type and its line in the reference all follow from this. */
export interface Parameter {
  type: 'text' | 'texts' | 'flag' | 'count' | 'number';
  about: string;
  /** The heading that help lists it under, in a command with many. */
  group?: string;
  /** What help calls its value. */
  value?: string;
  choices?: readonly string[];
  default?: string | number;
  /** The smallest count. */
  least?: number;
  required?: true;
  /** On the command line it is given by its position. */
  argument?: true;
  /** An argument that may be given as a flag too. */
  alsoFlag?: true;
  /** On the command line, `-` stands for stdin. */
  stdin?: true;
}

/** By their names in camel case. */
export type Parameters = Record<string, Parameter>;

export const text = (value: string, about: string) => ({ type: 'text', value, about }) as const;
export const texts = (value: string, about: string) => ({ type: 'texts', value, about }) as const;
export const flag = (about: string) => ({ type: 'flag', about }) as const;
export const decimal = (about: string) => ({ type: 'number', value: 'number', about }) as const;
export const count = (about: string, least = 1) =>
  ({ type: 'count', value: 'n', about, least }) as const;
export const prose = (about: string) => ({ ...text('text', about), stdin: true }) as const;

export function choice<const Choices extends readonly string[]>(
  value: string,
  about: string,
  choices: Choices,
) {
  return { type: 'text', value, about, choices } as const;
}

export const required = <P extends Parameter>(parameter: P) => ({
  ...parameter,
  required: true as const,
});
export const optionalArgument = <P extends Parameter>(parameter: P) => ({
  ...parameter,
  argument: true as const,
});
export const argument = <P extends Parameter>(parameter: P) =>
  required(optionalArgument(parameter));

export function orElse<P extends Parameter>(
  parameter: P,
  fallback: ValueOf<P> & (string | number),
) {
  return { ...parameter, default: fallback };
}

export function grouped<Inputs extends Parameters>(group: string, inputs: Inputs): Inputs {
  return Object.fromEntries(
    Object.entries(inputs).map(([name, one]) => [name, { ...one, group }]),
  ) as Inputs;
}

export const limit = (about: string, fallback: number) => orElse(count(about), fallback);

export const DRY_RUN = flag('Show the result and write nothing');
export const AT = text('rev', 'Answer as of this commit');

export const PATH_FILTER = text('path', 'Only records about this part of the repository');

type ValueOf<P extends Parameter> = P extends { choices: readonly (infer Choice)[] }
  ? Choice
  : { text: string; texts: string[]; flag: boolean; count: number; number: number }[P['type']];

type IsAlwaysThere = { required: true } | { default: unknown } | { type: 'flag' | 'texts' };

/** What an operation gets: checked, and with the defaults filled in. */
export type InputOf<Inputs extends Parameters> = {
  [Name in keyof Inputs]:
    | ValueOf<Inputs[Name]>
    | (Inputs[Name] extends IsAlwaysThere ? never : undefined);
};

/** How many items a limit cut from each list of a result, by the list's name. Null stands for some that were not counted. */
export type Omitted<List extends string> = Record<List, number | null>;
