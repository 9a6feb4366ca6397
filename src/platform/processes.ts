import { type ChildProcess, spawnSync } from 'node:child_process';

/**
 * Runs the program beside a watcher that waits on descriptor 3. That pipe closes when Recon ends, however
 * it ends, or when `endTree` is called. The watcher then kills the process group, and so every descendant.
 */
const WATCHED = `(read -r _ <&3; kill -s KILL 0) </dev/null >/dev/null 2>&1 &
"$@" 3<&-
status=$?
kill $!
exit $status`;

/** What a shell exits with when it finds no such program. */
export const NOT_FOUND = 127;

type Stdio = ('ignore' | 'pipe')[];

/**
 * What `spawn` or `spawnSync` takes to start a program whose descendants end with Recon. It has a
 * session of its own, so it cannot ask for a password on the terminal.
 */
export function tethered<Options extends object>(
  program: string,
  args: string[],
  options: Options & { stdio: Stdio },
): [string, string[], Options & { stdio: Stdio }] {
  // On Windows, Node ends its children by itself.
  if (process.platform === 'win32') return [program, args, options];
  const stdio: Stdio = [...options.stdio, 'pipe'];
  return [
    '/bin/sh',
    ['-c', WATCHED, 'sh', program, ...args],
    { ...options, stdio, detached: true },
  ];
}

/** Ends a child, with all that it started if it is tethered. */
export function endTree(child: ChildProcess): void {
  if (child.exitCode !== null || child.signalCode !== null) return;
  if (process.platform === 'win32') {
    const taskkill = `${process.env.SystemRoot}\\System32\\taskkill.exe`;
    spawnSync(taskkill, ['/pid', String(child.pid), '/t', '/f'], { windowsHide: true });
  } else if (child.stdio[3]) child.stdio[3].destroy();
  else child.kill();
}

/** Tells the loader in `.build/` that this is no quick command. */
export function expectMuchWork(): void {
  (process as NodeJS.EventEmitter).emit('recon:busy');
}
