import { spawnSync } from 'node:child_process';
import { createRequire } from 'node:module';
import { dirname, join, relative } from 'node:path';
import type { Repository } from '../../../git/repository.ts';
import { badInput, named, ReconError } from '../../../platform/errors.ts';
import { packagePath } from '../../../platform/installation.ts';
import type { FileEdits } from '../../../workspace/file-edits.ts';
import { jsonAt, withJson } from '../../settings/json-file.ts';
import { realFile } from '../../settings/real-file.ts';
import { removeBlock } from './blocks.ts';
import { ALL_HOOKS, type HookPlace, placeFor } from './place.ts';
import { forwardToGitDir, isExecutable } from './script.ts';

/** The hooks for which husky writes a stub. */
const STUBBED =
  /^(pre-(commit|merge-commit|applypatch|rebase|push|auto-gc)|post-(commit|applypatch|rewrite|checkout|merge)|(prepare-commit|commit|applypatch)-msg)$/;

/** Plans husky's set-up, so that `npm install` gives every teammate the hooks. Returns where they will be. */
export function planHusky(
  edits: FileEdits,
  place: HookPlace,
): { notes: string[]; place: HookPlace } {
  const { repository } = edits;
  const { top, commonDir } = repository;
  const ownHooks = join(commonDir, 'hooks');
  if (!place.byHusky && place.folder !== ownHooks) {
    throw badInput(
      `core.hooksPath is ${place.folder}, and husky would replace it. Unset it, or leave out ${named('husky')}.`,
    );
  }
  const manifestPath = realFile(top, 'package.json');
  const original = edits.textOf(manifestPath);
  if (original === undefined) {
    throw badInput(
      `${named('husky')} needs a package.json at the top level. Leave it out for plain git hooks.`,
    );
  }

  let manifest = original;
  const read = (...path: string[]) => jsonAt(manifest, 'package.json', path);
  const prepare = String(read('scripts', 'prepare') ?? '');
  if (!/\bhusky\b/.test(prepare)) {
    const script = prepare ? `${prepare} && husky` : 'husky';
    manifest = withJson(manifest, ['scripts', 'prepare'], script);
  }
  if (!read('devDependencies', 'husky') && !read('dependencies', 'husky')) {
    manifest = withJson(manifest, ['devDependencies', 'husky'], '^9.1.7');
  }

  const next = place.byHusky ? place : placeFor(repository, '.husky/_');
  if (next.folder === join(top, '.husky')) edits.afterwards.push(() => runHusky(repository));
  const fileOf = (name: string) => realFile(top, relative(top, join(next.folder, name)));
  edits.putText(manifestPath, manifest);
  const attributes = fileOf('.gitattributes');
  edits.putText(attributes, edits.textOf(attributes) ?? '* text eol=lf\n');

  const notes: string[] = [];
  if (manifest !== original) {
    notes.push(
      'package.json now runs husky on install. ' +
        'Teammates need `recon` on PATH or as a dev dependency.',
    );
  }
  if (place.byHusky) return { notes, place };
  for (const hook of ALL_HOOKS) removeBlock(edits, join(ownHooks, hook));
  for (const hook of edits.namesIn(ownHooks).filter((name) => STUBBED.test(name))) {
    const { isLink, mode = 0 } = edits.stateOf(join(ownHooks, hook)) ?? {};
    if (!isLink && (mode & 0o111) === 0 && !isExecutable(join(ownHooks, hook))) continue;
    const script = edits.textOf(fileOf(hook)) ?? '';
    if (!script.includes(forwardToGitDir(hook)))
      edits.putText(fileOf(hook), forwardToGitDir(hook) + script);
    notes.push(`Your own ${hook} hook still runs: .husky/${hook} calls it.`);
  }
  return { notes, place: next };
}

/** Husky works from the current folder, so it gets a process of its own. It prints an error or nothing. */
function runHusky({ top, env }: Repository): void {
  const program = join(
    dirname(createRequire(packagePath('package.json')).resolve('husky')),
    'bin.js',
  );
  const { stdout, stderr, status } = spawnSync(process.execPath, [program], {
    cwd: top,
    env,
    encoding: 'utf8',
  });
  if (status !== 0 || stdout)
    throw new ReconError('io_error', `Husky could not be set up: ${stdout || stderr}`);
}
