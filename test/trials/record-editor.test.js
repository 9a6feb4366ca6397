import { deepStrictEqual } from 'node:assert';
import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { parseAllDocuments } from 'yaml';
import { decode } from '../../src/platform/encoding.ts';
import { ReconError } from '../../src/platform/errors.ts';
import { kindNamed } from '../../src/records/kinds.ts';
import { editDocument } from '../../src/records/yaml/write.ts';
import { assertReached, saved, trial } from '../support/mutation.js';
import {
  changed,
  commentsOf,
  dataOf,
  mutateGently,
  SAMPLES,
  textOf,
} from '../support/record-samples.js';

/** The text before the lines of a top-level key, and the text after them. */
function around(bytes, name) {
  const text = textOf(bytes);
  const documents = parseAllDocuments(text, { schema: 'failsafe', uniqueKeys: false });
  const root = documents.find(({ contents }) => contents?.items).contents;
  const spelled = (key) => key?.source ?? '';
  const pair =
    root.items.find(({ key }) => spelled(key) === name) ??
    root.items.find(({ key }) => spelled(key).trim().toLowerCase() === name);
  if (!pair) return { flow: root.flow };
  const start = text.lastIndexOf('\n', pair.key.range[0]) + 1;
  const end = text.indexOf('\n', (pair.value ?? pair.key).range[1] - 1);
  return { flow: root.flow, head: text.slice(0, start), tail: end < 0 ? '' : text.slice(end + 1) };
}

function onlyAdds(before, after) {
  const linesOf = (text) =>
    text
      .trimEnd()
      .split('\n')
      .map((line) => line.trimEnd());
  const lines = linesOf(after);
  let next = 0;
  return linesOf(before).every((line) => {
    next = lines.indexOf(line, next) + 1;
    return next > 0;
  });
}

function draw(random) {
  for (;;) {
    const [kind, sample] = random.pick(SAMPLES);
    const bytes = saved(random, mutateGently(random, kind, sample));
    const before = dataOf(kind, bytes);
    if (before) return { kind, bytes, ...changed(random, kind, before) };
  }
}

function check({ kind, bytes, key, removes, data }) {
  let edited;
  try {
    edited = editDocument(kindNamed(kind).fields, bytes, data);
  } catch (error) {
    if (error instanceof ReconError) return 'refused';
    throw error;
  }
  deepStrictEqual(dataOf(kind, edited), data);
  const [old, now] = [decode(bytes), decode(edited)];
  assert.is(getBOMEncoding(edited), getBOMEncoding(bytes));
  if (old.includes('\r\n') && !/[^\r]\n|^\n|\r[^\n]/.test(old)) {
    assert.not.match(now, /[^\r]\n/, 'line endings changed');
  }
  const [comments, kept] = [commentsOf(bytes), commentsOf(edited)];
  const lost = comments.filter((comment) => !kept.includes(comment));
  assert.ok(removes || lost.length === 0, `lost ${lost} in\n${now}`);

  const { flow, head, tail } = around(bytes, key);
  const text = `${textOf(edited).trimEnd()}\n`;
  const surgical =
    head === undefined
      ? onlyAdds(textOf(bytes), text)
      : text.startsWith(head.trimEnd()) && text.trimEnd().endsWith(tail.trimEnd());
  if (surgical) return 'surgical';
  if (flow) return 'one line';
  assert.equal(comments, [], `other lines changed:\n${now}`);
  assert.match(old, /[&!?]|^\s*:/m, `a plain file was rewritten:\n${now}`);
  return 'rewritten';
}

test('an edit to a mutated record reads back, and touches only its own lines', async () => {
  const counts = await trial('record editor', 1000, draw, check);
  assertReached(counts, 'surgical');
  assert.ok((counts.refused ?? 0) <= 1 + counts.surgical / 100, 'too many edits were refused');
});

test.run();
