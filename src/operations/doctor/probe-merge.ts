import { join } from 'node:path';
import type { Repository } from '../../git/repository.ts';
import { type GitPlace, git, runGit, tryGit } from '../../git/run.ts';
import { withTemporaryFolder, writeAtomically } from '../../platform/files.ts';
import { hookStatus } from '../setup/hooks/install.ts';
import { type Fault, INSTALL } from './probe-hooks.ts';

/** The two sides change neighbouring lines, which a merge of the text alone cannot join. */
const SIDES = {
  base: 'title: Sample\nstatus: proposed\n',
  ours: 'title: Our sample\nstatus: proposed\n',
  theirs: 'title: Sample\nstatus: active\n',
};

const MERGED = 'title: Our sample\nstatus: active';

const IDENTITY = {
  GIT_AUTHOR_NAME: 'Recon',
  GIT_AUTHOR_EMAIL: 'recon@localhost',
  GIT_COMMITTER_NAME: 'Recon',
  GIT_COMMITTER_EMAIL: 'recon@localhost',
};

/**
 * Has git merge two versions of a record at `path`, with the repository's own config. The commits
 * go to a temporary object folder. Without `usesDriver`, git would run some other program.
 */
export function probeMerge(
  repository: Repository,
  path: string,
  usesDriver: boolean,
): Fault | undefined {
  if (!hookStatus(repository).merge_driver) {
    return { problem: 'It is not configured.', remedy: INSTALL };
  }
  if (!usesDriver) return undefined;
  const { stderr, merged } = withTemporaryFolder((objects) => {
    const own = join(repository.commonDir, 'objects');
    writeAtomically(join(objects, 'info', 'alternates'), `${own}\n`, { durable: false });
    const env = { ...repository.env, ...IDENTITY, GIT_OBJECT_DIRECTORY: objects };
    const place = { top: repository.top, env };
    const base = commitFile(place, path, SIDES.base, []);
    const sides = [SIDES.ours, SIDES.theirs].map((text) => commitFile(place, path, text, [base]));
    const outcome = runGit(place, ['merge-tree', '--write-tree', ...sides]);
    const [tree] = outcome.stdout.toString().split('\n');
    return { ...outcome, merged: tryGit(place, ['cat-file', 'blob', `${tree}:${path}`]) };
  });
  // `--write-tree` came with git 2.38.
  if (merged === MERGED || /^usage: git merge-tree|unknown rev --write-tree/m.test(stderr)) {
    return undefined;
  }
  const said = stderr.trim() && ` Git says: ${stderr.trim().split('\n')[0]}`;
  return { problem: `It did not run in a trial merge.${said}`, remedy: INSTALL };
}

function commitFile(place: GitPlace, path: string, text: string, parents: string[]): string {
  const store = (args: string[], input: string) => git(place, args, { input }).trim();
  let type = '100644 blob';
  let id = store(['hash-object', '-w', '--stdin'], text);
  for (const name of path.split('/').reverse()) {
    id = store(['mktree'], `${type} ${id}\t${name}\n`);
    type = '040000 tree';
  }
  const options = parents.flatMap((parent) => ['-p', parent]);
  return store(['commit-tree', '--no-gpg-sign', ...options, id], 'Sample\n');
}
