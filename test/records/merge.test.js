import fc from 'fast-check';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { DECISION } from '../../src/records/kinds.ts';
import { mergeRecord } from '../../src/records/merge/merge-record.ts';
import { readDocument } from '../../src/records/yaml/read.ts';
import { editDocument } from '../../src/records/yaml/write.ts';
import { decision, edges, GO_PROJECT, Repo } from '../support/repo.js';
import { runs } from '../support/seeded.js';

const PATH = '.recon/decisions/a.yaml';
const BASE = `# Kept\ntitle: A\nstatus: active\nconfidence: low\ncreated: 2026-01-05T00:00:00Z\nreasoning: |\n  one\n  two\n  three\n  four\n  five\n${edges('affects', 'file:b', 'file:d')}\n`;

/** Two clones of a bare remote each commit their change; then the second pulls. */
function diverge(theirs, ours) {
  const remote = Repo.initialised({ ...GO_PROJECT, [PATH]: BASE }).clone('--bare');
  const [first, second] = [remote.clone(), remote.clone()];
  second.ok('init');
  theirs(first);
  first.commit().git('push', '-q');
  ours(second);
  return { repo: second.commit(), pull: second.spawn('git', ['pull', '-q', '--no-rebase']) };
}

test('two branches that add the same title merge cleanly, and edges keep their targets', () => {
  const add = (repo) => repo.ok('decide', 'Same', '--related', 'a');
  const { repo, pull } = diverge(add, add);
  assert.equal(
    [pull.status, repo.titles(), repo.rows(`SELECT DISTINCT target FROM edges WHERE from_id > 1`)],
    [0, ['A', 'Same', 'Same'], ['decision:a']],
  );
});

test('edits to neighbouring fields and edges both land, with their comments', () => {
  const { repo, pull } = diverge(
    (first) =>
      first
        .edit(PATH, 'status: active', 'status: proposed # theirs')
        .edit(PATH, '"file:b" }', '"file:c" }'),
    (second) => second.edit(PATH, 'low', 'high').edit(PATH, '"file:d" }', '"file:e" } # ours'),
  );
  assert.is(pull.status, 0, pull.all);
  assert.is(
    repo.read(PATH),
    BASE.replace('active', 'proposed # theirs')
      .replace('low', 'high')
      .replace('file:b', 'file:c')
      .replace('"file:d" }', '"file:e" } # ours'),
  );
});

test('the same field on both sides conflicts, and only there', () => {
  const { repo, pull } = diverge(
    (first) => first.edit(PATH, 'one', 'uno').edit(PATH, '# Kept', '# Changed'),
    (second) => second.edit(PATH, 'five', 'cinco'),
  );
  assert.not.equal(pull.status, 0);
  assert.match(
    repo.read(PATH),
    /^# Changed\ntitle: A\n[\s\S]*<<<<<<< ours\n[\s\S]*cinco[\s\S]*>>>>>>> theirs\nedges:/,
  );
});

test('without Recon the driver is a plain text merge, and loses no side', () => {
  const uninstall = (second) => second.write({ '.git/recon-launcher': null });
  const apart = diverge(
    (first) => first.edit(PATH, 'title: A', 'title: B'),
    (second) => uninstall(second).edit(PATH, 'file:d', 'file:e'),
  );
  assert.is(
    apart.repo.read(PATH),
    BASE.replace('title: A', 'title: B').replace('file:d', 'file:e'),
  );
  const close = diverge(
    (first) => first.edit(PATH, 'active', 'proposed'),
    (second) => uninstall(second).edit(PATH, 'low', 'high'),
  );
  assert.match(close.repo.read(PATH), /<<<<<<<[\s\S]*high[\s\S]*proposed/);
});

test('a new record that git takes for a rename does not get the edits of the old one', () => {
  const another = BASE.replace('title: A', 'title: Another').replace('01-05', '06-06');
  const { pull } = diverge(
    (first) => first.write({ [PATH]: null, '.recon/decisions/z.yaml': another }),
    (second) => second.edit(PATH, 'file:d', 'file:e'),
  );
  assert.match(pull.all, 'CONFLICT');
});

test('the earlier created and the later confirmed win', () => {
  const side = (day) =>
    Buffer.from(decision('a', 'A', `created: 2026-01-0${day}`, `confirmed: 2026-02-0${day}`)[PATH]);
  const { data } = readDocument(
    DECISION.fields,
    mergeRecord(DECISION, { base: side(5), ours: side(2), theirs: side(3) }).content,
  );
  assert.equal([data.created, data.confirmed], ['2026-01-02T00:00:00Z', '2026-02-03T00:00:00Z']);
});

function merged(...sides) {
  const [base, ours, theirs] = sides.map((lines) => Buffer.from(`title: A\n${lines.join('\n')}\n`));
  const { content, conflict } = mergeRecord(DECISION, { base, ours, theirs });
  assert.not.ok(conflict);
  return { text: content.toString(), data: readDocument(DECISION.fields, content).data };
}

test('two summaries of one check both survive a merge', () => {
  const item = (summary) => `  - { summary: ${summary}, check: { type: file_exists, path: a } }`;
  const base = ['evidence:', item('one'), item('two')];
  const { data } = merged(base, [...base, '  - summary: ours'], [...base, '  - summary: theirs']);
  assert.equal(
    data.evidence.map(({ summary }) => summary),
    ['one', 'two', 'ours', 'theirs'],
  );
});

test('an edge that one side adds by hand and the other automatically stays manual', () => {
  const manual = ['edges:', '  - { relation: affects, to: "file:a" }'];
  const auto = ['edges:', '  - { relation: affects, to: "file:a", source: auto }'];
  for (const sides of [
    [manual, auto],
    [auto, manual],
  ]) {
    assert.equal(merged([], ...sides).data.edges, [{ relation: 'affects', to: 'file:a' }]);
  }
});

test('a new comment survives when its line goes, even if an old one contains it', () => {
  assert.match(merged(['x: 1 # ask Ann'], [], ['x: 1 # ask']).text, /^# ask$/m);
});

test("no side's edit is lost", () => {
  const values = {
    status: ['proposed', 'archived'],
    confidence: ['high', 'medium'],
    reasoning: ['x', 'y\nz'],
    owner: ['p', 'q'],
  };
  const changes = fc.record(
    Object.fromEntries(
      Object.entries(values).map(([key, options]) => [key, fc.constantFrom(...options)]),
    ),
    { requiredKeys: [] },
  );
  const side = fc.record({
    changes,
    targets: fc.subarray([...'abcde']),
    summaries: fc.subarray(['s', 't']),
    comment: fc.boolean(),
  });
  const base = readDocument(DECISION.fields, Buffer.from(BASE)).data;
  const fileOf = ({ changes, targets, summaries, comment }, name) => {
    const orNone = (list) => (list.length > 0 ? list : undefined);
    const data = {
      ...base,
      ...changes,
      edges: orNone(targets.map((to) => ({ relation: 'affects', to: `file:${to}` }))),
      evidence: orNone(summaries.map((summary) => ({ summary }))),
    };
    return editDocument(
      DECISION.fields,
      Buffer.from(comment ? BASE.replace('status', `# by ${name}\nstatus`) : BASE),
      data,
    );
  };
  const check = (ours, theirs) => {
    const { content, conflict } = mergeRecord(DECISION, {
      base: Buffer.from(BASE),
      ours: fileOf(ours, 'us'),
      theirs: fileOf(theirs, 'them'),
    });
    const clashes = Object.keys(ours.changes).some(
      (key) => key in theirs.changes && ours.changes[key] !== theirs.changes[key],
    );
    assert.equal([conflict, content.includes('<<<<<<<')], [clashes, clashes]);
    assert.equal(
      [content.includes('# by us'), content.includes('# by them'), content.includes('# Kept')],
      [ours.comment, theirs.comment, true],
    );
    if (clashes) return;
    const { data } = readDocument(DECISION.fields, content);
    for (const [key, value] of Object.entries({ ...ours.changes, ...theirs.changes })) {
      assert.is(data[key], value);
    }
    const kept = [...'abcde'].filter((to) =>
      [ours, theirs]['bd'.includes(to) ? 'every' : 'some'](({ targets }) => targets.includes(to)),
    );
    assert.equal(
      (data.edges ?? []).map(({ to }) => to.slice(5)),
      kept,
    );
    assert.equal(
      (data.evidence ?? []).map(({ summary }) => summary).sort(),
      [...new Set([...ours.summaries, ...theirs.summaries])].sort(),
    );
  };
  fc.assert(fc.property(side, side, check), { seed: 5, numRuns: runs(200) });
});

test.run();
