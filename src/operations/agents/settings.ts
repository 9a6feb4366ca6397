import { parse as parseToml } from 'smol-toml';
import { groupBy } from '../../platform/collections.ts';
import { badInput } from '../../platform/errors.ts';
import { asRecord } from '../../platform/json.ts';
import type { Addition } from '../settings/additions.ts';
import { markedSection, withoutJson } from '../settings/additions.ts';
import { jsonAt, withJson } from '../settings/json-file.ts';
import type { Host, Moment } from './hosts.ts';
import { MOMENTS } from './hosts.ts';

const SERVER = { command: 'recon', args: ['mcp'] };

const guidance = (hasLog: boolean) => `## Recorded decisions

This repository keeps its decisions in \`.recon/\`. Use Recon's MCP tools, or its commands:

- \`recon orient\` at the start, and \`recon why <path>\` before you change code.
- \`recon ${hasLog ? 'adr new "<title>" --decision' : 'decide "<title>" --reasoning'} "<why>" --affects <path>\` when you settle something that the code will not show.
- \`recon diff\` before you commit.`;

export const guidanceIn = (path: string, hasLog: boolean) =>
  markedSection(path, ['<!-- recon:begin -->', '<!-- recon:end -->'], guidance(hasLog));

function jsonServer(path: string, key: string): Addition {
  const keys = [key, 'recon'];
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
function tomlServer(path: string): Addition {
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

/** The command of an entry that has one. */
function commandOf(entry: unknown): string {
  const { hooks = [entry] } = asRecord(entry) ?? {};
  const commands = [hooks].flat().map((hook) => asRecord(hook)?.command ?? asRecord(hook)?.bash);
  return commands.length === 1 ? String(commands[0]) : '';
}

const EARLIER = /^recon (agent-hook \w+ \w+ 2>\/dev\/null \|\| true|orient --for \w+)$/;

/** An entry that runs Recon and nothing else, from this release or an earlier one. */
const isOwn = (entry: unknown) =>
  EARLIER.test(commandOf(entry)) || /^recon agent-hook \w+ \w+; exit 0$/.test(commandOf(entry));

/** What a team added to an earlier entry, such as a time limit, stays. */
function renewed(old: unknown, wanted: object): object {
  const inner = (entry: unknown) => [asRecord(entry)?.hooks].flat().map(asRecord)[0];
  return {
    ...asRecord(old),
    ...wanted,
    hooks: inner(wanted) && [{ ...inner(old), ...inner(wanted) }],
  };
}

function hookAt(
  { name, hooksFile: path, isVersioned, events, tools, shells, compactions, entry }: Host,
  moment: Moment,
): Addition {
  const keys = ['hooks', events[moment] ?? ''];
  const command = `recon agent-hook ${name} ${moment}`;
  const matchers: Partial<Record<Moment, string>> = {
    before: tools,
    after: `${tools}|${shells}`,
    failed: shells,
    compact: compactions,
  };
  const wanted = entry(command, matchers[moment]);
  const entriesIn = (text: string) => [jsonAt(text, path, keys) ?? []].flat();
  return {
    path,
    remove(text) {
      const at = entriesIn(text).findIndex(isOwn);
      return at < 0 ? text : withoutJson(text, path, [...keys, at]);
    },
    add(text = isVersioned ? '{\n  "version": 1\n}\n' : '{}\n') {
      const entries = entriesIn(text);
      const at = entries.findIndex((one) => EARLIER.test(commandOf(one)));
      if (at >= 0) return withJson(text, [...keys, at], renewed(entries[at], wanted));
      // One that the team has adjusted counts too.
      return JSON.stringify(entries).includes(command)
        ? text
        : withJson(text, [...keys, -1], wanted);
    },
  };
}

/** Several additions to one file, as one. */
function together(additions: Addition[]): Addition[] {
  return [...groupBy(additions, ({ path }) => path)].map(([path, own]) => ({
    path,
    add: (text) => own.reduce((sofar: string | undefined, { add }) => add(sofar), text) ?? '',
    remove: (text) => own.reduce((sofar, { remove }) => remove(sofar), text),
  }));
}

/** The MCP servers and the hooks of some hosts. */
export function settingsOf(hosts: Host[]): Addition[] {
  return together(
    hosts.flatMap((host) => [
      ...host.servers.map(({ path, key }) => (key ? jsonServer(path, key) : tomlServer(path))),
      ...MOMENTS.filter((moment) => host.events[moment]).map((moment) => hookAt(host, moment)),
    ]),
  );
}
