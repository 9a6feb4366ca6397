import * as fs from 'node:fs';
import { join } from 'node:path';
import { systemCode } from '../platform/errors.ts';
import { unlessAbsent } from '../platform/files.ts';
import { blobId, formatOfId, type ObjectFormat } from '../platform/hash.ts';
import { MAX_SOURCE_BYTES } from '../platform/limits.ts';
import type { Repository } from './repository.ts';
import { fields, startGit } from './run.ts';
import type { Entry } from './tree.ts';

/** What git said of the work tree, and the state of its index just before. */
export interface Status {
  indexStamp: string;
  output: Promise<string>;
}

/** What one look at the work tree leaves for the next. */
export interface Memory {
  /** Files whose content `git status` does not vouch for: assume-unchanged, skip-worktree and filtered ones. */
  hidden: string[];
  /** Path → [stat signature, entry], so that an uncommitted file is hashed once. */
  hashed: Record<string, [string, Entry]>;
  /** Git's index at this stamp was the stored tree, but for these paths. Absent where the disk has a say in the listing. */
  listed?: { stamp: string; differing: [path: string, entry: Entry | null][] };
}

export interface Observation {
  /** Equal fingerprints mean equal trees and equal history. */
  fingerprint: string;
  indexStamp: string;
  head: string | undefined;
  branch: string | undefined;
  /** Files that may differ from git's index. Undefined stands for a deleted one. */
  dirty: Map<string, Entry | undefined>;
  /** Files that are as git's index has them, but not as HEAD has. */
  staged: Map<string, Entry | undefined>;
  hashed: Memory['hashed'];
  /** Every path that differs from HEAD, staged or not. */
  uncommitted: string[];
  /** Those that git's index does not have. */
  untracked: string[];
}

const STATUS = [
  'status',
  '--porcelain=v2',
  '-z',
  '--branch',
  '--no-ahead-behind',
  '--no-renames',
  '--untracked-files=all',
  '--ignore-submodules=all',
];

/** File times can be this coarse, so a younger signature does not prove that a file is unchanged. */
const RACY_MS = 2100;

export function startStatus(repository: Repository): Status {
  return { indexStamp: stampIndex(repository), output: startGit(repository, STATUS) };
}

export function stampIndex(repository: Repository): string {
  return stamp(join(repository.gitDir, 'index'));
}

/** Changes when a shallow clone gains or loses history. */
export function stampShallow(repository: Repository): string {
  return stamp(join(repository.commonDir, 'shallow'));
}

function stamp(path: string): string {
  const stats = fs.statSync(path, { throwIfNoEntry: false });
  return stats ? signature(stats) : '';
}

function signature(stats: fs.Stats): string {
  return `${stats.ino}-${stats.size}-${stats.mtimeMs}-${stats.ctimeMs}`;
}

export async function observe(
  repository: Repository,
  status: Status,
  memory: Memory,
): Promise<Observation> {
  const output = await status.output;
  const { head, branch, changed, deleted, staged, untracked } = parseStatus(output);
  const dirty = new Map<string, Entry | undefined>(deleted.map((path) => [path, undefined]));
  const hashed: Memory['hashed'] = Object.create(null);
  const settled = Date.now() - RACY_MS;
  const marks: string[] = [];

  for (const listed of [...changed, ...untracked, ...memory.hidden]) {
    const path = listed.replace(/\/$/, '');
    const stats = unlessAbsent(() => fs.lstatSync(join(repository.top, path)));
    let entry: Entry | undefined;
    if (stats?.isFile()) {
      const now = signature(stats);
      const known = Object.hasOwn(memory.hashed, path) ? memory.hashed[path] : undefined;
      entry = known?.[0] === now ? known[1] : hashFile(repository, path, stats, formatOfId(head));
      if (entry && stats.ctimeMs < settled) hashed[path] = [now, entry];
    } else if (stats?.isSymbolicLink()) {
      entry = `link:${stats.mtimeMs}`;
    } else if (listed !== path) {
      entry = 'repo:';
    }
    dirty.set(path, entry);
    marks.push(`${entry}${path in hashed ? '' : '?'}`);
  }

  const { indexStamp } = status;
  const fingerprint = [indexStamp, stampShallow(repository), ...marks, output].join(' ');
  const uncommitted = [...dirty.keys(), ...staged.keys()];
  return { fingerprint, indexStamp, head, branch, dirty, staged, hashed, uncommitted, untracked };
}

/**
 *     # branch.oid <id>
 *     1 <XY> <sub> <mode> <mode> <mode> <id> <id> <path>
 *     u <XY> <sub> <mode> <mode> <mode> <mode> <id> <id> <id> <path>
 *     ? <path>
 */
function parseStatus(output: string) {
  let head: string | undefined;
  let branch: string | undefined;
  const changed: string[] = [];
  const untracked: string[] = [];
  const deleted: string[] = [];
  const staged: Observation['staged'] = new Map();
  const pathAfter = (line: string, count: number) => line.split(' ').slice(count).join(' ');
  for (const line of fields(output)) {
    if (line[0] === '?') {
      untracked.push(line.slice(2));
    } else if (line[0] === 'u') {
      changed.push(pathAfter(line, 10));
    } else if (line[0] === '1' && line[3] === 'D') {
      deleted.push(pathAfter(line, 8));
    } else if (line[0] === '1' && line[3] !== '.') {
      changed.push(pathAfter(line, 8));
    } else if (line[0] === '1') {
      staged.set(pathAfter(line, 8), line[2] === 'D' ? undefined : line.split(' ')[7]);
    } else if (line.startsWith('# branch.oid ') && line[13] !== '(') {
      head = line.slice(13);
    } else if (line.startsWith('# branch.head ') && line !== '# branch.head (detached)') {
      branch = line.slice(14);
    }
  }
  return { head, branch, changed, deleted, staged, untracked };
}

function hashFile(
  repository: Repository,
  path: string,
  stats: fs.Stats,
  format: ObjectFormat,
): Entry | undefined {
  if (stats.size > MAX_SOURCE_BYTES) return `large:${signature(stats)}`;
  try {
    const content = unlessAbsent(() => fs.readFileSync(join(repository.top, path)));
    return content && blobId(content, format);
  } catch (error) {
    // The last two are how Windows says that another program holds the file.
    if (!/^(EACCES|EPERM|EBUSY)$/.test(systemCode(error))) throw error;
    return `locked:${signature(stats)}`;
  }
}
