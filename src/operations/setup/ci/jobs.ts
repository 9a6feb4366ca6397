import { commentScript, indented, updateScript } from './scripts.ts';

export const JOB_PATHS = {
  github: {
    check: '.github/workflows/recon.yml',
    upstreams: '.github/workflows/recon-upstreams.yml',
  },
  gitlab: { check: '.gitlab/recon.yml', upstreams: '.gitlab/recon-upstreams.yml' },
};

/** On GitLab: the pipelines that the job joins. `all` are those of any job without rules. */
export type Pipelines = 'all' | 'requests' | 'branches';

export interface JobSettings {
  /** The script that installs Recon. */
  install: string;
  pipelines?: Pipelines;
  /** On GitLab: its stage, where the team's leave out `test`. */
  runsIn?: string;
}

const githubStart = (install: string) => `    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # moves are followed through history
          persist-credentials: false
      - uses: actions/setup-node@v4
        with:
          node-version: 24
      - name: Install Recon
        run: |
          ${indented(install, 10)}`;

const githubCheck = ({ install }: JobSettings) => `name: Recon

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
${githubStart(install)}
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
          ${indented(commentScript('github'), 10)}
      - name: Verify
        run: recon verify --since "$BASE" --format github
`;

const githubUpstreams = ({ install }: JobSettings) => `name: Recon upstreams

on:
  schedule:
    - cron: "17 5 * * 1"
  workflow_dispatch:

permissions:
  contents: write
  pull-requests: write

jobs:
  update:
    runs-on: ubuntu-latest
${githubStart(install)}
      - name: Open a pull request
        env:
          # The job's own token reads no private upstream, and its pull request starts no checks.
          RECON_TOKEN: \${{ secrets.RECON_TOKEN || github.token }}
          SERVER: \${{ github.server_url }}
          REMOTE: origin
          TARGET: \${{ github.ref_name }}
        run: |
          ${indented(updateScript('github'), 10)}
`;

const gitlabStart = ({
  runsIn,
}: JobSettings) => `${runsIn ? `  stage: ${JSON.stringify(runsIn)}\n` : ''}  needs: []
  image: node:24
  inherit:
    default: [tags]`;

const GITLAB_RULES: Record<Pipelines, string> = {
  all: '  # It has no rules, so it runs in the same pipelines as your other jobs, and starts none of its own.',
  requests: `  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    # GitLab shows a merge request's findings only if its target branch has a report too.
    - if: $CI_PIPELINE_SOURCE == "push" && $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH`,
  branches: '  rules:\n    - if: $CI_COMMIT_BRANCH',
};

const gitlabCheck = (settings: JobSettings) => `recon:
${gitlabStart(settings)}
${GITLAB_RULES[settings.pipelines ?? 'all']}
  variables:
    GIT_DEPTH: "0" # moves are followed through history
  script:
    - |
      ${indented(settings.install, 6)}
    - |
      if [ -n "$CI_MERGE_REQUEST_IID" ]; then
        # Merged results and merge trains name the target's commit.
        BASE=\${CI_MERGE_REQUEST_TARGET_BRANCH_SHA:-$CI_MERGE_REQUEST_DIFF_BASE_SHA}
        REQUEST="$CI_MERGE_REQUEST_PROJECT_ID!$CI_MERGE_REQUEST_IID"
      else
        git fetch --quiet origin "$CI_DEFAULT_BRANCH"
        BASE=$(git rev-parse FETCH_HEAD)
        REQUEST=\${CI_OPEN_MERGE_REQUESTS%%,*}
      fi
      # The reports lie outside the tree while Recon reads it.
      REPORT=$(mktemp) QUALITY=$(mktemp)
      export REPORT REQUEST
    - recon diff "$BASE...HEAD" --format markdown > "$REPORT"
    # Without a token in RECON_TOKEN, as in a fork, the report is an artifact only.
    - |
      if [ -n "$RECON_TOKEN" ] && [ -n "$REQUEST" ]; then
      ${indented(commentScript('gitlab', ' || echo "The comment was not written."'), 6)}
      fi
    - |
      status=0
      recon verify --since "$BASE" --format gitlab > "$QUALITY" || { status=$?; recon verify --since "$BASE" || true; }
      cp "$REPORT" recon.md
      cp "$QUALITY" recon-quality.json
      exit $status
  artifacts:
    when: always
    expose_as: Recon report
    paths: [recon.md]
    reports:
      codequality: recon-quality.json
`;

const gitlabUpstreams = (settings: JobSettings) => `recon-upstreams:
${gitlabStart(settings)}
  rules:
    - if: $CI_PIPELINE_SOURCE == "schedule" && $RECON_TOKEN
  variables:
    GIT_DEPTH: "0"
    SERVER: $CI_SERVER_URL
    REMOTE: $CI_PROJECT_URL.git
    TARGET: $CI_COMMIT_REF_NAME
  script:
    - |
      ${indented(settings.install, 6)}
    - |
      ${indented(updateScript('gitlab'), 6)}
`;

export const JOBS = {
  github: { check: githubCheck, upstreams: githubUpstreams },
  gitlab: { check: gitlabCheck, upstreams: gitlabUpstreams },
};
