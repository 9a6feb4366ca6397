import { basename, dirname, join } from 'node:path';
import { lstatIfPresent } from '../../../platform/files.ts';
import type { FileEdits, FileState } from '../../../workspace/file-edits.ts';
import { BEGIN, BLOCK, blockFor, runIfExecutable, SHEBANG } from './script.ts';

/** Plans Recon's block into a hook's file, and out of it again. */

/** The interpreter itself must be a shell: `/home/ash/bin/python` is none. */
const SHELL =
  /^#![ \t]*(\S*\/env[ \t]+(-\S+[ \t]+)*)?(\S*\/)?(ba|da|a|k|z)?sh(\.exe)?(?=\s)[^\n]*\n/;
const EXECUTABLE = 0o755;

/** Latin-1 keeps every byte, whatever the file is. */
const textIn = (state: FileState | undefined) =>
  state && !state.isLink ? state.content.toString('latin1') : '';
const script = (text: string, mode?: number) => ({ content: Buffer.from(text, 'latin1'), mode });
const runs = ({ mode = 0 }: FileState) => process.platform === 'win32' || (mode & 0o111) !== 0;

/** Helpers may lie in a folder beside the hooks. */
const fileAt = (edits: FileEdits, path: string) =>
  lstatIfPresent(path)?.isDirectory() ? undefined : edits.stateOf(path);

/**
 * Where a hook goes that cannot take a block. The folder is as deep as the hooks folder, so that
 * the hook keeps its name and its relative links.
 */
function asidePath(path: string): string {
  return join(`${dirname(path)}.before-recon`, basename(path));
}

/** A link from beside a moved hook back to one of its old neighbours, which it may load. */
function mirrorOf(path: string): FileState {
  return {
    content: Buffer.from(join('..', basename(dirname(path)), basename(path))),
    isLink: true,
  };
}

function isMirrored(edits: FileEdits, path: string): boolean {
  const aside = fileAt(edits, asidePath(path));
  return aside?.isLink === true && aside.content.equals(mirrorOf(path).content);
}

function movedAside(edits: FileEdits, path: string): FileState | undefined {
  return isMirrored(edits, path) ? undefined : fileAt(edits, asidePath(path));
}

/** `bySh`: husky runs the script with `sh`, whatever its first line and its mode. */
export function installBlock(edits: FileEdits, path: string, bySh: boolean): void {
  const hook = basename(path);
  const state = edits.stateOf(path);
  const text = textIn(state);
  const chain = runIfExecutable(`"$(dirname "$0").before-recon/${hook}"`);
  const existing = BLOCK.exec(text);
  const own = text.replace(BLOCK, '');
  const head = /^#![^\n]*\n/.exec(own)?.[0] ?? '';
  const withBlock = (block: string) => head + block + own.slice(head.length);

  if (!state) {
    edits.set(path, script(SHEBANG + blockFor(hook, true), EXECUTABLE));
  } else if (existing) {
    const created = existing[1] !== undefined;
    const block = blockFor(hook, created, movedAside(edits, path) ? chain : '');
    edits.set(path, script(withBlock(block), created && !runs(state) ? EXECUTABLE : state.mode));
  } else if (!state.isLink && (bySh || (SHELL.test(text) && runs(state)))) {
    edits.set(path, script(withBlock(blockFor(hook, false)), state.mode));
  } else {
    edits.set(asidePath(path), state);
    edits.set(path, script(SHEBANG + blockFor(hook, true, chain), EXECUTABLE));
    mirrorNeighbours(edits, dirname(path));
  }
}

function mirrorNeighbours(edits: FileEdits, folder: string): void {
  const taken = edits.namesIn(`${folder}.before-recon`);
  for (const name of process.platform === 'win32' ? [] : edits.namesIn(folder)) {
    const neighbour = join(folder, name);
    const isOurs = textIn(fileAt(edits, neighbour)).includes(BEGIN);
    if (!isOurs && !name.endsWith('.sample') && !taken.includes(name))
      edits.set(asidePath(neighbour), mirrorOf(neighbour));
  }
}

/** Restores the hook's bytes. A manager may have renamed it from `hookPath`. */
export function removeBlock(edits: FileEdits, path: string, hookPath = path): void {
  const state = fileAt(edits, path);
  const text = textIn(state);
  const block = BLOCK.exec(text);
  if (!block) return;
  const moved = movedAside(edits, hookPath);
  const chain = moved ? (/^if \[ -x "\$\(dirname.*\n/m.exec(block[0])?.[0] ?? '') : '';
  if (block[1] && text.replace(BLOCK, '') === SHEBANG) {
    edits.set(path, chain ? moved : undefined);
    if (chain) edits.set(asidePath(hookPath), undefined);
  } else {
    // Someone has added to a file that Recon made: what it called must still be called.
    const kept = text.replace(BLOCK, () => chain);
    edits.set(path, script(kept, state?.mode));
  }
  const folder = dirname(path);
  const left = edits.namesIn(`${folder}.before-recon`).map((name) => join(folder, name));
  if (left.every((neighbour) => isMirrored(edits, neighbour)))
    for (const neighbour of left) edits.set(asidePath(neighbour), undefined);
}
