import { deepStrictEqual } from 'node:assert';
import { writeFileSync } from 'node:fs';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { kindNamed } from '../../src/records/kinds.ts';
import { damaged, importTrial, repo } from '../support/import-trial.js';
import { assertReached } from '../support/mutation.js';
import { dataOf, textOf } from '../support/record-samples.js';

const EXPORTED = [
  { kind: 'decision', id: 'old', fields: { title: 'New', status: 'proposed', n: 12 } },
  {
    kind: 'pattern',
    id: 'p',
    in: 'team',
    fields: { title: 'P', edges: [{ relation: 'related', to: 'decision:old' }] },
  },
  { kind: 'entity', id: 'e', fields: { name: 'E', type: 'org', metadata: { a: [1.5, true] } } },
];
const JSON_PIECES = [
  ...'{}[]:,"\\/.\n',
  ...'null true 0 1e999 12345678901234567891 old p e .. ../x \\u0000 \\ud800 \\n # *a'.split(' '),
  ...'kind id in fields title decision __proto__ toString constructor "x":1, {"toString":1}'.split(
    ' ',
  ),
];

function parsed(text) {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** `JSON.parse` keeps the last of two equal keys, so the file has more keys than its value. */
function repeatsAKey(text) {
  const keysIn = (json) =>
    [...json.matchAll(/"(?:[^"\\]|\\.)*"(\s*:)?/g)].filter((m) => m[1]).length;
  return keysIn(text) > keysIn(JSON.stringify(parsed(text)));
}

/** Each item says on disk what it says in the file, unless its place in the file is named. */
function assertItems(items, text, { written, skipped }) {
  let outcome = 'imported';
  for (const [place, item] of items) {
    if (skipped.some((line) => line.startsWith(`${place}: `))) {
      outcome = 'imported in part';
      continue;
    }
    // A number that would be rounded is text, and so can be an id.
    const id =
      typeof item.id === 'string' ? item.id.normalize() : /"id": ?([-\d.e]+)/.exec(text)[1];
    const { data } = written.find(({ ref }) => ref === `${item.kind}:${id}`) ?? {};
    assert.ok(data, `${place} was neither imported nor named`);
    const { fields } = kindNamed(item.kind);
    const unknown = Object.keys(item.fields).filter((key) => !fields[key.trim().toLowerCase()]);
    assert.ok(unknown.every((key) => Object.hasOwn(data, key)));
    const long = /:\s*(1e999|12345678901234567891)\s*[,}]/.exec(text)?.[1];
    if (/e999|12345678901234567891/.test(text)) {
      const all = JSON.stringify(written);
      assert.ok(!long || skipped.length > 0 || all.includes(long), 'a number was rounded');
    } else {
      deepStrictEqual(data, dataOf(item.kind, JSON.stringify(item.fields)));
    }
  }
  return outcome;
}

async function checkExport({ bytes }, importPath) {
  writeFileSync(repo.path('all'), bytes);
  const result = await importPath('all');
  if (result.refusal) return 'refused';
  const text = textOf(bytes);
  const records = parsed(text)?.records ?? parsed(text);
  if (Array.isArray(records) && !repeatsAKey(text)) {
    const items = records.map((item, at) => [`all, record ${at + 1}`, item]);
    return assertItems(items, text, result);
  }
  const itemOf = (line) => (parsed(line) && !repeatsAKey(line) ? parsed(line) : undefined);
  const lines = text.split('\n').map((line) => line.trim());
  const items = lines.flatMap((line, at) => (line ? [[`all:${at + 1}`, itemOf(line)]] : []));
  return assertItems(items, text, result);
}

const EXPORTS = {
  JSON: JSON.stringify({ format: 1, records: EXPORTED }, null, 1),
  JSONL: EXPORTED.map((item) => `${JSON.stringify(item)}\n`).join(''),
};
for (const [format, text] of Object.entries(EXPORTS)) {
  test(`every item of a mutated ${format} export is imported as it is, or is named`, async () => {
    const draw = (random) => ({ bytes: damaged(random, text, JSON_PIECES) });
    const counts = await importTrial(`${format} import`, 600, draw, checkExport);
    assertReached(counts, 'imported', 'imported in part', 'refused');
  });
}

test.run();
