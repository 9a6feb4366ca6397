import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { CLI, decision, evidence, Repo } from '../support/repo.js';

/** Python lends the terminal, since Node cannot open one. */
function onTerminal(repo, args, input = '') {
  const script = [
    '-c',
    'import pty, sys; pty.spawn(sys.argv[1:])',
    'sh',
    '-c',
    'stty cols 80; exec "$@"',
    'sh',
  ];
  const { stdout } = repo.spawn('python3', [...script, process.execPath, CLI, ...args], {
    input,
    env: { ...repo.env, NO_COLOR: '1' },
  });
  return stdout.split('\r\n');
}

test('text wraps at spaces, and a long line of code is cut around its mark', () => {
  const reason = `${'It hides the cause of a failure from whoever reads the log, '.repeat(3)}and so on.`;
  const repo = Repo.create({
    'a.js': `${'const padding = 1; '.repeat(5)}forbidden(); ${'more(); '.repeat(6)}\n`,
    ...decision(
      'a',
      'Not that',
      `reasoning: ${reason}`,
      evidence({ type: 'grep_absent', pattern: 'forbidden', scope: '*.js' }),
    ),
  });
  const lines = onTerminal(repo, ['verify']);
  const at = lines.findIndex((line) => line.includes('^'));
  assert.is(lines[at].indexOf('^'), lines[at - 1].indexOf('forbidden'));
  assert.match(lines.map((line) => line.trim()).join(' '), reason);
  assert.equal(
    [...lines, ...onTerminal(repo, ['--help']), ...onTerminal(repo, ['verify', '--help'])].filter(
      (line) => line.length > 80,
    ),
    [],
  );
  assert.match(repo.recon('verify').stdout, reason);
});

test('suggest takes one key for each answer', () => {
  const repo = Repo.create({ 'src/ui/A.java': '', 'src/store/B.java': '', 'src/net/C.java': '' });
  repo.commit({
    ...decision('a', 'All text is drawn by the UI'),
    ...decision('b', 'We write in English'),
  });
  assert.match(onTerminal(repo, ['suggest'], 'ya\n').join('\n'), 'Linked 2 of 2 records.');
  assert.equal(repo.rows('SELECT to_ref FROM edges ORDER BY 1'), ['.', 'src/ui']);
});

test.run();
