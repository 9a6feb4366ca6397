import { join } from 'node:path';
import { withoutCredentials } from '../../../git/addresses.ts';
import type { Repository } from '../../../git/repository.ts';
import { badInput, named, type ReconError } from '../../../platform/errors.ts';
import { lstatIfPresent } from '../../../platform/files.ts';
import { VERSION } from '../../../platform/installation.ts';
import { cleanPath, readingsOf } from '../../../platform/paths.ts';
import type { FileEdits } from '../../../workspace/file-edits.ts';
import { applyEdits, planFiles } from '../../../workspace/write.ts';
import { argument, choice, DRY_RUN, flag, text } from '../../contract/inputs.ts';
import { operation } from '../../contract/operation.ts';
import { GITLAB_CI, NotUnderstood, withInclude } from './gitlab-file.ts';
import { placeOfJob } from './gitlab-pipelines.ts';
import { JOB_PATHS, JOBS } from './jobs.ts';
import { type CiHost, installScript } from './scripts.ts';
import { isUntouched, stamped } from './stamp.ts';

/** npm takes `tools/recon.tgz` for a repository on GitHub. */
function sourceOf(typed: string, { top, prefix }: Repository): string {
  if (!/^[\w@./][\w@:/.+~=%-]*$/.test(typed))
    throw badInput(
      `${named('from')} takes a package, a path or an address without spaces or quotes.`,
    );
  if (withoutCredentials(typed) !== typed)
    throw badInput(
      `The address in ${named('from')} has credentials, which would be committed with the job.`,
    );
  if (/^[\w+]+:|^\//.test(typed)) return typed;
  const path = readingsOf(prefix, typed).find((one) => lstatIfPresent(join(top, one)));
  const isFile = /\.(tgz|tar|tar\.gz)$/.test(typed) || (path !== undefined && typed.includes('/'));
  return isFile ? `./${path ?? cleanPath(typed) ?? typed}` : typed;
}

type Job = keyof typeof JOBS.github;

function planJobs(edits: FileEdits, host: CiHost, jobs: Job[], install: string, force: boolean) {
  const settings = { install, ...(host === 'gitlab' && placeOfJob((path) => edits.textOf(path))) };
  for (const job of jobs) {
    const [path, wanted] = [JOB_PATHS[host][job], stamped(JOBS[host][job](settings))];
    const old = edits.textOf(path)?.replaceAll('\r\n', '\n');
    if (old !== undefined && !isUntouched(old) && !force)
      throw badInput(
        `${path} exists, and is not as Recon wrote it. ${named('force')} replaces it.`,
      );
    if (old !== wanted) edits.putText(path, wanted);
    if (host === 'gitlab')
      edits.putText(GITLAB_CI, withInclude(edits.textOf(GITLAB_CI) ?? '', path));
  }
}

function refusal({ message }: NotUnderstood, jobs: Job[], install: string): ReconError {
  const lines = jobs.map((job) => JOBS.gitlab[job]({ install, pipelines: 'requests' })).join('\n');
  return badInput(
    `Recon wrote nothing, since ${message}. Add these lines to ${GITLAB_CI} yourself. Give "recon" the rules of your tests, so that it runs only where they do.\n\n${lines}`,
    { lines },
  );
}

export const installCi = operation({
  summary: 'Write a CI job that reports on each pull request and verifies it',
  about: 'The job brings its own Node, so it fits a repository of any language.',
  inputs: {
    host: argument(choice('host', 'Where the repository is hosted', ['github', 'gitlab'])),
    from: text(
      'package',
      'Where the job gets Recon, such as a tarball. Without this, it takes this very build from the npm registry, and refuses any other',
    ),
    upstreams: flag(
      'Also write a scheduled job that opens a pull request when an upstream has changed',
    ),
    force: flag('Replace a job that was edited'),
    dryRun: DRY_RUN,
  },
  examples: [
    'recon ci install github --from ./tools/git-recon.tgz',
    'recon ci install gitlab --upstreams',
  ],
  async run(workspace, { host, from: typed, upstreams, force, dryRun }) {
    const from = typed === undefined ? undefined : sourceOf(typed, workspace.repository);
    const jobs: Job[] = upstreams ? ['check', 'upstreams'] : ['check'];
    const install = installScript(from);
    const plan = await planFiles(workspace, (edits) =>
      planJobs(edits, host, jobs, install, force),
    ).catch((error) => {
      throw error instanceof NotUnderstood ? refusal(error, jobs, install) : error;
    });
    const written = await applyEdits(workspace, plan, 'writing a CI job');
    if (from === undefined)
      written.warnings.push(
        `The job fails unless the npm registry has this very build as git-recon@${VERSION}. If you built Recon yourself, name your tarball with ${named('from')}.`,
      );
    const codeowners = ['.recon/', ...jobs.map((job) => JOB_PATHS[host][job])].map(
      (owned) => `/${owned} @your-team`,
    );
    return {
      host,
      ...written,
      changed: plan.files.map(({ path }) => path),
      /** In a dry run: each file as it would be. */
      texts: dryRun
        ? Object.fromEntries(plan.files.map(({ path, after }) => [path, String(after)]))
        : undefined,
      installs: from ?? `git-recon@${VERSION}`,
      codeowners,
    };
  },
});
