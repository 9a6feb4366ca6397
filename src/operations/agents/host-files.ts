import { realpathSync } from 'node:fs';
import { join } from 'node:path';
import { lstatIfPresent, readIfPresent, unlessAbsent } from '../../platform/files.ts';
import { isReconPath } from '../../records/record-paths.ts';
import type { Host } from './hosts.ts';

const PULLS_IN = /^@(\.\.?\/)?AGENTS\.md\s*$/m;

export function isConnected(top: string, host: Host): boolean {
  return /recon (agent-hook|orient --for) /.test(readIfPresent(join(top, host.hooksFile)) ?? '');
}

/** The file that a host takes instructions from. One that only pulls AGENTS.md in stands for that. */
export function instructionsOf(top: string, { instructions }: Host): string {
  const path =
    instructions.find((one) => lstatIfPresent(join(top, one))) ?? instructions.at(-1) ?? '';
  return PULLS_IN.test(readIfPresent(join(top, path)) ?? '') ? 'AGENTS.md' : path;
}

/** Whether a host has a guide or a rule file in its context without Recon. CLAUDE.md is often a link to AGENTS.md. */
export function isLoadedBy(top: string, host: Host, document: string): boolean {
  if (isReconPath(document)) return false;
  const real = (path: string) => unlessAbsent(() => realpathSync(join(top, path)));
  const isPulledIn = host.instructions.some((path) =>
    PULLS_IN.test(readIfPresent(join(top, path)) ?? ''),
  );
  const isHidden =
    document === 'AGENTS.md' &&
    !isPulledIn &&
    host.hidesAgents?.some((name) => lstatIfPresent(join(top, name)));
  const isCut =
    (lstatIfPresent(join(top, document))?.size ?? 0) > (host.mostBytes ?? Number.POSITIVE_INFINITY);
  if (isHidden || isCut) return false;
  return host.loads.test(document) || real(instructionsOf(top, host)) === real(document);
}
