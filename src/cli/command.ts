import type { InputOf, Parameters } from '../operations/contract/inputs.ts';
import type { Described } from '../operations/contract/operation.ts';
import type { Session } from '../operations/session.ts';
import type { Rendered } from '../render/views/view.ts';

export interface Stream {
  write(text: string): void;
  isTerminal: boolean;
  /** A terminal's columns. */
  width?(): number | undefined;
}

/** The process, as far as a command may touch it. */
export interface Io {
  cwd: string;
  env: Record<string, string | undefined>;
  stdout: Stream;
  stderr: Stream;
  readStdin(limit?: number): string;
  /** One key from a person at a terminal. Absent where there is none. */
  readKey?(): Promise<string>;
}

export interface Output extends Rendered {
  json?: unknown;
  exitCode?: number;
}

/** A command that is no operation, since it only makes sense as a process. */
export interface BuiltIn<Inputs extends Parameters = Parameters> extends Described<Inputs> {
  run(input: InputOf<Inputs>, session: Session, io: Io): Promise<Output>;
}

export function builtIn<Inputs extends Parameters>(declared: BuiltIn<Inputs>): BuiltIn<Inputs> {
  return declared;
}
