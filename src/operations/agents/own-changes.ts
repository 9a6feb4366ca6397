import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Repository } from '../../git/repository.ts';
import { fields, tryGit } from '../../git/run.ts';
import { batches } from '../../platform/collections.ts';
import { lstatIfPresent, unlessAbsent } from '../../platform/files.ts';
import { folderOf } from '../../platform/paths.ts';
import { placeOf, splitRef } from '../../records/refs.ts';
import type { Finding } from '../../review/findings/finding.ts';
import type { Hit } from '../../rules/model/check-type.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import type { Conversation, Look } from './conversation.ts';

/** Tells a conversation's own changes from those of a teammate, the user or another conversation. */

/** File times and the hook's own start both lag a little. */
const SLACK_MS = 3000;
const UNFINISHED = ['MERGE_HEAD', 'CHERRY_PICK_HEAD', 'rebase-merge', 'rebase-apply'];
const REFLOG = 'logs/HEAD';

export function lookAt({ seen, repository: { gitDir } }: Workspace): Look {
  const { head = null, fingerprint = '', dirty = [], staged = [] } = seen ?? {};
  const entries = [...staged, ...dirty].map(([path, entry]) => [path, entry ?? null]);
  return {
    head,
    fingerprint,
    dirty: Object.fromEntries(entries),
    time: Date.now(),
    isMerging: UNFINISHED.some((name) => lstatIfPresent(join(gitDir, name))),
    logSize: lstatIfPresent(join(gitDir, REFLOG))?.size,
  };
}

/** Path → what it is in the later of two commits, where they differ. */
function changesOfCommits(
  repository: Repository,
  from: string,
  to: string,
): Map<string, string | null> {
  // :<mode> <mode> <id> <id> <status>\0<path>\0
  const listed = fields(
    tryGit(repository, ['diff-tree', '-r', '-z', '--no-renames', from, to, '--']) ?? '',
  );
  return new Map(
    [...batches(listed, 2)].map(([line = '', path = '']) => [
      path,
      line.endsWith('D') ? null : (line.split(' ')[3] ?? null),
    ]),
  );
}

/** What was committed here since a look, as the reflog tells. A pull, a switch or a reset brings other people's work. */
function committedSince(
  repository: Repository,
  look: Look,
): { paths: Map<string, string | null>; isMixed: boolean } {
  const log =
    tryGit(repository, ['log', '-g', '-100', '--date=unix', '--format=%H %gd %gs', 'HEAD', '--']) ??
    '';
  const entries = [...log.matchAll(/^(\w+) \S*\{(\d+)\} (.*)/gm)];
  const written = look.logSize && unlessAbsent(() => readFileSync(join(repository.gitDir, REFLOG)));
  const added = written ? written.subarray(look.logSize).toString().split('\n').length - 1 : 0;
  const end = entries.findIndex(
    ([, id, time], at) => at >= added && id === look.head && Number(time) * 1000 <= look.time,
  );
  // The commit that finishes a merge has the other side's files too, but those were there at the look.
  const finishing = /^(commit \((merge|cherry-pick)\)|rebase.* \(continue\)):/;
  const paths = new Map<string, string | null>();
  let isMixed = end < 0;
  for (const [at, [, id = '', , what = '']] of [
    ...entries.slice(0, Math.max(end, 0)).entries(),
  ].reverse()) {
    const earlier = entries[at + 1]?.[1] ?? id;
    if (/^(commit( \(amend\))?|revert):/.test(what) || (look.isMerging && finishing.test(what)))
      for (const change of changesOfCommits(repository, earlier, id)) paths.set(...change);
    else isMixed ||= earlier !== id;
  }
  return { paths, isMixed };
}

/**
 * What changed between two looks. An edit names its files. A shell command owns what nobody else does,
 * unless that is older than the command.
 */
export function stepBetween(
  repository: Repository,
  [before, now]: [Look, Look],
  others: Conversation[],
  tool: { paths: string[] } | { durationMs?: number } | undefined,
) {
  const committed = before.head === now.head ? undefined : committedSince(repository, before);
  const entries = new Map([...(committed?.paths ?? []), ...Object.entries(now.dirty)]);
  const changed = [...entries].filter(([path, entry]) => before.dirty[path] !== entry);
  const isClaimed = ([path, entry]: [string, string | null]) =>
    others.some(({ files }) => files[path] === entry);
  const hasMerged = now.isMerging && (!before.isMerging || before.head !== now.head);
  const free = changed.filter((change) => !hasMerged && !isClaimed(change)).map(([path]) => path);
  const isInTime = (path: string, durationMs = Number.POSITIVE_INFINITY) =>
    (lstatIfPresent(join(repository.top, path))?.ctimeMs ?? now.time) >=
    now.time - durationMs - SLACK_MS - process.uptime() * 1000;
  const own =
    tool && 'paths' in tool
      ? tool.paths
      : free.filter((path) => tool && isInTime(path, tool.durationMs));
  return {
    own,
    /** Nobody is known to have made them. */
    unclaimed: free.filter((path) => !own.includes(path)),
    /** Whether anything else changed too. */
    isMixed: committed?.isMixed === true || changed.some(([path]) => !own.includes(path)),
  };
}

/** What tells one violation, or one finding without any, from another. */
const keyOfHit = ({ key }: Finding, hit?: Hit) => (hit ? `${key} ${hit.at} ${hit.what}` : key);

export function keysOf(finding: Finding): string[] {
  return finding.hits?.length ? finding.hits.map((hit) => keyOfHit(finding, hit)) : [finding.key];
}

/** The findings with only the violations that pass a test. One without any is tested by its record and its ref. */
export function narrowed(
  findings: Finding[],
  isWanted: (key: string, places: string[]) => boolean,
): Finding[] {
  return findings.flatMap((finding) => {
    const { hits = [], path, subject, type } = finding;
    const place = type === 'ref' ? (placeOf(splitRef(subject)) ?? []) : [];
    if (hits.length === 0) return isWanted(finding.key, [path, place].flat()) ? finding : [];
    const wanted = hits.filter((hit) =>
      isWanted(keyOfHit(finding, hit), [hit.path, ...(hit.via ?? [])]),
    );
    return wanted.length > 0 ? { ...finding, hits: wanted, hit_count: wanted.length } : [];
  });
}

export const isAmong = (places: string[], paths: string[]) =>
  places.some((place) => paths.some((path) => path === place || folderOf(path) === place));
