import { existsSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { type Environment, findRepository } from '../git/repository.ts';
import { explain, ReconError, spellInputs } from '../platform/errors.ts';
import { CLI_PATH } from '../platform/installation.ts';
import { asRecord } from '../platform/json.ts';
import { Workspace } from '../workspace/workspace.ts';
import { loadOperation, type OperationName } from './catalogue.ts';
import { checkInput, splitLists } from './contract/check-input.ts';
import type { InputOf, Parameters } from './contract/inputs.ts';
import type { Operation } from './contract/operation.ts';

function stampOfProgram(): string {
  const stats = statSync(CLI_PATH, { throwIfNoEntry: false });
  return `${stats?.ino} ${stats?.ctimeMs}`;
}

export interface Caller {
  /** How its users write the name of an input. */
  spell(input: string): string;
  /** Ends the call early. One that has begun to write files is finished instead. */
  cancelled?: AbortSignal;
}

export interface Performed {
  name: OperationName;
  operation: Operation;
  input: InputOf<Parameters>;
  result: unknown;
}

/** The sentences that a result has for its caller, beside the answer. */
export function warningsOf(result: unknown): string[] {
  const warnings = asRecord(result)?.warnings;
  return Array.isArray(warnings) && typeof warnings[0] === 'string' ? warnings : [];
}

/** Runs operations in one repository, for as long as an adapter lives. */
export class Session {
  #workspace: Workspace | undefined;
  readonly #program = stampOfProgram();

  /** `restart` tells this adapter's users how to begin again. */
  constructor(
    readonly folder: string,
    private readonly env: Environment,
    private readonly restart: string,
  ) {}

  /** The repository around the folder, opened on first use. */
  get workspace(): Workspace {
    this.#workspace ??= new Workspace(findRepository(this.folder, this.env));
    return this.#workspace;
  }

  lookAhead(): this {
    try {
      this.workspace.lookAhead();
    } catch {
      // The operation meets the same fault, once its input is known to be good.
    }
    return this;
  }

  /** A session like this one, in another folder. */
  at(folder: string): Session {
    return new Session(folder, this.env, this.restart);
  }

  /** The workspace, if an operation has read its index. */
  get synced(): Workspace | undefined {
    return this.#workspace?.seen ? this.#workspace : undefined;
  }

  /** Calls may overlap, and run in the order of their arrival. Whatever goes wrong is thrown as a `ReconError`. */
  async perform(
    name: OperationName,
    given: unknown,
    { spell, cancelled }: Caller,
  ): Promise<Performed> {
    try {
      return await this.inTurn(async (workspace) => {
        const operation = await loadOperation(name);
        const input = checkInput(operation.inputs, given);
        const { cwd, top } = workspace.repository;
        splitLists(operation.inputs, input, (path) =>
          [cwd, top].some((from) =>
            existsSync(resolve(from, path.replace(/^(file|package):/, ''))),
          ),
        );
        workspace.dryRun = 'dryRun' in input ? input.dryRun === true : undefined;
        const result = await operation.run(workspace, input);
        const warnings = warningsOf(result);
        for (const [at, warning] of warnings.entries()) warnings[at] = spellInputs(warning, spell);
        return { name, operation, input, result };
      }, cancelled);
    } catch (thrown) {
      const error = explain(thrown);
      error.message = spellInputs(error.message, spell);
      throw error;
    }
  }

  /** Runs some work after all that was begun before it. */
  async inTurn<T>(work: (workspace: Workspace) => Promise<T>, cancelled?: AbortSignal): Promise<T> {
    this.#requireUnchanged();
    const { workspace } = this;
    return workspace.turn(() => {
      workspace.budget.spend();
      return work(workspace);
    }, cancelled);
  }

  /** Code of two builds must not mix, and a folder that is gone must not be made again. */
  #requireUnchanged(): void {
    const gitDir = this.#workspace?.repository.gitDir;
    if (stampOfProgram() !== this.#program) {
      throw new ReconError(
        'restart_needed',
        `Recon was upgraded or removed while it ran. ${this.restart}`,
      );
    }
    if (gitDir !== undefined && !existsSync(`${gitDir}/HEAD`)) {
      throw new ReconError(
        'restart_needed',
        `The repository is no longer at ${this.#workspace?.repository.top}. ${this.restart}`,
      );
    }
  }

  /** Waits for the calls that were begun. */
  async close(): Promise<void> {
    const workspace = this.#workspace;
    await workspace
      ?.turn(async () => {
        if (existsSync(workspace.repository.gitDir)) workspace.close();
      })
      .catch(() => {
        // All that matters was committed. What is lost here is only cached.
      });
  }
}
