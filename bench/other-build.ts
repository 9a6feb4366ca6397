import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, renameSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const PROJECT = join(import.meta.dirname, '..');
const SQLITE_BINARY = 'node_modules/better-sqlite3/build/Release/better_sqlite3.node';

/** The CLI of another commit of Recon. It is built once, from that commit's own lock file. */
export function cliOfCommit(revision: string): string {
  const git = (...args: string[]) =>
    execFileSync('git', args, { cwd: PROJECT, maxBuffer: 2 ** 28 });
  const commit = String(git('rev-parse', '--verify', `${revision}^{commit}`)).trim();
  const home = join(tmpdir(), `recon-build-${commit}`);
  if (!existsSync(home)) {
    const cwd = `${home}.partial`;
    rmSync(cwd, { recursive: true, force: true });
    mkdirSync(cwd);
    execFileSync('tar', ['-x'], { cwd, input: git('archive', commit) });
    execFileSync('npm', ['ci', '--ignore-scripts', '--silent'], { cwd, stdio: 'inherit' });
    // Before Node 22.14, SQLite takes minutes to compile, and this checkout has done that.
    if (existsSync(join(PROJECT, SQLITE_BINARY)))
      cpSync(join(PROJECT, SQLITE_BINARY), join(cwd, SQLITE_BINARY));
    execFileSync('npm', ['run', '--silent', 'build'], { cwd, stdio: 'inherit' });
    renameSync(cwd, home);
  }
  return join(home, 'dist', 'recon.cjs');
}
