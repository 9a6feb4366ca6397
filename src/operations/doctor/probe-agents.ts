import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import type { Repository } from '../../git/repository.ts';
import { systemCode } from '../../platform/errors.ts';
import { readIfPresent } from '../../platform/files.ts';
import { BUILD_ID } from '../../platform/installation.ts';
import { NOT_FOUND, tethered } from '../../platform/processes.ts';
import { isConnected } from '../agents/host-files.ts';
import type { Host } from '../agents/hosts.ts';
import { HOSTS, harmless } from '../agents/hosts.ts';
import { settingsOf } from '../agents/settings.ts';
import { PROBE } from '../setup/hooks/script.ts';
import type { Fault } from './probe-hooks.ts';

/** Those that this machine lacks are passed over. */
const SHELLS: [string, ...string[]][] = [
  ['sh', '-c'],
  ['pwsh', '-NoProfile', '-NonInteractive', '-Command'],
  ['powershell.exe', '-NoProfile', '-NonInteractive', '-Command'],
];

export function connectedHosts({ top }: Repository): Host[] {
  return HOSTS.filter((host) => isConnected(top, host));
}

/** Runs Recon's own command as a host's shell would. What the settings of a branch say is only read. */
export function probeAgents(repository: Repository): Fault | undefined {
  const { top, env } = repository;
  for (const host of connectedHosts(repository)) {
    const outdated = settingsOf([host]).find(({ path, add }) => {
      const text = readIfPresent(join(top, path));
      return add(text) !== text;
    });
    if (outdated)
      return {
        problem: `${outdated.path} lacks some of Recon's settings, or has older ones.`,
        remedy: `Run \`recon agents install ${host.name}\`.`,
      };
  }
  // The command is the same for all hosts but for their names, and PowerShell is slow to start.
  const command = harmless(`recon agent-hook ${connectedHosts(repository)[0]?.name} after`);
  for (const [shell, ...flags] of SHELLS) {
    // Windows would look for the shell in the current folder first.
    const options = {
      cwd: process.platform === 'win32' ? repository.gitDir : top,
      env: { ...env, [PROBE]: '1' },
      encoding: 'utf8',
      input: '',
      timeout: 20_000,
    } as const;
    const { stdout, status, error } = spawnSync(
      ...tethered(shell, [...flags, command], { ...options, stdio: ['pipe', 'pipe', 'pipe'] }),
    );
    if (systemCode(error) === 'ENOENT' || status === NOT_FOUND || stdout?.trim() === BUILD_ID)
      continue;
    return {
      problem: `In ${shell}, the agents' hooks ${stdout?.trim() ? 'run another build of Recon' : 'find no `recon` on PATH that knows them, and do nothing'}.`,
      remedy: 'Install this Recon globally, or put it on the PATH with which the host starts.',
    };
  }
  return undefined;
}
