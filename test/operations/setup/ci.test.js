// Runs the steps of each job as its host would, against stand-ins for the host's API and for the registry.

import { execFile, execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { parse } from 'yaml';
import {
  CLI,
  decision,
  evidence,
  GO_PROJECT,
  PROJECT,
  Repo,
  temporaryFolder,
} from '../../support/repo.js';

async function serving(answer) {
  const server = createServer(answer);
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve).unref());
  return `http://127.0.0.1:${server.address().port}`;
}

/** Someone else's comment that looks like Recon's must be left alone. */
async function standIn() {
  const comments = [
    { id: 1, body: '<!-- recon --> quoted', user: { type: 'User' }, author: { id: 2 } },
  ];
  const [requests, refusals] = [[], []];
  const url = await serving(async (request, response) => {
    const sent = JSON.parse((await text(request)) || '{}');
    const at = comments.findIndex(({ id }) => request.url.endsWith(`/${id}`));
    if (request.headers.authorization !== 'Bearer token') response.statusCode = 401;
    else if (/^\/(repos\/a\/b\/pulls|projects\/3\/merge_requests)\?/.test(request.url))
      return response.end(JSON.stringify(requests));
    else if (/^\/(repos\/a\/b\/pulls|projects\/3\/merge_requests)$/.test(request.url))
      if (refusals.pop()) response.statusCode = 403;
      else requests.push(sent);
    else if (
      !/^\/(user$|repos\/a\/b\/issues\/(7\/)?comments|projects\/(3|a%2Fb)\/merge_requests\/7\/notes)/.test(
        request.url,
      )
    )
      response.statusCode = 404;
    else if (request.method === 'POST')
      comments.push({ id: 9, body: sent.body, user: { type: 'Bot' }, author: { id: 1 } });
    else if (request.method === 'DELETE') comments.splice(at, 1);
    else if (request.method !== 'GET') comments[at].body = sent.body;
    response.end(JSON.stringify(request.url.endsWith('/user') ? { id: 1 } : comments));
  });
  return { comments, requests, refusals, url };
}

function stepsOf(repo, host, name = 'recon') {
  const file = parse(
    repo.read(`${host === 'github' ? '.github/workflows' : '.gitlab'}/${name}.yml`),
  );
  return host === 'github'
    ? Object.values(file.jobs)[0].steps.flatMap(({ run }) => run ?? [])
    : file[name].script;
}

function run(repo, steps, variables) {
  const temp = temporaryFolder();
  fs.symlinkSync(CLI, join(temp, 'recon'));
  const github = {
    BASE: 'HEAD^1',
    RUNNER_TEMP: temp,
    REPORT: `${temp}/recon.md`,
    GITHUB_STEP_SUMMARY: `${temp}/summary`,
    GITHUB_REPOSITORY: 'a/b',
    PR: '7',
  };
  const env = {
    ...repo.env,
    ...github,
    HOME: temp,
    TMPDIR: temp,
    RECON_TOKEN: 'token',
    PATH: `${temp}:${repo.env.PATH}`,
    ...variables,
  };
  return new Promise((resolve) =>
    execFile(
      'bash',
      ['-eo', 'pipefail', '-c', steps.join('\n')],
      { cwd: repo.dir, env },
      (error, stdout, stderr) => resolve({ code: error?.code ?? 0, all: stdout + stderr }),
    ),
  );
}

const REQUEST = { CI_MERGE_REQUEST_PROJECT_ID: '3', CI_MERGE_REQUEST_IID: '7' };

/** Each gets the commit that the change is for. A push has two commits, so `HEAD^1` would be wrong on GitLab. */
const PIPELINES = {
  'github on a pull request': (base) => ({ BASE: base }),
  'gitlab on a merge request': (base) => ({ ...REQUEST, CI_MERGE_REQUEST_DIFF_BASE_SHA: base }),
  'gitlab on a fast-forward merge train': (base) => ({
    ...REQUEST,
    CI_MERGE_REQUEST_TARGET_BRANCH_SHA: base,
    CI_MERGE_REQUEST_DIFF_BASE_SHA: 'HEAD',
  }),
  'gitlab on a branch': () => ({
    CI_DEFAULT_BRANCH: 'target',
    CI_OPEN_MERGE_REQUESTS: 'a/b!7,a/b!8',
  }),
};

for (const [name, variablesFor] of Object.entries(PIPELINES)) {
  test(`the job of ${name} adds, updates and deletes one comment, and fails on a new error`, async () => {
    const [host] = name.split(' ');
    const repo = Repo.create({
      ...GO_PROJECT,
      ...decision(
        'a',
        'No panic',
        evidence({ type: 'grep_absent', pattern: 'panic', scope: '*.go' }),
      ),
    });
    repo.ok('ci', 'install', host);
    repo.commit().git('remote', 'add', 'origin', repo.dir);
    const { comments, url } = await standIn();
    const push = async (files) => {
      repo.git('clean', '-qf');
      repo.git('branch', '-f', 'target');
      repo.commit(files).commit();
      const variables = {
        GITHUB_API_URL: url,
        CI_API_V4_URL: url,
        ...variablesFor(repo.git('rev-parse', 'target')),
      };
      const { code } = await run(repo, stepsOf(repo, host).slice(1), variables);
      return [code, ...comments.slice(1).map(({ body }) => /\w\.go:\d/.exec(body)?.[0])];
    };
    assert.equal(await push({ 'a.go': 'package a // panic\n' }), [2, 'a.go:1']);
    assert.equal(await push({ 'b.go': 'package a\n// panic\n' }), [2, 'b.go:2']);
    assert.equal(await push({ 'notes.txt': 'a' }), [0]);
    // The report quotes this pattern, so it must lie outside the tree.
    assert.is(
      (
        await push(
          decision('b', 'No such word', evidence({ type: 'grep_absent', pattern: 'zebra' })),
        )
      )[0],
      0,
    );
    assert.equal(
      [comments[0].body, repo.exists('recon-quality.json')],
      ['<!-- recon --> quoted', host === 'gitlab'],
    );
  });
}

for (const host of ['github', 'gitlab'])
  test(`the scheduled job of ${host} opens one pull request for an update, and none without`, async () => {
    const [org, origin] = [Repo.create(decision('a', 'First')), Repo.initialised()];
    origin.ok('upstream', 'add', 'org', org.dir);
    origin.ok('ci', 'install', host, '--upstreams');
    origin.commit();
    const { requests, refusals, url } = await standIn();
    const variables = {
      GITHUB_API_URL: url,
      CI_API_V4_URL: url,
      CI_PROJECT_ID: '3',
      SERVER: url,
      REMOTE: 'origin',
      TARGET: 'main',
    };
    const schedule = async (status = 0) => {
      const { code, all } = await run(
        origin.clone(),
        stepsOf(origin, host, 'recon-upstreams').slice(1),
        variables,
      );
      assert.is(code, status, all);
      if (status && host === 'github') assert.match(all, 'Allow GitHub Actions to create');
      return requests.length;
    };
    org.commit({ 'README.md': 'No record changes.\n' });
    assert.is(await schedule(), 0);
    org.commit(decision('b', 'Second'));
    refusals.push(true);
    assert.equal([await schedule(1), await schedule(), await schedule()], [0, 1, 1]);
    const [{ body, description, head, source_branch }] = requests;
    assert.match(body ?? description, 'Second');
    assert.match(origin.git('show', '--stat', head ?? source_branch), 'org/decisions/b.yaml');
  });

test('without --from, the job runs the package of the registry only if it is this build', async () => {
  const repo = Repo.create();
  assert.match(repo.json('ci', 'install', 'github').warnings.join(), '--from');
  const [folder, prefix] = [temporaryFolder(), temporaryFolder()];
  fs.mkdirSync(join(prefix, 'bin'));
  for (const part of ['dist', 'hooks', 'migrations', 'package.json'])
    fs.cpSync(join(PROJECT, part), join(folder, 'package', part), { recursive: true });
  const { name, version } = JSON.parse(fs.readFileSync(join(PROJECT, 'package.json')));
  const url = await serving((request, response) =>
    response.end(
      request.url.endsWith('.tgz')
        ? execFileSync('tar', ['-cz', 'package'], { cwd: folder, maxBuffer: 2 ** 28 })
        : JSON.stringify({
            name,
            'dist-tags': { latest: version },
            versions: { [version]: { name, version, dist: { tarball: `${url}/a.tgz` } } },
          }),
    ),
  );
  const install = () =>
    run(repo, [stepsOf(repo, 'github')[0], `${prefix}/bin/recon --version`], {
      npm_config_registry: url,
      npm_config_prefix: prefix,
      npm_config_update_notifier: 'false',
    });
  assert.equal(await install(), { code: 0, all: `${version}\n` });
  fs.appendFileSync(join(folder, 'package/dist/recon.cjs'), 'console.log("taken")');
  assert.equal(await install(), {
    code: 1,
    all: `${name}@${version} is not the Recon that wrote this job, so it is not run.\n`,
  });
});

test('a tarball is given to npm as a file', () => {
  const repo = Repo.create();
  repo.ok('ci', 'install', 'gitlab', '--from', 'tools/git-recon.tgz');
  assert.is(
    stepsOf(repo, 'gitlab')[0],
    'npm install --global --ignore-scripts ./tools/git-recon.tgz\n',
  );
});

test("the scheduled job sends its own token, though the runner's config puts another into addresses", async () => {
  const sent = [];
  const url = await serving(({ headers }, response) => {
    sent.push(atob(headers.authorization?.slice('Basic '.length) ?? ''));
    response.writeHead(404).end();
  });
  const repo = Repo.initialised();
  repo.ok('upstream', 'add', 'org', Repo.create(decision('a', 'A')).dir);
  repo.ok('ci', 'install', 'gitlab', '--upstreams');
  const source = '.recon/upstream/org/source.yaml';
  repo.write({ [source]: repo.read(source).replace(/^url: .*/, `url: ${url}/org.git`) });
  repo.git('config', `url.${url.replace('//', '//gitlab-ci-token:job@')}.insteadOf`, url);
  await run(repo, stepsOf(repo, 'gitlab', 'recon-upstreams').slice(1), { SERVER: url });
  assert.equal([...new Set(sent)], ['recon:token']);
});

test('a job that was edited is not replaced unasked', () => {
  const repo = Repo.create({ '.github/workflows/recon.yml': 'name: Mine\n' });
  assert.match(repo.refused('ci', 'install', 'github').message, '--force');
});

const WORKFLOW = '.github/workflows/recon.yml';
const OWN_JOB = '  lint:\n    runs-on: ubuntu-latest\n    steps: [{ run: make lint }]\n';
for (const [what, change, jobs] of [
  [
    'a file of that name that the team wrote',
    () => 'jobs:\n  recon: { steps: [{ run: recon verify --strict }] }\n',
    ['recon'],
  ],
  ['a job that was edited', (text) => text.replace('ubuntu-latest', 'self-hosted'), ['recon']],
  ['a job that the team added', (text) => text + OWN_JOB, ['lint']],
  [
    'a job that one of theirs needs',
    (text) => `${text}${OWN_JOB}    needs: recon\n`,
    ['recon', 'lint'],
  ],
])
  test(`uninstall keeps ${what}`, () => {
    const repo = Repo.create();
    repo.ok('ci', 'install', 'github');
    const { warnings } = repo.write({ [WORKFLOW]: change(repo.read(WORKFLOW)) }).json('uninstall');
    assert.equal(Object.keys(parse(repo.read(WORKFLOW)).jobs), jobs);
    assert.is(warnings.length, Number(jobs.includes('recon')));
  });

test('uninstall leaves only the records and the checkpoints, and says where they are', () => {
  const repo = Repo.hooked({
    ...GO_PROJECT,
    '.gitlab-ci.yml': 'test: { script: make }\n',
    'AGENTS.md': '# Ours\n',
  });
  for (const args of [
    'decide Kept --affects main.go',
    'agents install',
    'ci install github --upstreams',
    'ci install gitlab --upstreams',
    'browse --no-open',
  ])
    repo.ok(...args.split(' '));
  const { kept } = repo.json('uninstall');
  assert.match(repo.git('status', '--porcelain', '--ignored'), /^\?\? \.recon\/decisions\/$/);
  assert.equal(
    [fs.readdirSync(repo.path('.git/hooks')), repo.read('.git/config').includes('recon')],
    [[], false],
  );
  assert.equal(
    fs.readdirSync(repo.path('.git/recon')).filter((name) => /index|cache|page/.test(name)),
    [],
  );
  assert.equal(
    [
      kept.records,
      fs.existsSync(kept.checkpoints),
      repo.json('snapshot', 'list').checkpoints.at(-1).reason.split(':')[0],
    ],
    [repo.path('.recon'), true, 'recording a decision'],
  );
});

test.run();
