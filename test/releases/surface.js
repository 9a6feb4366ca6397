import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';

const ROUTE = 'GET /orders';

/** A script's view of Recon. They run in this order, in the stored repository, each with `--json`. */
export const COMMAND_LINES = [
  ['sync'],
  ['status'],
  ['orient'],
  ['why', 'internal/store/store.go', 'internal', ROUTE],
  ['find', 'OpenStore', '--callers', '--callees'],
  ['find', 'OpenStore'],
  ['find', 'OpenStor'],
  ['find', '--list-packages'],
  ['find', '--imports-of', 'main.go'],
  ['find', '--imported-by', 'internal/store'],
  ['recall', 'store', '--depth', '2', '--all'],
  ['show', 'decision:2'],
  ['thoughts'],
  ['impact', 'OpenStore', 'server'],
  ['sql', 'SELECT id, key, title FROM decisions'],
  ['graph', '--flows'],
  ['list'],
  ['rule', 'list'],
  ['edges'],
  ['entity', 'show', 'Payments'],
  ['entity', 'list'],
  ['entity', 'neighbors', 'Payments'],
  ['entity', 'path', 'Payments', 'Checkout'],
  ['entity', 'stats'],
  ['flows', 'list'],
  ['flows', 'show', ROUTE],
  ['flows', 'entries'],
  ['flows', 'outcomes'],
  ['flows', 'questions'],
  ['features', 'list'],
  ['features', 'show', 'F-001'],
  ['features', 'suggest'],
  ['features', 'export', '--check'],
  ['snapshot', 'diff', 'HEAD~2', '--flows', '--exit-code'],
  ['snapshot', 'verify', '--stale', '--strict'],
  ['snapshot', 'verify', '--since', 'HEAD'],
  ['snapshot', 'log'],
  ['snapshot', 'list'],
  ['snapshot', 'export'],
  ['hooks', 'status'],
  ['snapshot', 'heal', '--dry-run'],
  ['snapshot', 'restore', 'first', '--exact', '--dry-run'],
  ['snapshot', 'import', 'docs/adr', '--dry-run'],
  ['rule', 'add', 'Nothing opens it', '--type', 'grep_absent', '--pattern', 'OpenStore'],
  ['decide', 'ExitError ends a command', '--affects', 'main.go', '--supersedes', '1'],
  ['decide', '--update', '2', '--confidence', 'low', '--dry-run'],
  ['pattern', '--archive', '1'],
  ['edges', '--create', '--from', 'decision:2', '--relation', 'related', '--to', 'go.mod'],
  ['edges', '--delete', '--from', 'decision:2', '--relation', 'related', '--to', 'go.mod'],
  ['decide', '--remove', '2'],
  ['think', 'A later thought', '--previous', '1', '--confidence', '2'],
  ['entity', 'add', 'Billing', '--type', 'org'],
  ['entity', 'relate', 'Billing', 'owns', 'Checkout'],
  ['entity', 'log'],
  ['entity', 'unrelate', 'Billing', 'owns', 'Checkout'],
  ['entity', 'merge', 'Billing', 'Payments'],
  ['entity', 'remove', 'Checkout'],
  ['flows', 'connect', 'Serve', 'Audit', '--type', 'event'],
  ['flows', 'annotate', ROUTE, 'It is cached', '--dimension', 'logic'],
  ['flows', 'import', 'notes.jsonl'],
  ['features', 'add', 'Auditing'],
  ['snapshot', 'save', 'second'],
  ['snapshot', 'rebuild'],
  ['agents', 'install'],
  ['agents', 'uninstall'],
  ['init'],
  ['doctor'],
  ['hooks', 'install', '--verify'],
  ['hooks', 'uninstall'],
];

/** Each path into a JSON value with the type there, as in `.results[].ref string`. Null says nothing. */
export function fieldsOf(value, path = '') {
  if (value === null) return [];
  if (typeof value !== 'object') return [`${path} ${typeof value}`];
  const inner = Array.isArray(value)
    ? value.flatMap((item) => fieldsOf(item, `${path}[]`))
    : Object.entries(value).flatMap(([key, item]) => fieldsOf(item, `${path}.${key}`));
  return [...new Set([`${path} ${Array.isArray(value) ? 'array' : 'object'}`, ...inner])];
}

/** `run` gives the `status` and the `stdout` of a command line. */
export function flagsOf(run, command) {
  return [...run(...command.split(' '), '--help').stdout.matchAll(/^ {2}(-[\w-]+)( <)?/gm)].map(
    ([, flag, value]) => (value ? `${flag} <value>` : flag),
  );
}

export function columnsOf(run) {
  const query = `SELECT s.name || '.' || c.name AS name FROM sqlite_schema s, pragma_table_info(s.name) c`;
  return JSON.parse(run('sql', query, '--json').stdout).map(({ name }) => name);
}

/** Each tool's parameters with their types and choices, and which of them it requires. */
export async function toolsOf(cli, { dir, env }) {
  const client = new Client({ name: 'test', version: '1' });
  const args = [cli, 'mcp', '--tools', 'all'];
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args, cwd: dir, env }),
  );
  const { tools } = await client.listTools().finally(() => client.close());
  const parameters = tools.flatMap(({ name: tool, inputSchema }) =>
    Object.entries(inputSchema.properties).flatMap(([name, { type, enum: choices = [] }]) => [
      `${tool}.${name} ${type}`,
      ...choices.map((choice) => `${tool}.${name}=${choice}`),
    ]),
  );
  const required = Object.fromEntries(
    tools.map(({ name, inputSchema }) => [name, inputSchema.required ?? []]),
  );
  return { parameters, required };
}
