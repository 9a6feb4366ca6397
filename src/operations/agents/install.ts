import { realpathSync } from 'node:fs';
import { join } from 'node:path';
import { ignoredAmong } from '../../git/ignore.ts';
import { unique, uniqueBy } from '../../platform/collections.ts';
import { badInput } from '../../platform/errors.ts';
import { lstatIfPresent, unlessAbsent } from '../../platform/files.ts';
import { findLogs } from '../../records/documents/logs.ts';
import type { FileEdits } from '../../workspace/file-edits.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { applyEdits, planFiles } from '../../workspace/write.ts';
import { DRY_RUN, optionalArgument, texts } from '../contract/inputs.ts';
import { operation } from '../contract/operation.ts';
import { planAdditions } from '../settings/additions.ts';
import { instructionsOf, isConnected } from './host-files.ts';
import { HOST_NAMES, HOSTS, type Host } from './hosts.ts';
import { guidanceIn, settingsOf } from './settings.ts';

const INSTRUCTION_FILES = unique(HOSTS.flatMap(({ instructions }) => instructions));

function hostsMeant(typed: string[], isDefault: (host: Host) => boolean): Host[] {
  const names = typed.map((name) => name.toLowerCase().replace(/-(code|cli)$|^github-/, ''));
  const unknown = names.find((name) => !HOST_NAMES.includes(name));
  if (unknown !== undefined)
    throw badInput(`The hosts are ${HOST_NAMES.join(', ')}, not "${unknown}".`);
  return HOSTS.filter((host) => (names.length > 0 ? names.includes(host.name) : isDefault(host)));
}

export async function changeAgents(workspace: Workspace, install: boolean, typed: string[]) {
  const plan = await planFiles(workspace, (edits) => planAgents(workspace, edits, install, typed));
  const written = await applyEdits(workspace, plan, `${install ? '' : 'dis'}connecting agents`);
  return { ...plan.value, ...written, warnings: [...plan.value.warnings, ...written.warnings] };
}

export async function planAgents(
  workspace: Workspace,
  edits: FileEdits,
  install: boolean,
  typed: string[],
) {
  const { repository, places } = workspace;
  const hasLog =
    install && findLogs((await workspace.currentTree()).files).some(({ kind }) => !kind);
  const { top } = repository;
  const has = (path: string) => lstatIfPresent(join(top, path)) !== undefined;
  const hosts = hostsMeant(typed, ({ signs }) => !install || !signs || signs.some(has));
  // A file that pulls AGENTS.md in, or is a link to it, needs no guidance of its own.
  const real = (path: string) => unlessAbsent(() => realpathSync(join(top, path))) ?? path;
  const readBy = (host: Host) => instructionsOf(top, host);
  const staying = HOSTS.filter(
    (host) => !install && !hosts.includes(host) && isConnected(top, host),
  );
  const stillRead = staying.map((host) => real(readBy(host)));
  const stillServed = staying.flatMap(({ servers }) => servers.map(({ path }) => path));
  const guided = install
    ? hosts.map(readBy)
    : INSTRUCTION_FILES.filter((path) => !stillRead.includes(real(path)));
  const additions = [
    ...settingsOf(hosts).filter(({ path }) => !stillServed.includes(path)),
    ...uniqueBy(guided, real).map((path) => guidanceIn(path, hasLog)),
  ];
  const changed = planAdditions(edits, join(places.own, 'agents.json'), additions, install);
  const ignored = install
    ? ignoredAmong(
        repository,
        additions.map(({ path }) => path),
      )
    : [];
  const warnings = ignored.map(
    ({ path, rule }) => `Git ignores ${path}, by ${rule}, so it applies to this clone only.`,
  );
  return {
    hosts: hosts.map(({ name }) => name),
    changed,
    ignored: ignored.map(({ path }) => path),
    warnings,
  };
}

export const installAgents = operation({
  summary: 'Connect coding agents to Recon',
  about:
    'Each host gets the MCP server, hooks around every edit, and a short section in its instructions.',
  inputs: {
    hosts: optionalArgument(
      texts(
        'host',
        `${HOST_NAMES.join(', ')}. By default the first three, and the others where the repository shows signs of them`,
      ),
    ),
    dryRun: DRY_RUN,
  },
  examples: ['recon agents install claude'],
  run: async (workspace, { hosts }) => changeAgents(workspace, true, hosts),
});

export const uninstallAgents = operation({
  summary: 'Disconnect them',
  about: 'All else in their settings stays.',
  inputs: {
    hosts: optionalArgument(texts('host', `${HOST_NAMES.join(', ')}; all by default`)),
    dryRun: DRY_RUN,
  },
  examples: ['recon agents uninstall'],
  run: async (workspace, { hosts }) => changeAgents(workspace, false, hosts),
});
