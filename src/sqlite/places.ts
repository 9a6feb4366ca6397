import * as fs from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { unique } from '../platform/collections.ts';
import { ReconError } from '../platform/errors.ts';
import { isWritable, namesIn } from '../platform/files.ts';
import { shortHash } from '../platform/hash.ts';

/** Where Recon keeps what is not in the work tree. */
export interface Places {
  /** This worktree's index. */
  own: string;
  /** The cache, numbers and checkpoints, shared by worktrees. */
  shared: string;
  /** The usual shared folder, when it is read-only and `shared` stands in for it. */
  readOnly?: string;
}

export interface GitDirs {
  gitDir: string;
  commonDir: string;
  env: Record<string, string | undefined>;
}

export function findPlaces(dirs: GitDirs): Places {
  if (dirs.env.RECON_CACHE_DIR) return below(resolve(dirs.env.RECON_CACHE_DIR), dirs);
  const usual = { own: join(dirs.gitDir, 'recon'), shared: join(dirs.commonDir, 'recon') };
  if (canWrite(usual.own, 'index.db') && canWrite(usual.shared, 'numbers.db')) return usual;
  return { ...below(privateFolder(dirs.env), dirs), readOnly: usual.shared };
}

function below(root: string, { gitDir, commonDir }: GitDirs): Places {
  const shared = join(root, shortHash(commonDir, 16));
  const own = gitDir === commonDir ? shared : join(shared, 'worktrees', basename(gitDir));
  return { own, shared };
}

export function canWrite(folder: string, file?: string): boolean {
  try {
    fs.mkdirSync(folder, { recursive: true });
  } catch {
    return false;
  }
  const path = file && join(folder, file);
  return isWritable(folder) && (!path || !fs.existsSync(path) || isWritable(path));
}

/** The user's cache folder or, in a sandbox that forbids that too, one in the temporary folder. */
export function privateFolder(env: GitDirs['env']): string {
  const uid = process.getuid?.();
  const cache = env.XDG_CACHE_HOME || env.LOCALAPPDATA || (env.HOME && join(env.HOME, '.cache'));
  const temporary = env.TMPDIR || process.getBuiltinModule('node:os').tmpdir();
  const candidates = [cache && join(cache, 'recon'), join(temporary, `recon-${uid ?? 'user'}`)];
  for (const folder of candidates) {
    if (!folder || !canWrite(folder)) continue;
    // Anyone could have made a folder of that name in /tmp.
    const stats = fs.lstatSync(folder);
    if (!stats.isDirectory() || (uid !== undefined && stats.uid !== uid)) continue;
    fs.chmodSync(folder, 0o700);
    return folder;
  }
  throw new ReconError(
    'io_error',
    'The git dir is read-only and no private folder is writable. Set RECON_CACHE_DIR to one.',
  );
}

/** What the records and the code give again. The checkpoints and the records' numbers are not among it. */
const DERIVED = /^(index\.|cache\.db|reported\.json|conversations|page\.html|(?!write)\w+\.lock)/;

export function removeDerived(repository: GitDirs, places: Places): void {
  const linked = join(repository.commonDir, 'worktrees');
  const folders = [
    places.own,
    places.shared,
    ...namesIn(linked).map((name) => join(linked, name, 'recon')),
  ];
  for (const folder of unique(folders))
    for (const name of namesIn(folder).filter((one) => DERIVED.test(one)))
      fs.rmSync(join(folder, name), { recursive: true, force: true, maxRetries: 5 });
}
