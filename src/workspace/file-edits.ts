import { isUtf8 } from 'node:buffer';
import { readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { relative, resolve, sep } from 'node:path';
import { isSparse, type Repository } from '../git/repository.ts';
import { tryGit } from '../git/run.ts';
import { TreeChanged } from '../git/work-tree.ts';
import { badInput, ReconError } from '../platform/errors.ts';
import { lstatIfPresent, refuseLinks, unlessAbsent } from '../platform/files.ts';
import { baseName, folderOf } from '../platform/paths.ts';
import type { Data } from '../records/fields.ts';
import { isReconPath } from '../records/record-paths.ts';
import {
  folderOfCopy,
  folderSetAside,
  isUpstreamPath,
  upstreamAt,
} from '../records/upstream-paths.ts';

export interface FileState {
  /** For a symbolic link, where it leads. */
  content: Buffer;
  /** Without one, a file keeps the mode that it has. */
  mode?: number;
  isLink?: boolean;
}

export interface FileEdit extends Omit<FileState, 'content'> {
  /** From the top level. */
  path: string;
  before: Buffer | undefined;
  after: Buffer | undefined;
  /** What a record or the config will say, unless it goes or does not load. */
  data?: Data;
}

type Planned = Omit<FileEdit, 'path' | 'after'> & { after(): Buffer | undefined };

export function stateOnDisk(file: string): FileState | undefined {
  const stats = lstatIfPresent(file);
  if (stats?.isSymbolicLink()) return { content: readlinkSync(file, 'buffer'), isLink: true };
  if (stats && !stats.isFile()) throw badInput(`${file} is not a file. Move it aside first.`);
  return stats && { content: readFileSync(file), mode: stats.mode & 0o777 };
}

/** The changes that one command plans. Nothing is written until all of them are known to be sound. */
export class FileEdits {
  protected readonly planned = new Map<string, Planned>();
  /** The upstreams whose copies are replaced whole, with the files of each by their paths in it. */
  readonly copies = new Map<string, Map<string, Buffer> | undefined>();
  /** What is done outside the work tree once the files are written, such as a change to git's config. */
  readonly afterwards: (() => void)[] = [];

  constructor(readonly repository: Repository) {}

  /** A file as it will be. Like `set` and `namesIn`, this also takes an absolute path, as of a hook. */
  stateOf(file: string): FileState | undefined {
    const planned = this.planned.get(this.#pathOf(file));
    if (!planned) return stateOnDisk(resolve(this.repository.top, file));
    const content = planned.after();
    return content && { content, mode: planned.mode, isLink: planned.isLink };
  }

  /** Without a state, the file goes. */
  set(file: string, state: FileState | undefined): void {
    const old = stateOnDisk(resolve(this.repository.top, file));
    this.planned.set(this.#pathOf(file), {
      before: old?.content,
      mode: state?.mode === old?.mode ? undefined : state?.mode,
      isLink: state?.isLink,
      after: () => state?.content,
    });
  }

  /** What a folder will hold. */
  namesIn(folder: string): string[] {
    const names = new Set(unlessAbsent(() => readdirSync(resolve(this.repository.top, folder))));
    for (const [path, { after }] of this.planned)
      if (folderOf(path) === this.#pathOf(folder))
        names[after() ? 'add' : 'delete'](baseName(path));
    return [...names];
  }

  /** One of the team's own files, as it will be. A text that is not UTF-8 is refused, since it could not be written back. */
  textOf(path: string): string | undefined {
    const bytes = this.planned.has(path) ? this.planned.get(path)?.after() : this.read(path);
    if (bytes && !isUtf8(bytes)) throw badInput(`${path} is not UTF-8, so Recon does not edit it.`);
    return bytes?.toString();
  }

  /** Without a text, the file goes. */
  putText(path: string, text: string | undefined): void {
    const after = text === undefined ? undefined : Buffer.from(text);
    this.planned.set(path, { before: this.read(path), after: () => after });
  }

  remove(path: string): void {
    this.planned.set(path, { before: this.existing(path), after: () => undefined });
  }

  move(from: string, to: string): void {
    if (this.read(to)) throw badInput(`${to} exists already.`);
    const content = this.planned.get(from)?.after() ?? this.existing(from);
    this.planned.set(to, { before: undefined, after: () => content });
    this.remove(from);
  }

  /** Replaces an upstream's copy or, without files, removes it. Whatever lies in its folder goes. */
  replaceCopy(name: string, files: Map<string, Buffer> | undefined): void {
    const folder = folderOfCopy(name);
    refuseLinks(this.repository.top, folder);
    this.#clear(folder);
    this.#clear(folderSetAside(name));
    for (const [path, content] of files ?? []) {
      const file = `${folder}/${path}`;
      this.planned.set(file, { before: this.planned.get(file)?.before, after: () => content });
    }
    this.copies.set(name, files);
  }

  #clear(path: string): void {
    const stats = lstatIfPresent(resolve(this.repository.top, path));
    if (baseName(path) === '.git' || stats?.isSymbolicLink())
      throw badInput(`${path} is not part of the copy, and would be lost. Move it aside first.`);
    if (!stats?.isDirectory()) this.set(path, undefined);
    else
      for (const name of readdirSync(resolve(this.repository.top, path)))
        this.#clear(`${path}/${name}`);
  }

  /** The files that really change. */
  render(): FileEdit[] {
    const files = [...this.planned].map(([path, edit]) => ({ ...edit, path, after: edit.after() }));
    // Where names ignore case, removing `A.yaml` would remove the `a.yaml` that is meant to stay.
    const staying = new Map(
      files.filter(({ after }) => after).map(({ path }) => [fold(path), path]),
    );
    return files.filter(({ path, before, after, mode }) =>
      after
        ? !before?.equals(after) || mode !== undefined
        : before && !this.#isSameFile(path, staying.get(fold(path))),
    );
  }

  #pathOf(file: string): string {
    const { top } = this.repository;
    return relative(top, resolve(top, file)).replaceAll(sep, '/');
  }

  #isSameFile(path: string, other: string | undefined): boolean {
    const inodeOf = (name: string) => lstatIfPresent(resolve(this.repository.top, name))?.ino;
    return other !== undefined && inodeOf(path) === inodeOf(other);
  }

  protected existing(path: string): Buffer {
    const content = this.read(path);
    if (content) return content;
    throw new TreeChanged(path);
  }

  protected read(path: string): Buffer | undefined {
    const { repository } = this;
    if (isUpstreamPath(path))
      throw badInput(`${path} is a copy from the upstream ${upstreamAt(path)}. Change it there.`);
    refuseLinks(repository.top, path);
    const state = stateOnDisk(resolve(repository.top, path));
    if (
      !state &&
      isReconPath(path) &&
      isSparse(repository) &&
      tryGit(repository, ['ls-files', '-t', '--', '.recon'])?.match(/^S /m)
    ) {
      throw new ReconError(
        'outside_sparse_checkout',
        'The records are outside the sparse checkout. Run `git sparse-checkout add .recon` first.',
      );
    }
    return state?.content;
  }
}

function fold(path: string): string {
  return path.normalize('NFC').toLowerCase();
}
