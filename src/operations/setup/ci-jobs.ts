/** How each host's API lists, adds, changes and deletes the comments of a pull request. */
const API = {
  github: `const api = \`\${env.GITHUB_API_URL}/repos/\${env.GITHUB_REPOSITORY}/issues\`;
const [all, one, change] = [\`\${api}/\${env.PR}/comments\`, \`\${api}/comments\`, 'PATCH'];
const isOwn = (comment) => comment.user.type === 'Bot';`,
  gitlab: `const all = \`\${env.CI_API_V4_URL}/projects/\${env.CI_MERGE_REQUEST_PROJECT_ID}/merge_requests/\${env.CI_MERGE_REQUEST_IID}/notes\`;
const [one, change] = [all, 'PUT'];
const me = await call(\`\${env.CI_API_V4_URL}/user\`);
const isOwn = (comment) => comment.author.id === me.id;`,
};

/** Keeps one comment up to date, and deletes it when there is nothing to report. Node is all that it needs. */
function commentScript(host: keyof typeof API, depth: number): string {
  return `node --input-type=module <<'SCRIPT'
import { readFileSync } from 'node:fs';
const { env } = process;
async function call(url, method = 'GET', body) {
  const headers = { authorization: \`Bearer \${env.RECON_TOKEN}\`, 'content-type': 'application/json' };
  const response = await fetch(url, { method, headers, body: body && JSON.stringify({ body }) });
  if (!response.ok) throw new Error(\`\${method} \${url}: \${response.status}\`);
  return method === 'GET' ? response.json() : undefined;
}
${API[host]}
let old;
for (let page = 1, more = true; more && !old; page++) {
  const comments = await call(\`\${all}?per_page=100&page=\${page}\`);
  old = comments.find((comment) => isOwn(comment) && comment.body.startsWith('<!-- recon -->'));
  more = comments.length === 100;
}
const report = readFileSync(env.REPORT, 'utf8');
if (old) await call(\`\${one}/\${old.id}\`, report ? change : 'DELETE', report || undefined);
else if (report) await call(all, 'POST', report);
SCRIPT`.replaceAll('\n', `\n${' '.repeat(depth)}`);
}

/** The job of each host. `install` is the command that installs Recon. */
export const CI_JOBS = {
  github: {
    path: '.github/workflows/recon.yml',
    text: (install: string) => `name: Recon
on:
  pull_request:
  merge_group:
permissions:
  contents: read
  pull-requests: write
jobs:
  recon:
    runs-on: ubuntu-latest
    env:
      # A pull request is checked out as a merge commit, whose first parent is the base as it is now.
      BASE: \${{ github.event.merge_group.base_sha || 'HEAD^1' }}
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # moves are followed through history
          persist-credentials: false
      - uses: actions/setup-node@v4
        with:
          node-version: 24
      - name: Install Recon
        run: ${install}
      - name: Report
        run: |
          recon diff "$BASE...HEAD" --format markdown > "$RUNNER_TEMP/recon.md"
          cat "$RUNNER_TEMP/recon.md" >> "$GITHUB_STEP_SUMMARY"
      - name: Comment
        # The token of a fork cannot write, so its report is in the job's summary only.
        if: github.event.pull_request.head.repo.full_name == github.repository
        continue-on-error: true
        env:
          RECON_TOKEN: \${{ github.token }}
          PR: \${{ github.event.pull_request.number }}
          REPORT: \${{ runner.temp }}/recon.md
        run: |
          ${commentScript('github', 10)}
      - name: Verify
        run: recon verify --since "$BASE" --format github
`,
  },
  gitlab: {
    path: '.gitlab/recon.yml',
    text: (install: string) => `recon:
  needs: []
  image: node:24
  inherit:
    default: false
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    GIT_DEPTH: "0" # moves are followed through history
    REPORT: recon.md
  script:
    - ${install}
    # Merged results and merge trains check out a merge commit, whose first parent is the base as it is now.
    - if [ "$CI_MERGE_REQUEST_EVENT_TYPE" = detached ]; then BASE=$CI_MERGE_REQUEST_DIFF_BASE_SHA; else BASE=HEAD^1; fi
    - recon diff "$BASE...HEAD" --format markdown > "$REPORT"
    # Without a token in RECON_TOKEN, as in a fork, the report is an artifact only.
    - |
      if [ -n "$RECON_TOKEN" ]; then
      ${commentScript('gitlab', 6).replace("<<'SCRIPT'", `<<'SCRIPT' || echo "The comment was not written."`)}
      fi
    - recon verify --since "$BASE" --format gitlab > recon-quality.json || recon verify --since "$BASE"
  artifacts:
    when: always
    expose_as: Recon report
    paths: [recon.md]
    reports:
      codequality: recon-quality.json
`,
  },
};
