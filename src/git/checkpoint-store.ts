import * as fs from 'node:fs';
import { basename, dirname, join } from 'node:path';
import {
  readBlob,
  readCommit,
  readTree,
  type TreeEntry,
  writeBlob,
  writeCommit,
  writeRef,
  writeTree,
} from 'isomorphic-git';
import { flush, removeAbandoned, unlessAbsent, writeAtomically } from '../platform/files.ts';
import {
  atomicFs,
  isPresent,
  isSound,
  objectName,
  removeObjectsExcept,
  writeSoundly,
} from './loose-objects.ts';
import type { Repository } from './repository.ts';
import type { Content } from './tree.ts';

/**
 * A private bare repository. Each checkpoint is a commit without parents: its tree holds the files
 * under their URL-encoded paths, and its message is this description as JSON.
 */
export interface Description {
  reason: string;
  label: string | null;
  /** Where the worktree was then, and its name in the git dir, which survives a move. */
  worktree: string;
  owner?: string;
  branch: string | null;
  /** The user's commit that holds all the other files, or null if the checkpoint has them all. */
  base: string | null;
  /** Files of `base` that were gone. */
  deleted: string[];
  /** The files other than records that a command was about to write or remove. */
  changed?: string[];
}

export interface Checkpoint extends Description {
  number: number;
  created: string;
  tree: string;
  /** The store that it is in. */
  gitdir: string;
}

/** A file to keep. If its id is known and stored already, it is not read. */
export interface Keepsake {
  path: string;
  id: string | undefined;
  read(): Buffer;
  /** It is about to be overwritten, so this copy has to survive a power cut. */
  isAtRisk?: boolean;
}

const DAY_MS = 24 * 60 * 60 * 1000;
const KEPT_DAYS = 90;
/** Among more files than this, an automatic checkpoint takes the stored copies on trust. */
const MOST_VERIFIED = 50;
const STORE = 'checkpoints.git';

export function ownerOf({ gitDir, commonDir }: Repository): string {
  return gitDir === commonDir ? '.' : basename(gitDir);
}

/** A checkpoint without an owner has only its path. If that is gone, the repository has moved. */
export function belongsTo(repository: Repository, { owner, worktree }: Description): boolean {
  if (owner !== undefined) return owner === ownerOf(repository);
  return worktree === repository.top || (ownerOf(repository) === '.' && !fs.existsSync(worktree));
}

/** A ref is named `<number>_<time>_<auto|kept>`, so pruning reads no commit. */
function refsIn(gitdir: string) {
  const folder = join(gitdir, 'refs', 'checkpoints');
  return (unlessAbsent(() => fs.readdirSync(folder)) ?? []).flatMap((name) => {
    const [, number, time, fate] = /^(\d+)_(\d+)_(auto|kept)$/.exec(name) ?? [];
    if (!fate) return [];
    return [
      { gitdir, path: `${folder}/${name}`, number: Number(number), time: Number(time), fate },
    ];
  });
}

type Ref = ReturnType<typeof refsIn>[number];

function commitAt(ref: { path: string }): string {
  return fs.readFileSync(ref.path, 'utf8').trim();
}

export class CheckpointStore {
  readonly folder: string;
  readonly #readable: string[];
  readonly #fs: ReturnType<typeof atomicFs>;

  /** The checkpoints in a `readOnly` folder are served too. */
  constructor({ shared, readOnly }: { shared: string; readOnly?: string }) {
    this.folder = join(shared, STORE);
    this.#readable = readOnly ? [this.folder, join(readOnly, STORE)] : [this.folder];
    this.#fs = atomicFs(this.folder);
  }

  #refs() {
    return this.#readable.flatMap(refsIn).sort((a, b) => b.number - a.number);
  }

  /** Newest first. `onDamage` hears of each checkpoint that cannot be read. */
  async *all(
    onDamage: (number: number) => void = () => {},
    refs = this.#refs(),
  ): AsyncGenerator<Checkpoint> {
    for (const ref of refs) {
      const { gitdir, number, time } = ref;
      let checkpoint: Checkpoint;
      try {
        const { commit } = await readCommit({ fs: this.#fs, gitdir, oid: commitAt(ref) });
        const description = JSON.parse(commit.message) as Description;
        const created = new Date(time).toISOString();
        checkpoint = { ...description, number, created, tree: commit.tree, gitdir };
      } catch {
        onDamage(number);
        continue;
      }
      yield checkpoint;
    }
  }

  /** Path → blob id, or undefined if the list is damaged. */
  async filesOf({ gitdir, tree: oid }: Checkpoint): Promise<Map<string, string> | undefined> {
    if (!isSound(gitdir, oid)) return undefined;
    const { tree } = await readTree({ fs: this.#fs, gitdir, oid });
    return new Map(tree.map((entry) => [decodeURIComponent(entry.path), entry.oid]));
  }

  read({ gitdir }: Checkpoint, oid: string): Promise<Content> {
    return readBlob({ fs: this.#fs, gitdir, oid }).then(
      ({ blob }) => Buffer.from(blob),
      () => ({ unread: 'damaged in the checkpoint' }),
    );
  }

  /** The caller holds the store's lock. An unlabelled repeat of the worktree's newest is skipped. */
  async add(description: Description, files: Keepsake[], now = Date.now()): Promise<number> {
    this.#prepare();
    const at = { fs: this.#fs, gitdir: this.folder };
    const automatic = description.label === null;
    const trusting = automatic && files.length > MOST_VERIFIED;
    const { tree, atRisk } = await this.#writeFiles(files, trusting ? isPresent : isSound);
    const refs = this.#refs();
    const repeated = automatic ? await this.#repeatOf(description, tree, refs) : undefined;
    const settle = (ref: string) => {
      const objects = [...atRisk, tree, commitAt({ path: join(this.folder, ref) })].map(objectName);
      if (atRisk.length > 0 || !automatic)
        flush(
          dirname(this.folder),
          [...objects, ref].map((path) => `${STORE}/${path}`),
        );
    };
    if (repeated) {
      settle(`refs/checkpoints/${basename(repeated.path)}`);
      return repeated.number;
    }

    const timestamp = Math.floor(now / 1000);
    const author = { name: 'Recon', email: '', timestamp, timezoneOffset: 0 };
    const message = `${JSON.stringify(description)}\n`;
    const commit = { tree, parent: [], author, committer: author, message };
    const value = await writeSoundly(this.folder, () => writeCommit({ ...at, commit }));
    const number = (refs[0]?.number ?? 0) + 1;
    const ref = `refs/checkpoints/${number}_${now}_${automatic ? 'auto' : 'kept'}`;
    await writeRef({ ...at, ref, value, force: true });
    settle(ref);
    await this.#prune(now, refs);
    return number;
  }

  /** With these, git itself can read the store. */
  #prepare(): void {
    for (const name of ['objects', 'refs']) {
      fs.mkdirSync(join(this.folder, name), { recursive: true });
    }
    removeAbandoned(this.folder);
    const head = join(this.folder, 'HEAD');
    if (!fs.existsSync(head)) writeAtomically(head, 'ref: refs/heads/main\n', { durable: false });
  }

  /** Returns the ids of the tree and of the files that are at risk. */
  async #writeFiles(files: Keepsake[], isStored: typeof isSound) {
    const at = { fs: this.#fs, gitdir: this.folder };
    const tree: TreeEntry[] = [];
    const atRisk: string[] = [];
    for (const { path, id, read, isAtRisk } of files) {
      const write = () => writeBlob({ ...at, blob: read() });
      const oid = id && isStored(this.folder, id) ? id : await writeSoundly(this.folder, write);
      tree.push({ mode: '100644', type: 'blob', path: encodeURIComponent(path), oid });
      if (isAtRisk) atRisk.push(oid);
    }
    return { tree: await writeSoundly(this.folder, () => writeTree({ ...at, tree })), atRisk };
  }

  async #repeatOf(description: Description, tree: string, refs: Ref[]): Promise<Ref | undefined> {
    const stateOf = (of: Description) =>
      JSON.stringify([of.base, of.deleted, of.branch, of.changed]);
    for await (const newest of this.all(undefined, refs)) {
      if (newest.owner !== description.owner) continue;
      const same = newest.tree === tree && stateOf(newest) === stateOf(description);
      return refs.find((ref) => same && ref.gitdir === this.folder && ref.number === newest.number);
    }
    return undefined;
  }

  async #prune(now: number, refs: Ref[]): Promise<void> {
    const expired = refs.filter(
      ({ gitdir, fate, time }) =>
        gitdir === this.folder && fate === 'auto' && now - time > KEPT_DAYS * DAY_MS,
    );
    if (expired.length === 0) return;
    for (const { path } of expired) fs.rmSync(path);

    // Sweeping reads every checkpoint, so it is done once a week at most.
    const stamp = join(this.folder, 'swept');
    if (now - (fs.statSync(stamp, { throwIfNoEntry: false })?.mtimeMs ?? 0) < 7 * DAY_MS) return;
    fs.writeFileSync(stamp, '');
    const used = new Set(refsIn(this.folder).map(commitAt));
    let damaged = false;
    for await (const checkpoint of this.all(() => (damaged = true))) {
      const files = await this.filesOf(checkpoint);
      damaged ||= !files;
      used.add(checkpoint.tree);
      for (const oid of files?.values() ?? []) used.add(oid);
    }
    // What a damaged checkpoint held may still be recovered by hand.
    if (!damaged) removeObjectsExcept(this.folder, used);
  }
}
