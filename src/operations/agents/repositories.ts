import { dirname, join, relative, resolve } from 'node:path';
import type { Environment } from '../../git/repository.ts';
import { unique } from '../../platform/collections.ts';
import { readIfPresent, realPath, writeAtomically } from '../../platform/files.ts';
import { cleanPath } from '../../platform/paths.ts';
import { privateFolder } from '../../sqlite/places.ts';
import { topAround } from '../../workspace/top-around.ts';
import type { HookCall } from './call.ts';
import { fileNameOf, forgetOld } from './conversation.ts';

/** Which repositories a hook's call is about. The host may be in one, and its edit in another. */

const MOST_REPOSITORIES = 6;
const IN_COMMAND =
  /(?:\b(?:cd|pushd|Set-Location)\s+|\s-C\s+|[\s>=](?=["']?(?:\/|\.\.[/\\]|[A-Za-z]:[/\\])))(?:"([^"]+)"|'([^']+)'|([^\s;&|)]+))/g;

/** No repository is sure to hear the end of a conversation, so the list of those that it worked in lies outside them. */
function listOf({ conversation }: HookCall, env: Environment): string {
  return join(privateFolder(env), 'conversations', `${fileNameOf(conversation)}.txt`);
}

/** The repositories that use Recon, each with the paths of the edit in it. */
export function placesOf(call: HookCall, cwd: string, env: Environment, isEdit: boolean) {
  const home = resolve(cwd, call.folders[0] ?? '.');
  const full = (path: string) => realPath(resolve(home, path));
  const named = [...call.command.slice(0, 4000).matchAll(IN_COMMAND)].map(
    (match) => match[1] ?? match[2] ?? match[3] ?? '.',
  );
  const files = isEdit ? call.paths.map(full) : [];
  const roots = unique([home, ...call.folders].flatMap((folder) => topAround(full(folder)) ?? []));
  const touched = unique(
    (isEdit ? files : named.slice(0, 20).map(full)).flatMap((path) => topAround(path) ?? []),
  );
  const strangers = touched.filter((top) => !roots.includes(top));
  const list = isEdit && strangers.length === 0 ? undefined : listOf(call, env);
  const earlier = (list && readIfPresent(list)?.split('\n')) || [];
  if (list && strangers.some((top) => !earlier.includes(top))) {
    forgetOld(dirname(list));
    writeAtomically(list, unique([...earlier, ...strangers]).join('\n'), { durable: false });
  }
  const tops = isEdit
    ? touched
    : unique([...roots, ...touched, ...earlier.flatMap((top) => topAround(top) ?? [])]);
  return tops.slice(0, MOST_REPOSITORIES).map((top) => ({
    top,
    paths: unique(
      files.flatMap(
        (file) =>
          (topAround(file) === top && cleanPath(relative(top, file))?.normalize('NFC')) || [],
      ),
    ),
  }));
}
