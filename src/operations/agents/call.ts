import { fileURLToPath } from 'node:url';
import { asRecord, parseJson } from '../../platform/json.ts';
import { HOSTS } from './hosts.ts';

/** What a host tells a hook, whichever way it spells that. */
export interface HookCall {
  conversation: string;
  /** A subagent has a context of its own. */
  agent: string;
  /** The folder that it works in, and then any others of its workspace. */
  folders: string[];
  tool: string;
  /** Of a shell command: its text, and how long it ran, where the host says so. */
  command: string;
  durationMs: number | undefined;
  /** As the host gave them. */
  paths: string[];
  /** The pieces of text that an edit replaces. */
  replaced: string[];
  /** The model is already going on because of an earlier hook at the end. */
  isRepeat: boolean;
  /** The conversation was compacted, cleared or resumed, so this is no start of new work. */
  isContinued: boolean;
  /** The host that made the call, where the call shows it. */
  host: string | undefined;
}

const PATH_KEYS = ['file_path', 'filePath', 'path', 'notebook_path', 'target_file', 'files'];
const OLD_KEYS = ['old_string', 'oldString', 'old_str'];
/** A run of lines that a patch keeps or removes. */
const OLD_IN_PATCH = /(?:^[ -].*\n?)+/gm;
const IN_PATCH = /^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+?)\r?$/gm;

const isText = (value: unknown): value is string => typeof value === 'string' && value !== '';

/** Cursor gives `/c:/Users/…`, as in the path of an address. */
export const asPath = (given: string) =>
  given.startsWith('file://') ? fileURLToPath(given) : given.replace(/^\/(?=[a-z]:[\\/])/i, '');

export function readCall(json: string): HookCall {
  const payload = asRecord(parseJson(json)) ?? {};
  const first = (...keys: string[]) =>
    keys
      .map((key) => [payload[key]].flat()[0])
      .find((value) => typeof value === 'string' && value !== '') as string | undefined;
  const given = payload.tool_input ?? payload.toolArgs;
  const input = asRecord(typeof given === 'string' ? parseJson(given) : given) ?? { patch: given };
  const patches = ['command', 'patch', 'input'].flatMap((key) => input[key] ?? []).join('\n');
  const edits = [input, input.replacements ?? [], input.edits ?? []].flat().map(asRecord);
  const valuesOf = (keys: string[]) =>
    edits.flatMap((edit) => keys.flatMap((key) => edit?.[key] ?? []));
  const paths = [
    ...valuesOf(PATH_KEYS),
    ...[...patches.matchAll(IN_PATCH)].map(([, path]) => path),
  ];
  const replaced = [
    ...valuesOf(OLD_KEYS),
    ...(patches.match(OLD_IN_PATCH) ?? []).map((run) => run.replace(/^./gm, '')),
  ];
  return {
    conversation: first('conversation_id', 'session_id', 'sessionId') ?? 'unnamed',
    agent: first('agent_id') ?? '',
    folders: [first('cwd'), payload.workspace_roots].flat().filter(isText).map(asPath),
    command: [input.command ?? input.cmd ?? []].flat().join(' '),
    durationMs: [payload.duration_ms, payload.duration].find((value) => typeof value === 'number'),
    tool: first('tool_name', 'toolName') ?? '',
    paths: paths.filter(isText).map(asPath),
    replaced: replaced.filter(isText),
    isRepeat:
      payload.stop_hook_active === true ||
      Number(payload.loop_count) > 0 ||
      /^(aborted|error)$/.test(String(payload.status)),
    isContinued: /^(compact|resume)$/.test(String(payload.source)),
    host: HOSTS.find(({ signature }) => signature && signature in payload)?.name,
  };
}
