// Runs the steps of each job as its host would, against a stand-in for the host's API.
import { execFile } from 'node:child_process';
import { symlinkSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { parse } from 'yaml';
import { CLI, decision, evidence, GO_PROJECT, Repo, temporaryFolder } from '../../support/repo.js';

/** Someone else's comment that looks like Recon's must be left alone. */
async function standIn() {
  const comments = [
    { id: 1, body: '<!-- recon --> quoted', user: { type: 'User' }, author: { id: 2 } },
  ];
  const server = createServer(async (request, response) => {
    const { body } = JSON.parse((await text(request)) || '{}');
    const at = comments.findIndex(({ id }) => request.url.endsWith(`/${id}`));
    if (request.headers.authorization !== 'Bearer token') response.statusCode = 401;
    else if (request.method === 'POST')
      comments.push({ id: 9, body, user: { type: 'Bot' }, author: { id: 1 } });
    else if (request.method === 'DELETE') comments.splice(at, 1);
    else if (request.method !== 'GET') comments[at].body = body;
    response.end(JSON.stringify(request.url.endsWith('/user') ? { id: 1 } : comments));
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve).unref());
  return { comments, url: `http://127.0.0.1:${server.address().port}` };
}

const HOSTS = {
  github: {
    script: (repo) =>
      parse(repo.read('.github/workflows/recon.yml')).jobs.recon.steps.flatMap(
        ({ run }) => run ?? [],
      ),
    env: (url, temp) => ({
      BASE: 'HEAD^1',
      RUNNER_TEMP: temp,
      REPORT: `${temp}/recon.md`,
      GITHUB_STEP_SUMMARY: `${temp}/summary`,
      GITHUB_API_URL: url,
      GITHUB_REPOSITORY: 'a/b',
      PR: '7',
    }),
  },
  gitlab: {
    script: (repo) => parse(repo.read('.gitlab/recon.yml')).recon.script,
    env: (url, temp) => ({
      REPORT: `${temp}/recon.md`,
      CI_API_V4_URL: url,
      CI_MERGE_REQUEST_PROJECT_ID: '3',
      CI_MERGE_REQUEST_IID: '7',
      CI_MERGE_REQUEST_EVENT_TYPE: 'merged_result',
    }),
  },
};

for (const [host, { script, env }] of Object.entries(HOSTS)) {
  test(`the job of ${host} adds, updates and deletes one comment, and fails on a new error`, async () => {
    const repo = Repo.create({
      ...GO_PROJECT,
      ...decision(
        'a',
        'No panic',
        evidence({ type: 'grep_absent', pattern: 'panic', scope: '*.go' }),
      ),
    });
    repo.ok('ci', 'install', host);
    repo.commit();
    const [{ comments, url }, temp] = [await standIn(), temporaryFolder()];
    symlinkSync(CLI, join(temp, 'recon'));
    const [install, ...steps] = script(repo);
    assert.match(install, /^npm install .* git-recon@\d/);
    const push = async (files) => {
      const options = {
        cwd: repo.commit(files).dir,
        env: {
          ...repo.env,
          ...env(url, temp),
          RECON_TOKEN: 'token',
          PATH: `${temp}:${repo.env.PATH}`,
        },
      };
      const code = await new Promise((resolve) =>
        execFile('bash', ['-e', '-c', steps.join('\n')], options, (error) =>
          resolve(error?.code ?? 0),
        ),
      );
      return [code, ...comments.slice(1).map(({ body }) => /\w\.go:\d/.exec(body)?.[0])];
    };
    assert.equal(await push({ 'a.go': 'package a // panic\n' }), [2, 'a.go:1']);
    assert.equal(await push({ 'b.go': 'package a\n// panic\n' }), [2, 'b.go:2']);
    assert.equal(await push({ 'notes.txt': 'a' }), [0]);
    assert.is(comments[0].body, '<!-- recon --> quoted');
  });
}

test('a job that was edited is not replaced unasked', () => {
  const repo = Repo.create({ '.github/workflows/recon.yml': 'name: Mine\n' });
  assert.match(repo.refused('ci', 'install', 'github').message, '--force');
});

test("GitLab's main file includes the job once, beside what it had", () => {
  const repo = Repo.create({ '.gitlab-ci.yml': 'include:\n- local: a.yml\n' });
  repo.ok('ci', 'install', 'gitlab');
  repo.ok('ci', 'install', 'gitlab');
  assert.equal(parse(repo.read('.gitlab-ci.yml')).include, [
    { local: '.gitlab/recon.yml' },
    { local: 'a.yml' },
  ]);
});

test.run();
