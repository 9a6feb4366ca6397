import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { decision, edges, GO_PROJECT, Repo } from '../support/repo.js';

const linkedTo = (ref, files) =>
  Repo.create({ ...GO_PROJECT, ...decision('a', 'A', edges('affects', ref)), ...files });
const renamed = (repo) =>
  repo.edit('internal/store/store.go', 'OpenStore', 'Open').commit().states();

test('a rename is followed in files that .gitattributes marks -diff', () => {
  const repo = linkedTo('symbol:internal/store:OpenStore', { '.gitattributes': '*.go -diff\n' });
  assert.equal(renamed(repo), ['symbol:internal/store:OpenStore moved internal/store:Open']);
});

test('a bare name is followed when its symbol is renamed', () => {
  assert.equal(renamed(linkedTo('symbol:OpenStore')), [
    'symbol:OpenStore moved internal/store:Open',
  ]);
});

test('after one walk for a ref that never existed, only new commits are walked', () => {
  const repo = linkedTo('symbol:.:mainz');
  repo.ok('sync');
  const walked = repo.git('rev-parse', 'HEAD');
  repo.edit('main.go', '"db"', '"other"').commit();
  repo.env.GIT_TRACE = repo.path('.git/trace');
  repo.ok('sync');
  const walks = repo
    .read('.git/trace')
    .split('\n')
    .filter((line) => line.includes('git log'));
  assert.equal(
    walks.map((line) => line.includes(`^${walked}`)),
    [true],
  );
});

test('a removal that was found on one branch does not count on a branch without it', () => {
  const repo = linkedTo('symbol:internal/store:OpenStore');
  repo.git('switch', '-qc', 'other');
  repo.edit('internal/store/store.go', 'OpenStore', 'Connect').commit();
  repo.git('switch', '-q', 'main');
  repo.git('commit', '-q', '--allow-empty', '-m', 'Apart');
  assert.equal(renamed(repo), ['symbol:internal/store:OpenStore moved internal/store:Open']);
  repo.git('merge', '-q', '-s', 'ours', 'other');
  repo.ok('sync');
  repo.git('switch', '-q', 'other');
  assert.equal(repo.states(), ['symbol:internal/store:OpenStore moved internal/store:Connect']);
});

test('a large file in .recon is in no checkpoint', () => {
  const repo = linkedTo('file:main.go').write({
    '.recon/dump.bin': 'x'.repeat(3 << 20),
    '.recon/notes.txt': 'x',
  });
  const { id } = repo.json('think', 'Only this');
  const listed = repo.git(
    '-C',
    '.git/recon/checkpoints.git',
    'log',
    '--all',
    '--format=',
    '--name-only',
  );
  assert.equal(
    listed.split('\n').map((name) => name.split('%2F').at(-1)),
    ['config.yaml', `${id}.yaml`],
  );
});

test('input past its limit is refused with the limit', () => {
  const repo = Repo.create();
  repo.spawn('truncate', ['-s', '3G', '.git/huge']);
  assert.match(
    repo.refused('snapshot', 'import', '.git/huge').message,
    'over the limit of 256 MiB',
  );
  assert.match(repo.refused('flows', 'import', '/dev/zero').message, 'over the limit of 256 MiB');
  assert.match(repo.shell('yes | recon think -').stderr, 'over the limit of 1 MiB');
});

test.run();
