import * as fs from 'node:fs';
import { basename } from 'node:path';
import { unlessAbsent } from '../../../platform/files.ts';
import { packagePath } from '../../../platform/installation.ts';

/**
 * Recon's part of a hook is a marked block right after the first line, where no `exit` or `exec`
 * of the hook's own can skip it. It runs in a subshell without stdin, so the rest is undisturbed.
 */
export const BEGIN = '# >>> recon';
const END = '# <<< recon';
export const BLOCK = /^# >>> recon( created)?[^\n]*\n[\s\S]*?^# <<< recon\r?\n/m;
export const SHEBANG = '#!/bin/sh\n';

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

export function blockFor(hook: string, created: boolean, tail = ''): string {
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

export function runIfExecutable(path: string): string {
  return `if [ -x ${path} ]; then ${path} "$@" || exit $?; fi\n`;
}

/** Runs the hook of the git dir's own folder, which git skips once husky is set up. */
export function forwardToGitDir(hook: string): string {
  return runIfExecutable(`"$(git rev-parse --git-common-dir)/hooks/${hook}"`);
}
