import * as fs from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { lstatIfPresent, stage, unlessAbsent, writeAtomically } from '../../../platform/files.ts';
import { packagePath } from '../../../platform/installation.ts';

/**
 * Recon's part of a hook is a marked block right after the first line, where no `exit` or `exec`
 * of the hook's own can skip it. It runs in a subshell without stdin, so the rest is undisturbed.
 */
const BEGIN = '# >>> recon';
const END = '# <<< recon';
const BLOCK = /^# >>> recon( created)?[^\n]*\n[\s\S]*?^# <<< recon\r?\n/m;
/** The interpreter itself must be a shell: `/home/ash/bin/python` is none. */
const SHELL =
  /^#![ \t]*(\S*\/env[ \t]+(-\S+[ \t]+)*)?(\S*\/)?(ba|da|a|k|z)?sh(\.exe)?(?=\s)[^\n]*\n/;
const SHEBANG = '#!/bin/sh\n';

/** With this variable set, Recon only says that it was reached, and the hook ends with the block. */
export const PROBE = 'RECON_DOCTOR_PROBE';

export function shellSource(name: string): string {
  return fs.readFileSync(packagePath('hooks', name), 'utf8').replaceAll('\r\n', '\n');
}

/** Without the header, which tells how the file came to be, and what follows. */
function bodyFor(hook: string): string {
  const script = shellSource('find-recon.sh') + shellSource(hook);
  const failure = hook.startsWith('pre-') ? 'exit 1' : 'true';
  return `(\n${script}) </dev/null || ${failure}\n[ -z "\${${PROBE}-}" ] || exit 0\n`;
}

/** The same as a file of its own, for a hook manager to run. */
export function scriptFor(hook: string): string {
  // pre-commit also runs the hook that it has replaced.
  const legacy = `"$(git rev-parse --git-path hooks)/${hook}.legacy"`;
  return `${SHEBANG}if grep -qs '^${BEGIN}' ${legacy}; then exit 0; fi\n${bodyFor(hook)}`;
}

function blockFor(hook: string, created: boolean, tail = ''): string {
  const header = `${BEGIN}${created ? ' created' : ''} (\`recon hooks uninstall\` removes this block)`;
  return `${header}\n${bodyFor(hook)}${tail}${END}\n`;
}

/** Latin-1 keeps every byte, whatever the file is. */
function read(path: string): string | undefined {
  return unlessAbsent(() => fs.readFileSync(path, 'latin1'));
}

export function hasBlock(path: string): boolean {
  return read(path)?.includes(BEGIN) === true;
}

/** Why running the hook as a probe might run the user's own commands, if it might. */
export function flawOf(path: string): 'altered' | 'preceded' | undefined {
  const text = read(path) ?? '';
  const block = BLOCK.exec(text);
  if (!block?.[0].replace(/.*\n/, '').startsWith(bodyFor(basename(path)))) return 'altered';
  return /^[ \t]*[^#\s]/m.test(text.slice(0, block.index)) ? 'preceded' : undefined;
}

export function isExecutable(path: string): boolean {
  const mode = unlessAbsent(() => fs.statSync(path).mode) ?? 0;
  return process.platform === 'win32' ? mode !== 0 : (mode & 0o111) !== 0;
}

/**
 * Where a hook goes that cannot take a block. The folder is as deep as the hooks folder, so that
 * the hook keeps its name and its relative links.
 */
function asidePath(path: string): string {
  return join(`${dirname(path)}.before-recon`, basename(path));
}

/** What lies there may also be only a link back to the hook, made for a neighbour's sake. */
function isMovedAside(path: string): boolean {
  const aside = asidePath(path);
  const stats = lstatIfPresent(aside);
  return (
    stats !== undefined &&
    !(
      stats.isSymbolicLink() &&
      fs.readlinkSync(aside) === mirrorTarget(dirname(path), basename(path))
    )
  );
}

function runIfExecutable(path: string): string {
  return `if [ -x ${path} ]; then ${path} "$@" || exit $?; fi\n`;
}

/** Runs the hook of the git dir's own folder, which git skips once husky is set up. */
export function forwardToGitDir(hook: string): string {
  return runIfExecutable(`"$(git rev-parse --git-common-dir)/hooks/${hook}"`);
}

/** `bySh`: husky runs the script with `sh`, whatever its first line and its mode. */
export function installBlock(path: string, bySh: boolean): void {
  const hook = basename(path);
  const stats = lstatIfPresent(path);
  const text = stats?.isFile() ? (read(path) ?? '') : '';
  const write = (content: string, mode?: number) => {
    if (content !== text) writeAtomically(path, Buffer.from(content, 'latin1'), { mode });
  };
  const chain = runIfExecutable(`"$(dirname "$0").before-recon/${hook}"`);
  const existing = BLOCK.exec(text);
  const own = text.replace(BLOCK, '');
  const head = /^#![^\n]*\n/.exec(own)?.[0] ?? '';
  const withBlock = (block: string) => head + block + own.slice(head.length);

  if (existing) {
    const created = existing[1] !== undefined;
    write(withBlock(blockFor(hook, created, isMovedAside(path) ? chain : '')));
    if (created && !isExecutable(path)) fs.chmodSync(path, 0o755);
  } else if (!stats) {
    write(SHEBANG + blockFor(hook, true), 0o755);
  } else if (stats.isFile() && (bySh || (SHELL.test(text) && isExecutable(path)))) {
    write(withBlock(blockFor(hook, false)));
  } else {
    // On a full disk this fails while the hook is still in its place.
    const caller = stage(path, SHEBANG + blockFor(hook, true, chain), { mode: 0o755 });
    try {
      moveAside(path);
      caller.commit();
    } finally {
      caller.discard();
    }
    mirrorNeighbours(path);
  }
}

function moveAside(path: string): void {
  const aside = asidePath(path);
  fs.mkdirSync(dirname(aside), { recursive: true });
  fs.rmSync(aside, { force: true });
  fs.renameSync(path, aside);
}

/** A hook that was moved aside may load files that lay beside it. */
function mirrorNeighbours(path: string): void {
  const [folder, aside] = [dirname(path), dirname(asidePath(path))];
  for (const name of process.platform === 'win32' ? [] : fs.readdirSync(folder)) {
    const neighbour = join(folder, name);
    const isOurs =
      fs.statSync(neighbour, { throwIfNoEntry: false })?.isFile() && hasBlock(neighbour);
    if (!isOurs && !name.endsWith('.sample') && !lstatIfPresent(join(aside, name))) {
      fs.symlinkSync(mirrorTarget(folder, name), join(aside, name));
    }
  }
}

function mirrorTarget(folder: string, name: string): string {
  return join('..', basename(folder), name);
}

/** Restores the hook's bytes. Returns whether Recon was in it. A manager may have renamed it from `hookPath`. */
export function removeBlock(path: string, hookPath = path): boolean {
  const text = lstatIfPresent(path)?.isFile() ? (read(path) ?? '') : '';
  const block = BLOCK.exec(text);
  if (!block) return false;
  const rest = text.replace(BLOCK, '');
  const aside = asidePath(hookPath);
  const chain = isMovedAside(hookPath)
    ? (/^if \[ -x "\$\(dirname.*\n/m.exec(block[0])?.[0] ?? '')
    : '';
  if (block[1] && rest === SHEBANG) {
    fs.rmSync(path);
    if (chain) fs.renameSync(aside, path);
  } else {
    // Someone has added to a file that Recon made: what it called must still be called.
    const kept = text.replace(BLOCK, () => chain);
    writeAtomically(path, Buffer.from(kept, 'latin1'));
  }
  tidyAside(dirname(path), dirname(aside));
  return true;
}

function tidyAside(folder: string, aside: string): void {
  const isMirror = (name: string) =>
    lstatIfPresent(join(aside, name))?.isSymbolicLink() &&
    fs.readlinkSync(join(aside, name)) === mirrorTarget(folder, name);
  if (unlessAbsent(() => fs.readdirSync(aside))?.every(isMirror)) {
    fs.rmSync(aside, { recursive: true });
  }
}
