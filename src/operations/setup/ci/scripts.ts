import { readdirSync, readFileSync, statSync } from 'node:fs';
import { packagePath, VERSION } from '../../../platform/installation.ts';

/** The shell and Node scripts that the jobs of both hosts share. */

export type CiHost = 'github' | 'gitlab';

export const indented = (script: string, depth: number) =>
  script.replaceAll('\n', `\n${' '.repeat(depth)}`);

const RUNNING_PARTS = ['dist', 'hooks', 'migrations'];
const NEVER_RUN = /\.(d\.cts|vsix)$/;
/** What the loader compiled for this machine's Node. No package has it. */
const OWN_PACK = /^dist\/chunks-/;

/** As `sha256sum` gives it for the list of this installation's files with their own sums. */
function digestOfInstallation(): string {
  const paths = RUNNING_PARTS.flatMap((part) =>
    readdirSync(packagePath(part), { recursive: true, encoding: 'utf8' }).map(
      (name) => `${part}/${name.replaceAll('\\', '/')}`,
    ),
  ).filter(
    (path) => !NEVER_RUN.test(path) && !OWN_PACK.test(path) && statSync(packagePath(path)).isFile(),
  );
  const sumOf = (content: Buffer | string) =>
    process.getBuiltinModule('node:crypto').hash('sha256', content);
  return sumOf(
    paths
      .sort()
      .map((path) => `${sumOf(readFileSync(packagePath(path)))}  ${path}\n`)
      .join(''),
  );
}

/**
 * Whoever owns a name on the registry decides what it holds. So unless the team names a source, the job
 * only unpacks the package, and runs it only if its files are those of the Recon that wrote the job.
 */
export function installScript(from: string | undefined): string {
  if (from !== undefined) return `npm install --global --ignore-scripts ${from}`;
  const parts = RUNNING_PARTS.join(' ');
  return `(
  set -e
  cd "$(mktemp -d)"
  npm pack --silent --ignore-scripts git-recon@${VERSION} >/dev/null || { echo "git-recon@${VERSION} is not on the registry. Write this job with --from."; exit 1; }
  tar -xzf ./*.tgz --strip-components=1 ${parts.replace(/\w+/g, 'package/$&')}
  found=$(find ${parts} ! -type d ! -name '*.d.cts' ! -name '*.vsix' | LC_ALL=C sort | xargs sha256sum | sha256sum)
  [ "$found" = "${digestOfInstallation()}  -" ] || { echo "git-recon@${VERSION} is not the Recon that wrote this job, so it is not run."; exit 1; }
  chmod +x dist/recon.cjs
  ln -sf "$PWD/dist/recon.cjs" "$(npm prefix --global)/bin/recon"
)`;
}

const CALLING = `import { readFileSync } from 'node:fs';
const { env } = process;
async function call(url, method = 'GET', body) {
  const headers = { authorization: \`Bearer \${env.RECON_TOKEN}\`, 'content-type': 'application/json' };
  const response = await fetch(url, { method, headers, body: body && JSON.stringify(body) });
  if (!response.ok) throw Object.assign(new Error(\`\${method} \${url}: \${response.status} \${await response.text()}\`), { status: response.status });
  return method === 'GET' ? response.json() : undefined;
}`;

const inNode = (script: string, otherwise = '') =>
  `node --input-type=module <<'SCRIPT'${otherwise}\n${CALLING}\n${script}\nSCRIPT`;

/** How each host's API lists, adds, changes and deletes the comments of a pull request. */
const COMMENTS = {
  github: `const api = \`\${env.GITHUB_API_URL}/repos/\${env.GITHUB_REPOSITORY}/issues\`;
const [all, one, change] = [\`\${api}/\${env.PR}/comments\`, \`\${api}/comments\`, 'PATCH'];
const isOwn = (comment) => comment.user.type === 'Bot';`,
  gitlab: `const [project, request] = env.REQUEST.split('!');
const all = \`\${env.CI_API_V4_URL}/projects/\${encodeURIComponent(project)}/merge_requests/\${request}/notes\`;
const [one, change] = [all, 'PUT'];
const me = await call(\`\${env.CI_API_V4_URL}/user\`);
const isOwn = (comment) => comment.author.id === me.id;`,
};

/** Keeps one comment up to date, and deletes it when there is nothing to report. */
export function commentScript(host: CiHost, otherwise?: string): string {
  return inNode(
    `${COMMENTS[host]}
let old;
for (let page = 1, more = true; more && !old; page++) {
  const comments = await call(\`\${all}?per_page=100&page=\${page}\`);
  old = comments.find((comment) => isOwn(comment) && comment.body.startsWith('<!-- recon -->'));
  more = comments.length === 100;
}
const body = readFileSync(env.REPORT, 'utf8');
if (old) await call(\`\${one}/\${old.id}\`, body ? change : 'DELETE', body ? { body } : undefined);
else if (body) await call(all, 'POST', { body });`,
    otherwise,
  );
}

/** One that was closed counts, since the team has declined it. */
const OPENING = {
  github: `const pulls = \`\${env.GITHUB_API_URL}/repos/\${env.GITHUB_REPOSITORY}/pulls\`;
const earlier = await call(\`\${pulls}?state=all&head=\${env.GITHUB_REPOSITORY.split('/')[0]}:\${env.BRANCH}\`);
if (earlier.length === 0) await call(pulls, 'POST', { title, body: text, head: env.BRANCH, base: env.TARGET }).catch((error) => {
  if (error.status !== 403) throw error;
  throw new Error('GitHub did not let this job open a pull request. Switch on "Allow GitHub Actions to create and approve pull requests" under Settings > Actions > General, or put a token in the secret RECON_TOKEN. The next run tries again.');
});`,
  gitlab: `const requests = \`\${env.CI_API_V4_URL}/projects/\${env.CI_PROJECT_ID}/merge_requests\`;
const earlier = await call(\`\${requests}?state=all&source_branch=\${env.BRANCH}\`);
if (earlier.length === 0) await call(requests, 'POST', { title, description: text, source_branch: env.BRANCH, target_branch: env.TARGET, remove_source_branch: true });`,
};

/** Each state of the upstreams gets a branch of its own, so that nothing which a person added to an earlier one is overwritten. */
export function updateScript(host: CiHost): string {
  return `# As a header, the token wins over the runner's own, which its config puts into addresses. In a variable, it is never stored.
n=\${GIT_CONFIG_COUNT:-0}
basic=$(printf 'recon:%s' "$RECON_TOKEN" | base64 | tr -d '\\n')
export GIT_CONFIG_COUNT=$((n + 1)) "GIT_CONFIG_KEY_$n=http.$SERVER/.extraHeader" "GIT_CONFIG_VALUE_$n=Authorization: Basic $basic"
recon upstream update
git add --all .recon
# A commit that changes no record is not worth a review.
if git diff --cached --quiet -- .recon ':!.recon/upstream/*/source.yaml'; then exit 0; fi
BRANCH=recon/upstreams-$(git ls-files --stage -- .recon/upstream ':!.recon/upstream/*/source.yaml' | git hash-object --stdin | cut -c1-8)
REPORT=$(mktemp)
recon diff --staged --format markdown > "$REPORT"
pushed=$(git ls-remote --heads "$REMOTE" "$BRANCH")
if [ -z "$pushed" ]; then
  git -c user.name=Recon -c user.email=recon@users.noreply.invalid commit --quiet --no-verify --message "Update the upstreams' records"
  git push --quiet "$REMOTE" "HEAD:refs/heads/$BRANCH"
fi
export BRANCH REPORT
${inNode(`const [title, text] = ["Update the upstreams' records", readFileSync(env.REPORT, 'utf8')];\n${OPENING[host]}`)}`;
}
