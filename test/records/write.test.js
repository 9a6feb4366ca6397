import fc from 'fast-check';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { parse } from 'yaml';
import { DECISION } from '../../src/records/kinds.ts';
import { newId } from '../../src/records/record-paths.ts';
import { tidyProse } from '../../src/records/scalars.ts';
import { readDocument } from '../../src/records/yaml/read.ts';
import { editDocument, writeDocument } from '../../src/records/yaml/write.ts';
import { runs } from '../support/seeded.js';

const { fields } = DECISION;
const edit = (content, change) => {
  const { data } = readDocument(fields, Buffer.from(content));
  change(data);
  return editDocument(fields, Buffer.from(content), data);
};

const HAND_WRITTEN = `# Agreed in review
title:   'Use SQLite'   # short
Status: proposed  # for now
owner: [a, b]
edges:
    # the main one
    - { relation: affects, to: "package:b" }  # why
    - relation: affects
      to: package:d
`;

test('a new status is a one-line diff in any encoding', () => {
  const expected = HAND_WRITTEN.replace('proposed', 'active');
  const forms = [
    (text) => text,
    (text) => `\ufeff${text.replaceAll('\n', '\r\n')}`,
    (text) => text.trimEnd(),
    (text) => Buffer.from(`\ufeff${text}`, 'utf16le'),
  ];
  for (const saved of forms) {
    assert.equal(
      edit(saved(HAND_WRITTEN), (data) => (data.status = 'active')),
      Buffer.from(saved(expected)),
    );
  }
});

test('a new key goes to its canonical position', () => {
  const edited = edit(HAND_WRITTEN, (data) =>
    Object.assign(data, { reasoning: 'Small.\nFast.', confidence: 'high' }),
  );
  assert.is(
    edited.toString(),
    HAND_WRITTEN.replace('owner', 'confidence: high\nreasoning: |\n  Small.\n  Fast.\nowner'),
  );
});

test('edges come and go by the line, in the indentation that the file has', () => {
  const added = edit(HAND_WRITTEN, (data) =>
    data.edges.unshift({ relation: 'affects', to: 'package:a' }),
  );
  assert.is(
    added.toString(),
    HAND_WRITTEN.replace('edges:\n', 'edges:\n    - { relation: affects, to: "package:a" }\n'),
  );
  assert.is(
    edit(HAND_WRITTEN, (data) => data.edges.pop()).toString(),
    HAND_WRITTEN.slice(0, HAND_WRITTEN.indexOf('    - relation')),
  );
  assert.is(
    edit(HAND_WRITTEN, (data) => (data.edges[0].to = 'package:c')).toString(),
    HAND_WRITTEN.replace('package:b', 'package:c'),
  );
});

test('mixed line endings stay as they are', () => {
  const text = 'title: A\r\r\nstatus: proposed\nowner: me\r\n';
  assert.is(
    edit(text, (data) => (data.status = 'active')).toString(),
    text.replace('proposed', 'active'),
  );
});

test('a file is not rewritten if that would drop text that YAML took for a tag', () => {
  const text = 'title: !important thing\nreasoning: &r Why\nsame: *r\n';
  assert.throws(() => edit(text, (data) => (data.reasoning = 'Other')), /by hand/);
});

test('a one-line list grows into a block and keeps its comment', () => {
  const edited = edit('title: A\nunlinked: ["file:a"] # noise\n', (data) =>
    data.unlinked.push('file:b'),
  );
  assert.is(edited.toString(), 'title: A\nunlinked: # noise\n  - "file:a"\n  - "file:b"\n');
});

test('any text is read back exactly, by Recon and by a YAML 1.1 parser', () => {
  const awkward = fc.constantFrom(
    '1.10',
    'no',
    'null',
    '*x*',
    'a: b # c',
    '- a',
    ' ',
    '\n',
    '\t',
    '"',
    "'",
    '|',
    '\u001b',
    '\u0085',
    '数据库',
    'x:',
    '2025-10-24',
    '<<<<<<< a\n',
    '>>>>>>> b\n',
  );
  const text = fc
    .array(fc.oneof(awkward, fc.string({ unit: 'grapheme', maxLength: 4 })), { maxLength: 5 })
    .map((parts) => parts.join(''));
  const check = (a, b) => {
    const data = { title: a.replace(/\s+/g, ' ').trim() || 'T', reasoning: tidyProse(b) || 'R' };
    const written = writeDocument(fields, data);
    assert.equal(readDocument(fields, written).data, data);
    assert.is(parse(written.toString(), { version: '1.1' }).title, data.title);
    const edited = edit(HAND_WRITTEN, (old) => Object.assign(old, data));
    assert.is(readDocument(fields, edited).data.reasoning, data.reasoning);
    for (const comment of ['# Agreed', '# short', '# for now', '# why']) {
      assert.match(edited.toString(), comment);
    }
  };
  fc.assert(fc.property(text, text, check), { seed: 2, numRuns: runs(500) });
});

test('an id is a slug of at most 60 characters and four random ones', () => {
  assert.match(newId(DECISION, "Don't use Café #2"), /^dont-use-cafe-2-\w{4}$/);
  assert.match(newId(DECISION, '数据库'), /^decision-\w{4}$/);
  assert.ok(newId(DECISION, 'word '.repeat(40)).length <= 65);
});

test.run();
