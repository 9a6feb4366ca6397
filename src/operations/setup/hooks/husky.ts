import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join, relative } from 'node:path';
import type { Repository } from '../../../git/repository.ts';
import { badInput, named, ReconError } from '../../../platform/errors.ts';
import { readIfPresent, unlessAbsent } from '../../../platform/files.ts';
import { packagePath } from '../../../platform/installation.ts';
import { jsonAt, withJson } from '../../settings/json-file.ts';
import { writeSetupFiles } from '../../settings/setup-files.ts';
import { ALL_HOOKS, type HookPlace } from './place.ts';
import { forwardToGitDir, isExecutable, removeBlock } from './script.ts';

/** Sets husky up so that `npm install` gives every teammate the hooks. Returns notes for the user. */
export function setUpHusky(repository: Repository, place: HookPlace): string[] {
  const { top, commonDir } = repository;
  const ownHooks = join(commonDir, 'hooks');
  if (!place.byHusky && place.folder !== ownHooks) {
    throw badInput(
      `core.hooksPath is ${place.folder}, and husky would replace it. Unset it, or leave out ${named('husky')}.`,
    );
  }
  const manifestPath = join(top, 'package.json');
  const original = readIfPresent(manifestPath);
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

  const folder = place.byHusky ? place.folder : join(top, '.husky');
  if (folder === join(top, '.husky')) runHusky(repository);
  const write = (file: string, content: string) =>
    writeSetupFiles(top, [{ path: relative(top, file), content }]);
  if (manifest !== original) write(manifestPath, manifest);
  const attributes = join(folder, '.gitattributes');
  if (!existsSync(attributes)) write(attributes, '* text eol=lf\n');

  const notes: string[] = [];
  if (manifest !== original) {
    notes.push(
      'package.json now runs husky on install. ' +
        'Teammates need `recon` on PATH or as a dev dependency.',
    );
  }
  if (place.byHusky) return notes;
  for (const hook of ALL_HOOKS) removeBlock(join(ownHooks, hook));
  for (const hook of unlessAbsent(() => readdirSync(ownHooks)) ?? []) {
    if (!isExecutable(join(ownHooks, hook)) || !existsSync(join(folder, '_', hook))) continue;
    const script = readIfPresent(join(folder, hook)) ?? '';
    if (!script.includes(forwardToGitDir(hook))) {
      write(join(folder, hook), forwardToGitDir(hook) + script);
    }
    notes.push(`Your own ${hook} hook still runs: .husky/${hook} calls it.`);
  }
  return notes;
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
