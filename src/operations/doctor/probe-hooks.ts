import { join } from 'node:path';
import type { Repository } from '../../git/repository.ts';
import { fields, runGit } from '../../git/run.ts';
import { readIfPresent } from '../../platform/files.ts';
import { BUILD_ID, CLI_PATH } from '../../platform/installation.ts';
import { Db } from '../../sqlite/sqlite.ts';
import { wantedHooks } from '../setup/hooks/install.ts';
import { isInstalled, reachesLegacy } from '../setup/hooks/managers.ts';
import { findHookPlace, type HookPlace, reachesBlock, scriptPath } from '../setup/hooks/place.ts';
import { flawOf, hasBlock, PROBE } from '../setup/hooks/script.ts';

export interface Fault {
  problem: string;
  remedy: string;
}

export const INSTALL = 'Run `recon hooks install`.';
const ANSWER = /^Reached Recon (\w+) at (.*)$/m;

/** What a hook says in place of its work. It fails if this Node cannot load SQLite. */
export function answerProbe(): string {
  new Db(':memory:').close();
  return `Reached Recon ${BUILD_ID} at ${CLI_PATH}`;
}

/** Has git run each hook as far as the end of Recon's block, and no further. */
export function probeHooks(repository: Repository): Fault | undefined {
  const place = findHookPlace(repository);
  const faults = wantedHooks(repository, place).flatMap((hook) => {
    const fault = examine(repository, place, hook);
    return fault ? [{ hook, ...fault }] : [];
  });
  const [first] = faults;
  if (!first) return undefined;
  const names = faults.map(({ hook }) => hook).join(', ');
  const cause = faults.every(({ problem }) => problem === first.problem)
    ? ''
    : ` In ${first.hook}:`;
  return {
    problem: `Git does not reach Recon in ${names} (${place.folder}).${cause} ${first.problem}`,
    remedy: first.remedy,
  };
}

function examine(repository: Repository, place: HookPlace, hook: string): Fault | undefined {
  const path = join(place.folder, hook);
  if (hasBlock(path) || !isInstalled(repository, place, hook)) {
    return (
      inspect(place, hook) ??
      probe(repository, place, [...withoutConfiguredHooks(repository), 'hook', 'run', hook])
    );
  }
  // A manager would run its other commands too, so only Recon's own script is tried.
  const script = reachesLegacy(place, hook) ? `${path}.legacy` : scriptPath(repository, hook);
  return probe(repository, place, ['-c', 'alias.recon-probe=!sh', 'recon-probe', script]);
}

/** The faults that show without running anything. A hook that has one is not safe to probe. */
function inspect(place: HookPlace, hook: string): Fault | undefined {
  const script = join(place.folder, hook);
  const remedy = place.shared ? 'Run `recon hooks install --shared`.' : INSTALL;
  if (!hasBlock(script)) return { problem: "Recon's block is missing.", remedy };
  if (place.byHusky) {
    const stub = readIfPresent(join(place.gitFolder, hook)) ?? '';
    if (!reachesBlock(place, hook) || !/^#!.*\n\. "[^\n]*\/h"\s*$/.test(stub)) {
      return { problem: 'Husky is not active in this worktree.', remedy: 'Run `npx husky`.' };
    }
  } else if (!reachesBlock(place, hook)) {
    return { problem: 'The hook is not executable.', remedy: `Run \`chmod +x ${script}\`.` };
  }
  const flaw = flawOf(script);
  if (flaw === 'altered') return { problem: "Recon's block is out of date or was edited.", remedy };
  if (flaw) return { problem: "Commands come before Recon's block, and can skip it.", remedy };
  return undefined;
}

function probe(repository: Repository, place: HookPlace, args: string[]): Fault | undefined {
  const { stdout, stderr } = runGit(repository, args, { env: { [PROBE]: '1' }, timeoutMs: 60_000 });
  // `git hook` came with git 2.36.
  if (stderr.includes("'hook' is not a git command")) return undefined;
  const output = `${stdout}${stderr}`.trim();
  const [, build, path] = ANSWER.exec(output) ?? [];
  if (build === BUILD_ID) return undefined;
  if (build) return { problem: `It runs another build, ${path}.`, remedy: INSTALL };
  if (output) {
    const remedy = `${INSTALL} If that does not help, check the hook's first line.`;
    return { problem: `It says: ${output.split('\n')[0]}`, remedy };
  }
  const remedy = `${INSTALL} If that does not help, see whether HUSKY=0 is set.`;
  return { problem: 'It runs no Recon.', remedy: place.byHusky ? remedy : INSTALL };
}

/** Newer versions of git also run hooks that the config names. */
function withoutConfiguredHooks(repository: Repository): string[] {
  const args = ['config', '-z', '--name-only', '--get-regexp', '^hook\\..*\\.event$'];
  const keys = fields(runGit(repository, args).stdout.toString());
  return keys.flatMap((key) => ['-c', key.replace(/event$/, 'enabled=false')]);
}
