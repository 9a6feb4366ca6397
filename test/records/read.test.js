import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { edgesOf } from '../../src/records/edges.ts';
import { ENTITY } from '../../src/records/entity.ts';
import { DECISION } from '../../src/records/kinds.ts';
import { readDocument } from '../../src/records/yaml/read.ts';

const read = (content, kind = DECISION) => readDocument(kind.fields, Buffer.from(content));
const CLEAN =
  'title: Größe\nstatus: active\nconfidence: high\ncreated: 2026-02-16T00:00:00Z\nreasoning: |\n  One.\n  Two.\n';

const SAVED_AS = {
  CRLF: CLEAN.replaceAll('\n', '\r\n'),
  CR: CLEAN.replaceAll('\n', '\r'),
  BOM: `\ufeff${CLEAN}`,
  'UTF-16 LE': Buffer.from(`\ufeff${CLEAN}`, 'utf16le'),
  'UTF-16 BE': Buffer.from(`\ufeff${CLEAN}`, 'utf16le').swap16(),
  capitals: CLEAN.replace('status: active', 'Status: Active').replace('high', 'HIGH'),
  'a date alone': CLEAN.replace('T00:00:00Z', ''),
  'another zone': CLEAN.replace('T00:00:00Z', ' 01:00 +01:00'),
  accepted: CLEAN.replace('active', 'accepted'),
};
for (const [name, content] of Object.entries(SAVED_AS)) {
  test(`a record saved with ${name} reads as the clean one`, () =>
    assert.equal(read(content).data, read(CLEAN).data));
}

test('unquoted titles stay text, while null elsewhere means absent', () => {
  for (const title of ['1.10', '007', 'true', 'null', '~', '2025-10-24', '数据库选择']) {
    assert.equal(read(`title: ${title}\nstatus: null\ncreated: ~\nedges:\n`).data, { title });
  }
});

test('metadata keeps its types, and unknown keys are kept', () => {
  const { data } = read(
    'name: A\ntype: org\nteam: x\nmetadata: { n: 3, ok: true, zip: 01234, tiny: 1e-999, text: "3" }',
    ENTITY,
  );
  assert.equal(data, {
    name: 'A',
    type: 'org',
    team: 'x',
    metadata: { n: 3, ok: true, zip: '01234', tiny: '1e-999', text: '3' },
  });
});

test('duplicate edges fold into one, and the manual one wins', () => {
  const { data } = read(
    'title: T\nedges:\n  - { relation: affects, to: "package:a/", source: auto }\n  - { relation: affects, to: "package:./a" }',
  );
  assert.equal(
    edgesOf(data).map(({ to, source, confidence }) => [to, source, confidence]),
    [['package:a', 'manual', 'high']],
  );
});

const bomb = Array.from({ length: 12 }, (_, n) => `k${n + 1}: &a${n + 1} [${`*a${n},`.repeat(9)}]`);
const REFUSED = {
  'a blank title': ['status: active\ntitle: " "', 2, /blank/],
  'a duplicate key': ['title: A\nTitle: B', 2, /twice/],
  'a wrong status': ['title: A\nstatus: maybe', 2, /one of active/],
  'an ambiguous date': ['title: A\ncreated: 01/02/2024', 2, /date like/],
  'an impossible date': ['title: A\ncreated: 2024-02-30', 2, /date like/],
  'a list for a title': ['title: [a]', 1, /must be text/],
  'conflict markers': [
    'title: A\nx: [\n<<<<<<< ours\na\n=======\nb\n>>>>>>> theirs\n]',
    3,
    /conflict markers/,
  ],
  'Latin-1': [Buffer.from('title: A\nreasoning: Größe', 'latin1'), 2, /UTF-8/],
  'a code fence': ['```yaml\ntitle: A\n```', 1, /code fence/],
  'a no-break space': ['title: A\nstatus:\u00a0active\nx: y', 2, /no-break/],
  'a colon without a space': ['title: A\nstatus:active\nx: y', 2, /space after the colon/],
  'an escaped quote at the very end': ['title: A\nreasoning: "say \\"x\\"', 2, /closing/],
  'two documents': ['title: A\n---\ntitle: B', 2, /more than one/],
  'an alias bomb': [`title: A\nk0: &a0 x\n${bomb.join('\n')}`, 6, /expand too far/],
  'a cyclic alias': ['title: A\nx: &a [*a]', 2, /no anchor/],
  'deep nesting': [`title: A\nx: ${'['.repeat(100000)}`, 2, /64 levels/],
  'aliases that make a small file large': [
    `title: A\nk0: &a0 x\n${bomb.slice(0, 4).join('\n')}`,
    6,
    /expand too far/,
  ],
  'a title of a thousand words': [`title: ${'word '.repeat(1000)}`, 1, /2000 characters/],
  'a time beyond the year 9999': ['title: A\ncreated: 9999-12-31 23:00 -05:00', 2, /date like/],
  'half a character of UTF-16': [
    Buffer.from('\ufefftitle: A\nx: é', 'utf16le').subarray(0, -1),
    2,
    /UTF-16/,
  ],
  'too many edges': [
    `title: A\nedges:\n${'  - { relation: affects, to: a }\n'.repeat(5001)}`,
    2,
    /5000 edges/,
  ],
};
for (const [name, [content, line, message]] of Object.entries(REFUSED)) {
  test(`${name} is refused with its line`, () => {
    const { error } = read(content);
    assert.match(error.message, message);
    assert.is(error.line, line);
  });
}

test('text that YAML swallows, and likely typos, give warnings', () => {
  assert.match(read('title: Fix #12 now').warnings[0].message, '#12 now');
  assert.match(read('title: !important thing').warnings[0].message, '!important');
  assert.match(read('title: &more to come').warnings[0].message, '&more');
  assert.equal(read('title: &t A\nreasoning: *t').warnings, []);
  assert.match(
    read('x: &x { status: archived }\ntitle: A\n<<: *x').warnings[0].message,
    'Merge keys',
  );
  assert.match(read('title: A\nreasonning: x').warnings[0].message, '"reasoning"');
});

test('UTF-16 without a byte order mark is refused, with the cause', () => {
  const { error } = readDocument(DECISION.fields, Buffer.from(CLEAN, 'utf16le'));
  assert.match(error.message, 'UTF-16 without a byte order mark');
});

test.run();
