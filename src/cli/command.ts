import { badInput } from '../platform/errors.ts';
import type { Lines } from '../render/parts/layout.ts';
import type { Workspace } from '../workspace/workspace.ts';

export interface Output {
  json: unknown;
  text: Lines;
  /** A document for another program, printed in place of `text` with no changes. */
  raw?: string;
  warnings?: string[];
  exitCode?: number;
}

export interface Context {
  /** The repository around the current folder, opened on first use. */
  readonly workspace: Workspace;
  cwd: string;
  env: Record<string, string | undefined>;
  readStdin(): string;
}

export interface Command {
  /** What follows the name, in cac's notation: `<required> [optional] [...many]`. */
  args?: string;
  /** Flag → what it does. `<value>` takes one, and `<value>...` may be repeated. */
  options?: Record<string, string>;
  about?: string;
  examples: string[];
  /** It reports problems itself, so none are added on stderr. */
  reportsProblems?: true;
  run(input: Input, context: Context): Promise<Output>;
}

/** A command's arguments and flags, all as the text that was typed. */
export class Input {
  constructor(
    readonly args: string[],
    private readonly flags: ReadonlyMap<string, string[]>,
  ) {}

  has(name: string): boolean {
    return this.flags.has(name);
  }

  text(name: string): string | undefined {
    return this.flags.get(name)?.[0];
  }

  required(name: string): string {
    const text = this.text(name);
    if (text === undefined) throw badInput(`Give --${name}.`);
    return text;
  }

  list(name: string): string[] {
    return this.flags.get(name) ?? [];
  }

  count(name: string, fallback: number, least = 1): number {
    const text = this.text(name);
    if (text === undefined) return fallback;
    if (/^\d{1,9}$/.test(text) && Number(text) >= least) return Number(text);
    throw badInput(`--${name} must be a whole number from ${least} up, not "${text}".`);
  }

  choice<Choice extends string>(name: string, choices: readonly [Choice, ...Choice[]]): Choice {
    const text = this.text(name) ?? choices[0];
    const choice = choices.find((known) => known === text);
    if (choice === undefined) {
      throw badInput(`--${name} must be one of ${choices.join(', ')}, not "${text}".`);
    }
    return choice;
  }

  /** The one of these flags that was given, if any. */
  oneOf(...names: string[]): string | undefined {
    const [first, second] = names.filter((name) => this.has(name));
    if (second) throw badInput(`--${first} and --${second} cannot go together.`);
    return first;
  }

  /** Refuses every flag that would be silently ignored in this mode. */
  allowOnly(mode: string, ...names: string[]): void {
    const stray = [...this.flags.keys()].find(
      (name) => ![mode, 'json', 'C', ...names].includes(name),
    );
    if (stray) throw badInput(`--${stray} does not go with --${mode}.`);
  }
}
