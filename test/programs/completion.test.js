import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { Repo } from '../support/repo.js';

const COMPLETE = {
  bash: (words) =>
    `eval "$(cat script)"; COMP_WORDS=(recon ${words}); COMP_CWORD=$((\${#COMP_WORDS[@]} - 1)); _recon; printf '%s\\n' "\${COMPREPLY[@]}"`,
  zsh: (words) =>
    `compdef() { :; }; compadd() { shift; print -l -- \${(M)@:#\${words[CURRENT]}*}; }; source script; words=(recon ${words}); CURRENT=$#words; _recon`,
  fish: (words) => `source script; complete -C 'recon ${words}' | cut -f1`,
};

for (const [shell, script] of Object.entries(COMPLETE)) {
  test(`${shell} completes commands, their second words, flags and choices`, () => {
    const repo = Repo.create({});
    repo.write({ script: repo.ok('completion', shell) });
    const offers = ['veri', 'entity unr', 'heal --dry', 'verify --strict --format gith'].map(
      (words) => repo.spawn(shell, ['-c', script(words)]).all.trim(),
    );
    assert.equal(offers, ['verify', 'unrelate', '--dry-run', 'github']);
  });
}

test.run();
