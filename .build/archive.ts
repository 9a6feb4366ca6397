/**
 * Packs Recon with the Node that runs this script, for machines that have none: `npm run archive [-- <folder> [<tarball>]]`.
 * A release gives its tarball, so that `ci install` writes a digest which the registry's package has too.
 */

import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';

const PROJECT = join(import.meta.dirname, '..');
const { version, files } = JSON.parse(fs.readFileSync(join(PROJECT, 'package.json'), 'utf8')) as {
  version: string;
  files: string[];
};
const { platform, arch, execPath } = process;

const licence = ['LICENSE', '../LICENSE']
  .map((name) => join(dirname(execPath), name))
  .find(fs.existsSync);
if (Number(process.versions.napi) < 10 || !licence) {
  console.error(
    'Run this with Node 22.14 or later, as nodejs.org packs it, with its LICENSE file.',
  );
  process.exit(1);
}

/** It follows links to itself, so that it may be linked into any folder on PATH. */
const SHELL_LAUNCHER = `#!/bin/sh
own=$0
while [ -L "$own" ]; do
  to=$(readlink "$own")
  case $to in /*) own=$to ;; *) own=\${own%/*}/$to ;; esac
done
exec "\${own%/*}/../node/${basename(execPath)}" "\${own%/*}/../dist/recon.cjs" "$@"
`;
const CMD_LAUNCHER = '@"%~dp0..\\node\\node.exe" "%~dp0..\\dist\\recon.cjs" %*\r\n';

const name = `recon-${version}-${platform}-${arch}`;
const scratch = fs.mkdtempSync(join(tmpdir(), 'recon-archive-'));
const top = join(scratch, name);
const tarball = process.argv[3];
if (tarball) execFileSync('tar', ['-xz'], { cwd: scratch, input: fs.readFileSync(tarball) });
// The other platforms' binaries stay, since that digest covers them.
for (const part of [...files, 'package.json', 'README.md', 'LICENSE'])
  fs.cpSync(join(tarball ? join(scratch, 'package') : PROJECT, part), join(top, part), {
    recursive: true,
  });
fs.cpSync(join(PROJECT, 'node_modules/husky'), join(top, 'node_modules/husky'), {
  recursive: true,
});
fs.cpSync(execPath, join(top, 'node', basename(execPath)), { dereference: true });
fs.cpSync(licence, join(top, 'node', 'LICENSE'));
fs.mkdirSync(join(top, 'bin'));
for (const program of ['recon', 'git-recon']) {
  fs.writeFileSync(join(top, 'bin', program), SHELL_LAUNCHER, { mode: 0o755 });
  if (platform === 'win32') fs.writeFileSync(join(top, 'bin', `${program}.cmd`), CMD_LAUNCHER);
}

// GNU tar would take the letter of a drive for a host, so it gets no path.
execFileSync('tar', ['-czf', `${name}.tar.gz`, name], { cwd: scratch });
const archive = resolve(process.argv[2] ?? '.', `${name}.tar.gz`);
fs.cpSync(join(scratch, `${name}.tar.gz`), archive);
fs.rmSync(scratch, { recursive: true });
console.log(archive);
