import { join } from 'node:path';
import type { Repository } from '../../../git/repository.ts';
import { badInput, named } from '../../../platform/errors.ts';
import { lstatIfPresent, readIfPresent, refuseLinks } from '../../../platform/files.ts';
import { VERSION } from '../../../platform/installation.ts';
import { cleanPath, readingsOf } from '../../../platform/paths.ts';
import { argument, choice, flag, text } from '../../contract/inputs.ts';
import { operation } from '../../contract/operation.ts';
import type { SetupFile } from '../../settings/setup-files.ts';
import { writeSetupFiles } from '../../settings/setup-files.ts';
import {
  followsRequests,
  GITLAB_CI,
  lacksTestStage,
  withInclude,
  withoutIncludes,
} from './gitlab-file.ts';
import { JOB_PATHS, JOBS } from './jobs.ts';
import { installScript } from './scripts.ts';

function readerAt(top: string): (path: string) => string | undefined {
  return (path) => {
    refuseLinks(top, path);
    return readIfPresent(join(top, path));
  };
}

/** npm takes `tools/recon.tgz` for a repository on GitHub. */
function sourceOf(typed: string, { top, prefix }: Repository): string {
  if (!/^[\w@./][\w@:/.+~=%-]*$/.test(typed))
    throw badInput(
      `${named('from')} takes a package, a path or an address without spaces or quotes.`,
    );
  if (/^[\w+]+:|^\//.test(typed)) return typed;
  const path = readingsOf(prefix, typed).find((one) => lstatIfPresent(join(top, one)));
  const isFile = /\.(tgz|tar|tar\.gz)$/.test(typed) || (path !== undefined && typed.includes('/'));
  return isFile ? `./${path ?? cleanPath(typed) ?? typed}` : typed;
}

export const installCi = operation({
  summary: 'Write a CI job that reports on each pull request and verifies it',
  about: 'The job brings its own Node, so it fits a repository of any language.',
  inputs: {
    host: argument(choice('host', 'github or gitlab', ['github', 'gitlab'])),
    from: text(
      'package',
      'Where the job gets Recon, such as a tarball. Without this, it takes this very build from the npm registry, and refuses any other',
    ),
    upstreams: flag(
      'Also write a scheduled job that opens a pull request when an upstream has changed',
    ),
    force: flag('Replace a job that differs'),
  },
  examples: [
    'recon ci install github --from ./tools/git-recon.tgz',
    'recon ci install gitlab --upstreams',
  ],
  async run({ repository }, { host, from: typed, upstreams, force }) {
    const read = readerAt(repository.top);
    const from = typed === undefined ? undefined : sourceOf(typed, repository);
    const main = host === 'gitlab' ? (read(GITLAB_CI) ?? '') : '';
    const settings = { install: installScript(from), followsRequests: followsRequests(main, read) };
    const files = new Map<string, string>();
    const warnings: string[] = [];
    const jobs = upstreams ? (['check', 'upstreams'] as const) : (['check'] as const);
    for (const job of jobs) {
      const [path, wanted] = [JOB_PATHS[host][job], JOBS[host][job](settings)];
      const old = read(path)?.replaceAll('\r\n', '\n');
      if (old !== undefined && old !== wanted && !force)
        throw badInput(`${path} exists and differs. ${named('force')} replaces it.`);
      if (old !== wanted) files.set(path, wanted);
      const included = host === 'gitlab' ? withInclude(files.get(GITLAB_CI) ?? main, path) : main;
      if (included === undefined)
        warnings.push(`Add "local: ${path}" to the include of ${GITLAB_CI}.`);
      else if (included !== main) files.set(GITLAB_CI, included);
    }
    if (lacksTestStage(main))
      warnings.push(
        `The job runs in the stage "test", which ${GITLAB_CI} does not list. Add that, or give the job another.`,
      );
    if (from === undefined)
      warnings.push(
        `The job fails unless the npm registry has this very build as git-recon@${VERSION}. If you built Recon yourself, name your tarball with ${named('from')}.`,
      );
    writeSetupFiles(
      repository.top,
      [...files].map(([path, content]) => ({ path, content })),
    );
    const codeowners = ['.recon/', ...jobs.map((job) => JOB_PATHS[host][job])].map(
      (owned) => `/${owned} @your-team`,
    );
    return {
      host,
      changed: [...files.keys()],
      installs: from ?? `git-recon@${VERSION}`,
      codeowners,
      warnings,
    };
  },
});

/** Removes the jobs that run Recon, with the lines that include them. Returns the files that changed. */
export function removeCi({ top }: Repository): string[] {
  const read = readerAt(top);
  const paths = Object.values(JOB_PATHS).flatMap((jobs) => Object.values(jobs));
  const files: SetupFile[] = paths
    .filter((path) => /\brecon (verify|upstream|snapshot) /.test(read(path) ?? ''))
    .map((path) => ({ path, content: undefined }));
  const main = files.some(({ path }) => path.startsWith('.gitlab/')) ? read(GITLAB_CI) : undefined;
  const rest = main && withoutIncludes(main);
  if (rest !== main) files.push({ path: GITLAB_CI, content: rest || undefined });
  writeSetupFiles(top, files);
  return files.map(({ path }) => path);
}
