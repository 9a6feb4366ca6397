import * as fs from 'node:fs';
import { basename, dirname, isAbsolute, join, relative, sep } from 'node:path';
import { badInput, messageOf, systemCode } from './errors.ts';
import { enclosingFolders } from './paths.ts';

const ABSENT = new Set(['ENOENT', 'ENOTDIR', 'ENAMETOOLONG']);

/** Runs a file operation and gives undefined when the file is not there. */
export function unlessAbsent<T>(operation: () => T): T | undefined {
  try {
    return operation();
  } catch (error) {
    if (ABSENT.has(systemCode(error))) return undefined;
    throw error;
  }
}

export function readIfPresent(path: string): string | undefined {
  return unlessAbsent(() => fs.readFileSync(path, 'utf8'));
}

export function namesIn(folder: string): string[] {
  return unlessAbsent(() => fs.readdirSync(folder)) ?? [];
}

export function lstatIfPresent(path: string): fs.Stats | undefined {
  return unlessAbsent(() => fs.lstatSync(path, { throwIfNoEntry: false }));
}

export function isWritable(path: string): boolean {
  try {
    fs.accessSync(path, fs.constants.W_OK);
    return true;
  } catch {
    return false;
  }
}

/** The folder is removed when `work` ends or, if that returns a promise, when that settles. */
export function withTemporaryFolder<T>(work: (folder: string) => T): T {
  const folder = fs.mkdtempSync(join(process.getBuiltinModule('node:os').tmpdir(), 'recon-'));
  const remove = () => fs.rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  let result: T | undefined;
  try {
    result = work(folder);
    return result instanceof Promise ? (result.finally(remove) as T) : result;
  } finally {
    if (!(result instanceof Promise)) remove();
  }
}

/** Whether an absolute path is the folder or below it. `relative` knows that Windows ignores case. */
export function isInside(path: string, folder: string): boolean {
  const way = relative(folder, path);
  return !isAbsolute(way) && way.split(sep)[0] !== '..';
}

/** A branch chooses where its links lead, so no path that is written may have one in it. */
export function refuseLinks(top: string, path: string): void {
  const parts = [path, ...enclosingFolders(path).slice(0, -1)];
  const link = parts.find((part) => lstatIfPresent(join(top, part))?.isSymbolicLink());
  if (link) throw badInput(`${link} is a symbolic link, and Recon does not write through one.`);
}

export function sleep(milliseconds: number): void {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, milliseconds);
}

/** `.<name>.<process id>-<count>.recon-tmp` */
const TEMPORARY = /\.(\d+)-\d+\.recon-tmp$/;
let temporaries = 0;

interface WriteOptions {
  mode?: number;
  /** The content is where a symbolic link leads. */
  isLink?: boolean;
  /** Where the temporary file goes, so that a killed process leaves nothing in the work tree. */
  scratch?: string;
  durable?: boolean;
}

/** Content that is on the disk already, and only a rename away from its place. */
export interface Staged {
  commit(): void;
  discard(): void;
}

/** Replaces a file so that a crash leaves the old content or the new, never a mixture. */
export function writeAtomically(
  path: string,
  content: string | Uint8Array,
  options?: WriteOptions,
): void {
  stageFile(path, content, options).commit();
}

/** The half of an atomic write that needs room, for callers that must not stop halfway. */
export function stageFile(
  path: string,
  content: string | Uint8Array,
  options: WriteOptions = {},
): Staged {
  const name = `.${basename(path).slice(0, 48)}.${process.pid}-${++temporaries}.recon-tmp`;
  const temporary = join(options.scratch ?? dirname(path), name);
  const discard = () => void unlessAbsent(() => fs.unlinkSync(temporary));
  try {
    for (const file of [path, temporary]) fs.mkdirSync(dirname(file), { recursive: true });
    discard();
    const old = lstatIfPresent(path);
    if (options.isLink) fs.symlinkSync(Buffer.from(content), temporary);
    else
      writeNew(temporary, content, options.mode ?? (old?.isFile() ? old.mode : undefined), options);
  } catch (error) {
    discard();
    throw unwritable(path, error);
  }
  const commit = () => {
    try {
      rename(temporary, path);
    } catch (error) {
      discard();
      if (systemCode(error) !== 'EXDEV' || !options.scratch) throw unwritable(path, error);
      writeAtomically(path, content, { ...options, scratch: undefined });
    }
  };
  return { commit, discard };
}

function writeNew(
  path: string,
  content: string | Uint8Array,
  mode: number | undefined,
  { durable = true }: WriteOptions,
): void {
  const file = fs.openSync(path, 'wx');
  try {
    fs.writeFileSync(file, content);
    if (mode !== undefined) fs.fchmodSync(file, mode & 0o777);
    if (durable) fs.fsyncSync(file);
  } finally {
    fs.closeSync(file);
  }
}

/** Waits until files below a folder are on the disk, with the entries that lead to them. */
export function flush(root: string, paths: string[]): void {
  const isWindows = process.platform === 'win32';
  // Windows flushes only what is open for writing, and cannot open a folder.
  const folders = isWindows ? [] : new Set(paths.flatMap(enclosingFolders));
  for (const path of [...paths, ...folders]) {
    const file = fs.openSync(join(root, path), isWindows ? 'r+' : 'r');
    try {
      fs.fsyncSync(file);
    } catch (error) {
      // Some file systems refuse to flush a folder.
      if (systemCode(error) !== 'EINVAL') throw error;
    } finally {
      fs.closeSync(file);
    }
  }
}

/** Node's own message names the temporary file, or none. */
function unwritable(path: string, cause: unknown): Error {
  const error = new Error(`Could not write ${path} (${messageOf(cause).split(',')[0]})`, { cause });
  return Object.assign(error, { code: systemCode(cause) });
}

export function rename(from: string, to: string): void {
  withPatience(() => fs.renameSync(from, to));
}

export function removeFile(path: string): void {
  withPatience(() => fs.rmSync(path, { force: true }));
}

/** Windows refuses to replace or remove a file while an editor or a scanner has it open. */
function withPatience(operation: () => void, attempts = 20): void {
  try {
    operation();
  } catch (error) {
    const passing = process.platform === 'win32' && /EPERM|EBUSY|EACCES/.test(systemCode(error));
    if (!passing || attempts === 0) throw error;
    sleep(50);
    withPatience(operation, attempts - 1);
  }
}

/** Of these files in a folder, removes the temporary ones whose process was killed. */
export function removeAbandoned(folder: string, names = namesIn(folder)): void {
  for (const name of names) {
    const owner = Number(TEMPORARY.exec(name)?.[1]);
    if (owner && !isAnotherProcess(owner)) removeFile(join(folder, name));
  }
}

function isAnotherProcess(id: number): boolean {
  try {
    // Signal 0 only asks. In a container, one run after another may well get the same id.
    return id !== process.pid && process.kill(id, 0);
  } catch (error) {
    return systemCode(error) === 'EPERM';
  }
}

/** Without links. The path need not exist. */
export function realPath(path: string): string {
  return (
    unlessAbsent(() => fs.realpathSync.native(path)) ??
    (dirname(path) === path ? path : join(realPath(dirname(path)), basename(path)))
  );
}
