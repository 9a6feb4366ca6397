import type { Workspace } from '../../workspace/workspace.ts';
import type { InputOf, Parameters } from './inputs.ts';

/** What help and the reference say of a command. */
export interface Described<Inputs extends Parameters = Parameters> {
  summary: string;
  about?: string;
  inputs: Inputs;
  examples: string[];
}

/** One thing that Recon does. The command line, the MCP server and the library all run it from this. */
export interface Operation<Inputs extends Parameters = Parameters, Result = unknown>
  extends Described<Inputs> {
  /** Returns what `--json` prints. It never prints. */
  run(workspace: Workspace, input: InputOf<Inputs>): Promise<Result>;
  /** Whether this result makes the command exit 2. */
  fails?(result: Result, input: InputOf<Inputs>): boolean;
  /** What its result lists as broken, which need not be added to it. `in_records` leaves out the files that do not load. */
  reportsProblems?: 'all' | 'in_records';
}

/** Only ties the types of a declaration together. */
export function operation<Inputs extends Parameters, Result>(
  declared: Operation<Inputs, Result>,
): Operation<Inputs, Result> {
  return declared;
}
