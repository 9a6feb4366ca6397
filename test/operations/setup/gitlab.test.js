import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { parse, parseAllDocuments } from 'yaml';
import { Repo } from '../../support/repo.js';

const MAIN = '.gitlab-ci.yml';
const JOB = '.gitlab/recon.yml';
const REQUEST = 'if: $CI_PIPELINE_SOURCE == "merge_request_event"';
const PLAIN = 'test: { script: make }\n';
const RULES = {
  all: undefined,
  requests: [
    REQUEST.slice(4),
    '$CI_PIPELINE_SOURCE == "push" && $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH',
  ],
  branches: ['$CI_COMMIT_BRANCH'],
};

for (const [how, config, pipelines] of [
  ['are none', '', 'all'],
  ['have no rules', PLAIN, 'all'],
  ['follow a workflow', `workflow: { rules: [{ ${REQUEST} }] }\n${PLAIN}`, 'all'],
  ['ask for merge requests in an included file', 'include: /ci/a.yml\n', 'requests'],
  ['ask with only', 'test: { only: [merge_requests] }\n', 'requests'],
  ['ask through extends', `.mr: { rules: [{ ${REQUEST} }] }\ntest: { extends: .mr }\n`, 'requests'],
  [
    'ask through a reference',
    `.mr: { rules: [{ ${REQUEST} }] }\ntest:\n  rules:\n    - !reference [.mr, rules]\n`,
    'requests',
  ],
  [
    'ask through an anchor',
    `.mr: &mr { rules: [{ if: $CI_MERGE_REQUEST_IID || $A }] }\ntest: { <<: *mr }\n`,
    'requests',
  ],
  ['except merge requests', 'test: { except: [merge_requests] }\n', 'all'],
  [
    'never run for one',
    `test: { rules: [{ ${REQUEST}, when: never }, { when: always }] }\n`,
    'all',
  ],
  [
    'only mention them',
    `.unused: { rules: [{ ${REQUEST} }] }\ntest: { script: echo merge_requests }\n`,
    'all',
  ],
  [
    'ask only for a manual job',
    `${PLAIN}deploy: { rules: [{ ${REQUEST}, when: manual }] }\n`,
    'all',
  ],
  [
    'except those that a workflow allows',
    'workflow: { rules: [{ when: always }] }\ntest: { except: [merge_requests] }\n',
    'branches',
  ],
  ['run only for some changes', `test: { rules: [{ ${REQUEST}, changes: [src/*] }] }\n`, undefined],
  ['are in another project', 'include: { project: a/b, file: c.yml }\n', undefined],
  [
    'ask only after the last stage',
    `${PLAIN}tell: { stage: .post, rules: [{ ${REQUEST} }] }\n`,
    'all',
  ],
  ['have the name of its own', 'recon: { script: scan }\n', undefined],
  ['do not parse', 'test: [\n', undefined],
])
  test(`where the team's jobs ${how}, Recon ${pipelines ? `joins ${pipelines}` : 'writes nothing'}`, () => {
    const repo = Repo.create({ [MAIN]: config, 'ci/a.yml': `test: { rules: [{ ${REQUEST} }] }\n` });
    if (pipelines) {
      repo.ok('ci', 'install', 'gitlab');
      const { rules, inherit } = parse(repo.read(JOB)).recon;
      assert.equal([rules?.map((rule) => rule.if), inherit.default], [RULES[pipelines], ['tags']]);
    } else {
      assert.ok(parse(repo.refused('ci', 'install', 'gitlab').details.lines).recon.script);
      assert.is(repo.git('status', '--porcelain'), '');
    }
  });

const A = { local: 'a.yml' };
for (const [layout, text, includes] of [
  ['none', '', []],
  ['a list', '# Ours\ninclude:\n  # First\n  - local: a.yml\n', [A]],
  ['a list without an indent', 'include:\r\n- local: a.yml\r\n', [A]],
  ['a list after a header', 'spec:\n  inputs: {}\n---\ninclude:\n  - local: a.yml\n', [A]],
  ['a list on one line', 'include: [a.yml]\n', ['a.yml']],
  ['a path', "include: 'a.yml' # Ours\n", ['a.yml']],
  ['a map', 'include:\n  local: a.yml\n  inputs: { a: 1 }\n', [{ ...A, inputs: { a: 1 } }]],
  ['named in a comment', `# See ${JOB}\n`, []],
])
  test(`an include that is ${layout} gains the job once, and loses it again`, () => {
    const repo = Repo.create({ [MAIN]: text + PLAIN, 'a.yml': '' });
    const included = () => parseAllDocuments(repo.read(MAIN)).at(-1).toJS().include ?? [];
    repo.ok('ci', 'install', 'gitlab');
    repo.ok('ci', 'install', 'gitlab');
    assert.equal(included(), [{ local: JOB }, ...includes]);
    repo.ok('uninstall');
    assert.equal([included(), repo.exists(JOB)], [includes, false]);
    if (!/^a (path|map)/.test(layout)) assert.is(repo.read(MAIN), text + PLAIN);
  });

test('where the stages leave out test, the job takes one that is there', () => {
  const repo = Repo.create({ [MAIN]: 'stages: [.pre, check]\nlint: { stage: check }\n' });
  assert.match(repo.ok('ci', 'install', 'gitlab', '--dry-run'), 'stage: "check"');
  repo.write({ [MAIN]: 'include: ci/*.yml\nlint: { stage: verify }\n' });
  assert.match(repo.ok('ci', 'install', 'gitlab', '--dry-run'), 'stage: "verify"');
  assert.not.ok(repo.exists(JOB));
});

test.run();
