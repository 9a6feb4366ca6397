import { realpathSync } from 'node:fs';
import { basename, dirname, join, relative, resolve } from 'node:path';
import type { Repository } from '../../git/repository.ts';
import { unique } from '../../platform/collections.ts';
import { unlessAbsent } from '../../platform/files.ts';
import { asRecord, parseJson } from '../../platform/json.ts';
import { cleanPath } from '../../platform/paths.ts';
import { HOSTS } from './hosts.ts';

/** What a host tells a hook, whichever way it spells that. */
export interface HookCall {
  conversation: string;
  /** A subagent has a context of its own. */
  agent: string;
  folder: string | undefined;
  tool: string;
  /** As the host gave them. */
  paths: string[];
  /** The model is already going on because of an earlier hook at the end. */
  isRepeat: boolean;
  /** The conversation was compacted, cleared or resumed, so this is no start of new work. */
  isContinued: boolean;
  /** The host that made the call, where the call shows it. */
  host: string | undefined;
}

const PATH_KEYS = ['file_path', 'filePath', 'path', 'notebook_path', 'target_file', 'files'];
const IN_PATCH = /^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+?)\r?$/gm;

export function readCall(json: string): HookCall {
  const payload = asRecord(parseJson(json)) ?? {};
  const first = (...keys: string[]) =>
    keys
      .map((key) => [payload[key]].flat()[0])
      .find((value) => typeof value === 'string' && value !== '') as string | undefined;
  const given = payload.tool_input ?? payload.toolArgs;
  const input = asRecord(typeof given === 'string' ? parseJson(given) : given) ?? { patch: given };
  const patches = ['command', 'patch', 'input'].flatMap((key) => input[key] ?? []).join('\n');
  const paths = [
    ...PATH_KEYS.flatMap((key) => input[key] ?? []),
    ...[...patches.matchAll(IN_PATCH)].map(([, path]) => path),
  ];
  return {
    conversation: first('conversation_id', 'session_id', 'sessionId') ?? 'unnamed',
    agent: first('agent_id') ?? '',
    folder: first('cwd', 'workspace_roots'),
    tool: first('tool_name', 'toolName') ?? '',
    paths: paths.filter((path) => typeof path === 'string'),
    isRepeat:
      payload.stop_hook_active === true ||
      Number(payload.loop_count) > 0 ||
      /^(aborted|error)$/.test(String(payload.status)),
    isContinued: /^(compact|resume)$/.test(String(payload.source)),
    host: HOSTS.find(({ signature }) => signature && signature in payload)?.name,
  };
}

/** Those of a call's paths that are in the repository, from its top level. */
export function pathsOf({ paths, folder }: HookCall, { top, cwd }: Repository): string[] {
  const real = (path: string): string =>
    unlessAbsent(() => realpathSync(path)) ?? join(real(dirname(path)), basename(path));
  const inside = paths.map((path) => cleanPath(relative(top, real(resolve(folder ?? cwd, path)))));
  return unique(inside.flatMap((path) => path?.normalize('NFC') ?? []));
}
