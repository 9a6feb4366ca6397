import { execFileSync } from 'node:child_process';
import { findRepository } from '../src/git/repository.ts';
import { checkInput } from '../src/operations/contract/check-input.ts';
import { diff, type Report } from '../src/operations/review/diff.ts';
import { Workspace } from '../src/workspace/workspace.ts';
import { ENV, type Scratch } from './scratch.ts';

/** Diffs a repository's real commits as if they had been made with some files in `.recon/`. */
export class Replay {
  readonly #workspace: Workspace;
  readonly #knowledge: string;

  constructor(
    private readonly scratch: Scratch,
    files: Record<string, string>,
  ) {
    for (const [path, text] of Object.entries(files)) scratch.write(`.recon/${path}`, text);
    scratch.git('add', '.recon');
    this.#knowledge = scratch.git('write-tree', '--prefix=.recon/');
    this.#workspace = new Workspace(findRepository(scratch.dir, ENV));
  }

  #copy(commit: string, message: string, ...options: string[]): string {
    const { scratch } = this;
    const listing = `${scratch.git('ls-tree', commit)}\n040000 tree ${this.#knowledge}\t.recon\n`;
    const tree = execFileSync('git', ['mktree', '--missing'], {
      cwd: scratch.dir,
      input: listing,
      encoding: 'utf8',
    }).trim();
    return scratch.git('commit-tree', tree, '-m', message, ...options);
  }

  reportOn(commit: string, message: string): Promise<Report> {
    const before = this.#copy(`${commit}^`, 'Before', '-p', `${commit}^`);
    const range = `${before}..${this.#copy(commit, message, '-p', before)}`;
    return this.#workspace.turn(() =>
      diff.run(this.#workspace, checkInput(diff.inputs, { range })),
    );
  }
}
