import { batches, remember } from '../platform/collections.ts';
import { type GitPlace, notFetched, runGit, tryGit } from './run.ts';

export interface NoContent {
  /** Completes "The file is …". */
  unread: string;
  tooLarge?: true;
}

export const TOO_LARGE: NoContent = { unread: 'too large', tooLarge: true };
export const NOT_FETCHED: NoContent = { unread: 'not in this clone' };
const LFS_POINTER = 'version https://git-lfs.github.com/spec/v1\n';

/** A pointer says nothing about the file that it stands for. */
export function unlessPointer(content: Buffer): Buffer | NoContent {
  const isPointer = content.length < 1024 && content.indexOf(LFS_POINTER) === 0;
  return isPointer ? { unread: 'kept in git-lfs' } : content;
}

const BATCH_BYTES = 48 * 1024 * 1024;

const MOST_KEPT_BYTES = 24 * 1024 * 1024;
/** The latest blobs by id. A review asks for the same ones at each step, and each ask would start git. */
const recent = new WeakMap<GitPlace, { bytes: number; byId: Map<string, Buffer> }>();

/** Reads blobs from the object database, given as (label, id), in bounded memory. */
export function* readBlobs(
  place: GitPlace,
  wanted: [string, string][],
  maxBytes: number,
): Generator<[string, Buffer | NoContent]> {
  const kept = remember(recent, place, () => ({ bytes: 0, byId: new Map<string, Buffer>() }));
  const others: [string, string][] = [];
  for (const [label, id] of wanted) {
    const content = kept.byId.get(id);
    if (content) yield [label, content.length > maxBytes ? TOO_LARGE : content];
    else others.push([label, id]);
  }
  for (const [[label, id], content] of fromGit(place, others, maxBytes)) {
    if (!('unread' in content)) {
      if (kept.bytes > MOST_KEPT_BYTES) Object.assign(kept, { bytes: 0, byId: new Map() });
      kept.bytes += content.length;
      kept.byId.set(id, content);
    }
    yield [label, content];
  }
}

function* fromGit(
  place: GitPlace,
  wanted: [string, string][],
  maxBytes: number,
): Generator<[[string, string], Buffer | NoContent]> {
  for (let pending of batches(wanted, 2000)) {
    let hasFetched = false;
    while (pending.length > 0) {
      const input = pending.map(([, id]) => `${id}\n`).join('');
      // Left to itself, git would fetch the blobs one by one.
      const run = runGit({ ...place, fetches: false }, ['cat-file', '--batch'], {
        input,
        maxBytes: BATCH_BYTES,
      });
      const contents = parseBatch(run.stdout, maxBytes);
      // In a partial clone, git gives up at the first blob that it may not fetch.
      if (run.status !== null && contents.length < pending.length) contents.push(NOT_FETCHED);
      if (place.fetches && contents.includes(NOT_FETCHED)) {
        if (hasFetched) throw notFetched('');
        fetchObjects(place, input);
        hasFetched = true;
        continue;
      }
      for (const [index, content] of contents.entries())
        yield [pending[index] ?? ['', ''], content];
      pending = pending.slice(Math.max(contents.length, 1));
    }
  }
}

/** Asks a partial clone's remote for objects, as git itself does, with one id on each line. */
function fetchObjects(place: GitPlace, ids: string): void {
  const promisors = tryGit(place, ['config', '--get-regexp', '^remote\\..*\\.promisor$']) ?? '';
  const remote = /^remote\.(.*)\.promisor true$/m.exec(promisors)?.[1] ?? 'origin';
  const quietly = ['--no-tags', '--no-write-fetch-head', '--no-auto-gc', '--recurse-submodules=no'];
  const { status, stderr } = runGit(
    place,
    [
      '-c',
      'fetch.negotiationAlgorithm=noop',
      'fetch',
      ...quietly,
      '--filter=blob:none',
      '--stdin',
      '--',
      remote,
    ],
    { input: ids },
  );
  if (status !== 0) throw notFetched(stderr);
}

/** `<id> blob <size>\n<content>\n` or `<id> missing\n`, possibly cut off. */
function parseBatch(output: Buffer, maxBytes: number): (Buffer | NoContent)[] {
  const contents: (Buffer | NoContent)[] = [];
  let at = 0;
  for (let end = output.indexOf(10); end >= 0; end = output.indexOf(10, at)) {
    const size = Number(output.toString('latin1', at, end).split(' ')[2]);
    at = end + 1;
    if (Number.isNaN(size)) {
      contents.push(NOT_FETCHED);
      continue;
    }
    if (size <= maxBytes && at + size > output.length) break;
    contents.push(size > maxBytes ? TOO_LARGE : unlessPointer(output.subarray(at, at + size)));
    at += size + 1;
  }
  return contents;
}
