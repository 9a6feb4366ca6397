import { join } from 'node:path';
import { isSeq, parseDocument } from 'yaml';
import { badInput, named } from '../../platform/errors.ts';
import { readIfPresent, refuseLinks } from '../../platform/files.ts';
import { VERSION } from '../../platform/installation.ts';
import { argument, choice, flag, text } from '../contract/inputs.ts';
import { operation } from '../contract/operation.ts';
import { writeSetupFiles } from '../settings/setup-files.ts';
import { CI_JOBS } from './ci-jobs.ts';

const GITLAB_CI = '.gitlab-ci.yml';

/** GitLab runs only what its main file includes. Undefined if that file's layout leaves no safe place for the line. */
function withInclude(text: string, path: string): string | undefined {
  const newline = text.includes('\r\n') ? '\r\n' : '\n';
  const include = parseDocument(text).get('include', true);
  const [, indent] = /^include:.*\r?\n(?:\s*#.*\r?\n)*([ \t]*)- /m.exec(text) ?? [];
  if (text.includes(path)) return text;
  if (include === undefined)
    return `${text}${text === '' || text.endsWith('\n') ? '' : newline}include:${newline}  - local: ${path}${newline}`;
  return isSeq(include) && indent !== undefined
    ? text.replace(/^include:.*\r?\n/m, `$&${indent}- local: ${path}${newline}`)
    : undefined;
}

export const installCi = operation({
  summary: 'Write a CI job that reports on each pull request and verifies it',
  about: 'The job brings its own Node, so it fits a repository of any language.',
  inputs: {
    host: argument(choice('host', 'github or gitlab', ['github', 'gitlab'])),
    from: text(
      'package',
      'Where the job gets Recon, such as the address of a tarball. The default is this version from the npm registry',
    ),
    force: flag('Replace a job that differs'),
  },
  examples: ['recon ci install github', 'recon ci install gitlab --from ./tools/git-recon.tgz'],
  async run({ repository: { top } }, { host, from = `git-recon@${VERSION}`, force }) {
    if (!/^[\w@.][\w@:/.+~=%-]*$/.test(from))
      throw badInput(
        `${named('from')} takes a package, a path or an address without spaces or quotes.`,
      );
    const { path, text: jobOf } = CI_JOBS[host];
    const read = (file: string) => {
      refuseLinks(top, file);
      return readIfPresent(join(top, file));
    };
    const files = new Map([[path, jobOf(`npm install --global --ignore-scripts ${from}`)]]);
    const old = read(path)?.replaceAll('\r\n', '\n');
    if (old === files.get(path)) files.delete(path);
    else if (old !== undefined && !force)
      throw badInput(`${path} exists and differs. ${named('force')} replaces it.`);
    const warnings: string[] = [];
    if (host === 'gitlab') {
      const main = read(GITLAB_CI) ?? '';
      const included = withInclude(main, path);
      const stages = parseDocument(main).get('stages', true);
      if (included === undefined)
        warnings.push(`Add "local: ${path}" to the include of ${GITLAB_CI}.`);
      else if (included !== main) files.set(GITLAB_CI, included);
      if (isSeq(stages) && !stages.toJSON().includes('test'))
        warnings.push(
          `The job runs in the stage "test", which ${GITLAB_CI} does not list. Add that, or give the job another.`,
        );
    }
    writeSetupFiles(
      top,
      [...files].map(([file, content]) => ({ path: file, content })),
    );
    const codeowners = ['.recon/', path].map((owned) => `/${owned} @your-team`);
    return { host, changed: [...files.keys()], installs: from, codeowners, warnings };
  },
});
