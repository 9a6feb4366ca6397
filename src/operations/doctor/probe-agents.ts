import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import type { Repository } from '../../git/repository.ts';
import { readIfPresent } from '../../platform/files.ts';
import { BUILD_ID } from '../../platform/installation.ts';
import type { Host } from '../agents/hosts.ts';
import { HOSTS } from '../agents/hosts.ts';
import { isConnected, settingsOf } from '../agents/settings.ts';
import { PROBE } from '../setup/hooks/script.ts';
import type { Fault } from './probe-hooks.ts';

export function connectedHosts({ top }: Repository): Host[] {
  return HOSTS.filter((host) => isConnected(top, host));
}

/** Runs Recon's own command as a host's shell would. What the settings of a branch say is only read. */
export function probeAgents(repository: Repository): Fault | undefined {
  const { top, env } = repository;
  for (const host of connectedHosts(repository)) {
    const outdated = settingsOf(host).find(({ path, add }) => {
      const text = readIfPresent(join(top, path));
      return add(text) !== text;
    });
    if (outdated)
      return {
        problem: `${outdated.path} lacks some of Recon's settings.`,
        remedy: `Run \`recon agents install ${host.name}\`.`,
      };
    const { stdout } = spawnSync('sh', ['-c', `recon agent-hook ${host.name} after`], {
      cwd: top,
      env: { ...env, [PROBE]: '1' },
      encoding: 'utf8',
      input: '',
      timeout: 20_000,
    });
    if (stdout?.trim() !== BUILD_ID) {
      return {
        problem: `The hooks of ${host.name} ${stdout?.trim() ? 'run another build of Recon' : 'find no `recon` on PATH that knows them, and do nothing'}.`,
        remedy: 'Install this Recon globally, or put it on the PATH with which the host starts.',
      };
    }
  }
  return undefined;
}
