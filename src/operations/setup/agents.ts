import { join } from 'node:path';
import { parse as parseToml } from 'smol-toml';
import { ignoredAmong } from '../../git/ignore.ts';
import { badInput } from '../../platform/errors.ts';
import { readIfPresent } from '../../platform/files.ts';
import { asRecord } from '../../platform/json.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { optionalArgument, texts } from '../contract/inputs.ts';
import { operation } from '../contract/operation.ts';
import type { Addition } from './settings/additions.ts';
import { applyAdditions, markedSection, withoutJson } from './settings/additions.ts';
import { jsonAt, withJson } from './settings/json-file.ts';

const SERVER = { command: 'recon', args: ['mcp'] };

const GUIDANCE = `## Recorded decisions

This repository keeps its decisions in \`.recon/\`. Use Recon's MCP tools, or its commands:

- \`recon orient\` at the start, and \`recon why <path>\` before you change code.
- \`recon decide "<title>" --reasoning "<why>" --affects <path>\` when you settle something that the code will not show.
- \`recon diff\` before you commit.`;

function mcpEntry(path: string): Addition {
  const keys = ['mcpServers', 'recon'];
  return {
    path,
    add: (text = '{}\n') => (jsonAt(text, path, keys) ? text : withJson(text, keys, SERVER)),
    remove: (text) =>
      JSON.stringify(jsonAt(text, path, keys)) === JSON.stringify(SERVER)
        ? withoutJson(text, path, keys)
        : text,
  };
}

/** A table cannot be added to where `mcp_servers` is written inline, so the entry goes inside the braces. */
function codexServer(path: string): Addition {
  const section = markedSection(
    path,
    ['# >>> recon', '# <<< recon'],
    '[mcp_servers.recon]\ncommand = "recon"\nargs = ["mcp"]',
  );
  const inline = ' recon = { command = "recon", args = ["mcp"] }';
  const read = (text: string) => {
    try {
      return parseToml(text.replace(/^\ufeff/, ''));
    } catch {
      return undefined;
    }
  };
  const hasServer = (text: string) => asRecord(read(text)?.mcp_servers)?.recon !== undefined;
  return {
    path,
    add(text = '') {
      if (hasServer(text)) return text;
      const withEntry = (separator: string) =>
        text.replace(/^[ \t]*["']?mcp_servers["']?\s*=\s*\{/m, `$&${inline}${separator}`);
      const added = [section.add(text), withEntry(''), withEntry(',')].find(hasServer);
      if (added === undefined) throw badInput(`${path} is not valid TOML. Mend it first.`);
      return added;
    },
    remove: (text) => section.remove(text).replace(`${inline},`, '').replace(inline, ''),
  };
}

function startUpHook(path: string, event: string, hook: unknown, empty = '{}\n'): Addition {
  const hooksIn = (text: string) =>
    [jsonAt(text, path, ['hooks', event]) ?? []].flat().map((one) => JSON.stringify(one));
  return {
    path,
    add: (text = empty) =>
      hooksIn(text).some((one) => one.includes('recon orient'))
        ? text
        : withJson(text, ['hooks', event, -1], hook),
    remove(text) {
      const at = hooksIn(text).indexOf(JSON.stringify(hook));
      return at < 0 ? text : withoutJson(text, path, ['hooks', event, at]);
    },
  };
}

const orientFor = (host: string) => ({
  hooks: [{ type: 'command', command: `recon orient --for ${host}` }],
});
const INSTRUCTIONS = markedSection(
  'AGENTS.md',
  ['<!-- recon:begin -->', '<!-- recon:end -->'],
  GUIDANCE,
);

const HOSTS: Record<string, Addition[]> = {
  claude: [
    mcpEntry('.mcp.json'),
    startUpHook('.claude/settings.json', 'SessionStart', orientFor('claude')),
  ],
  cursor: [
    mcpEntry('.cursor/mcp.json'),
    startUpHook(
      '.cursor/hooks.json',
      'sessionStart',
      { command: 'recon orient --for cursor' },
      '{\n  "version": 1\n}\n',
    ),
  ],
  codex: [
    codexServer('.codex/config.toml'),
    startUpHook('.codex/hooks.json', 'SessionStart', orientFor('codex')),
  ],
};

const HOST_NAMES = Object.keys(HOSTS);

/** Returns the files that changed. Without hosts, all of them. */
function changeAgents(
  { repository, places }: Workspace,
  install: boolean,
  typed: string[],
): { changed: string[]; ignored: string[]; warnings: string[] } {
  const { top } = repository;
  const hosts =
    typed.length > 0 ? typed.map((name) => name.toLowerCase().replace('-code', '')) : HOST_NAMES;
  const unknown = hosts.find((name) => !HOST_NAMES.includes(name));
  if (unknown !== undefined) {
    throw badInput(`The hosts are ${HOST_NAMES.join(', ')}, not "${unknown}".`);
  }
  const isInUse = (name: string) =>
    HOSTS[name]?.some(({ path, remove }) =>
      [readIfPresent(join(top, path))].some((text) => text !== undefined && remove(text) !== text),
    );
  const keepsInstructions =
    !install && HOST_NAMES.some((name) => !hosts.includes(name) && isInUse(name));
  const additions = [...new Set(hosts)]
    .flatMap((name) => HOSTS[name] ?? [])
    .concat(keepsInstructions ? [] : INSTRUCTIONS);

  const changed = applyAdditions(top, join(places.own, 'agents.json'), additions, install);
  const ignored = install
    ? ignoredAmong(
        repository,
        additions.map(({ path }) => path),
      )
    : [];
  const warnings = ignored.map(
    ({ path, rule }) => `Git ignores ${path}, by ${rule}, so it applies to this clone only.`,
  );
  return { changed, ignored: ignored.map(({ path }) => path), warnings };
}

const INPUTS = {
  hosts: optionalArgument(texts('host', `${HOST_NAMES.join(', ')}; all by default`)),
};

export const installAgents = operation({
  summary: 'Connect Claude Code, Cursor and Codex to Recon',
  about: 'Each gets the MCP server and a start-up hook, and AGENTS.md a short section.',
  inputs: INPUTS,
  examples: ['recon agents install claude'],
  run: async (workspace, { hosts }) => changeAgents(workspace, true, hosts),
});

export const uninstallAgents = operation({
  summary: 'Disconnect them',
  about: 'All else in their settings stays.',
  inputs: INPUTS,
  examples: ['recon agents uninstall'],
  run: async (workspace, { hosts }) => changeAgents(workspace, false, hosts),
});
