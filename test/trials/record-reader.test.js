import { deepStrictEqual } from 'node:assert';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { parseAllDocuments, visit } from 'yaml';
import { decode, encodeLike } from '../../src/platform/encoding.ts';
import { kindNamed } from '../../src/records/kinds.ts';
import { readDocument } from '../../src/records/yaml/read.ts';
import { writeDocument } from '../../src/records/yaml/write.ts';
import { assertReached, mutate, saved, squeezed, trial, withBadByte } from '../support/mutation.js';
import { SAMPLES, textOf, YAML_PIECES } from '../support/record-samples.js';

const isNothing = (written) =>
  typeof written === 'string' || written === null
    ? /^(|~|null|Null|NULL)$/.test(written?.trim() ?? '')
    : [...written.values()].every(isNothing);

/** All that the YAML library finds in the file is in the data, as text or as what it stands for. */
function assertHeld(field, written, value, where) {
  if (value === undefined || value === null) {
    assert.ok(isNothing(written), `${where} was dropped`);
  } else if (Array.isArray(value)) {
    const items = Array.isArray(written) ? written : [written];
    assert.is(value.length, items.length, `${where} lost an item`);
    for (const [at, item] of items.entries()) assertHeld(field?.item, item, value[at], where);
  } else if (written instanceof Map) {
    const fields = new Map(Object.entries(field?.fields ?? {}));
    const values = new Map(Object.entries(value));
    for (const [key, inner] of written) {
      const lower = (key ?? '').trim().toLowerCase();
      const name = fields.has(lower) ? lower : (key ?? '');
      assertHeld(fields.get(name), inner, values.get(name), `${where}.${name}`);
    }
  } else if (typeof value === 'number') {
    assert.ok(field?.clamp || value === Number(written), `${where} became ${value}`);
  } else if (typeof value === 'boolean') {
    assert.match(written, value ? /true|yes|on|1/i : /false|no|off|0/i, where);
  } else if (field?.type === 'name') {
    // `No-Import` is read as `no_import`.
    assert.is(
      value,
      written
        .trim()
        .toLowerCase()
        .split(/[\s-]+/)
        .join('_'),
      where,
    );
  } else if (!['ref', 'time', 'choice'].includes(field?.type)) {
    assert.is(squeezed(value), squeezed(written), where);
  }
}

/** YAML takes a leading `!word` or `&word` for itself. */
function swallowsText(document, fields) {
  const aliased = new Set();
  visit(document, { Alias: (_, { source }) => void aliased.add(source) });
  return document.contents.items.some(({ key, value }) => {
    const isText = ['title', 'prose'].includes(fields[key?.value]?.type);
    return isText && (value?.tag?.startsWith('!') || (value?.anchor && !aliased.has(value.anchor)));
  });
}

function draw(random) {
  const [kind, sample] = random.pick(SAMPLES);
  const bytes = saved(random, mutate(random, sample, YAML_PIECES, 2));
  return { kind, bytes: random.oneIn(10) ? withBadByte(random, bytes) : bytes };
}

function check({ kind, bytes }) {
  const { fields } = kindNamed(kind);
  const { data, warnings, error } = readDocument(fields, bytes);
  const text = textOf(bytes);
  if (error) {
    assert.ok(error.line >= 1 && error.line <= text.split('\n').length, `line ${error.line}`);
    return 'refused';
  }
  assert.ok(
    encodeLike(bytes, decode(bytes)).equals(bytes) && text.isWellFormed(),
    'bytes were lost',
  );
  const documents = parseAllDocuments(text, { schema: 'failsafe', uniqueKeys: false });
  const document = documents.find(({ contents }) => contents?.items);
  assertHeld({ fields }, document.toJS({ mapAsMap: true }), data, kind);
  assert.ok(warnings.length > 0 || !swallowsText(document, fields), 'text went without a warning');
  deepStrictEqual(readDocument(fields, writeDocument(fields, data)).data, data);
  return 'loaded';
}

test('a mutated record is refused with its line, or loads with all that it says', async () => {
  assertReached(await trial('record reader', 2000, draw, check), 'loaded', 'refused');
});

test.run();
