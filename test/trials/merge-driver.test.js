import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { ReconError } from '../../src/platform/errors.ts';
import { canonical, isData } from '../../src/records/fields.ts';
import { kindNamed } from '../../src/records/kinds.ts';
import { mergeRecord } from '../../src/records/merge/merge-record.ts';
import { editText } from '../../src/records/yaml/write.ts';
import { assertReached, mutate, saved, trial } from '../support/mutation.js';
import {
  changed,
  commentsOf,
  dataOf,
  mutateGently,
  SAMPLES,
  textOf,
  YAML_PIECES,
} from '../support/record-samples.js';

/**
 * All that a record says, one statement for each value. Defaults say nothing, and of the fields
 * that have a rule for clashes only the presence counts.
 */
function statements(field, value, path = '') {
  if (value === undefined || value === null || value === field?.default) return [];
  if (field?.merge) return [path];
  if (field?.type === 'list') {
    return value.flatMap((item) =>
      statements(field.item, item, `${path}[${field.identity(item)}]`),
    );
  }
  if (!isData(value)) return [`${path} = ${canonical(value)}`];
  const fields = new Map(Object.entries(field?.fields ?? {}));
  return Object.entries(value).flatMap(([key, inner]) =>
    statements(fields.get(key), inner, `${path}.${key}`),
  );
}

const without = (items, others) => items.filter((item) => !others.includes(item));

/** The sources that a merge may drop: of an edge that both sides add, the firmer one counts. */
function overruled(base, ours, theirs, result) {
  return without([...ours, ...theirs], result).filter((statement) => {
    const [, edge, source] = /^(\.edges\[.*\])\.source = "(\w+)"$/s.exec(statement) ?? [];
    const has = (side, key) => side.some((other) => other.startsWith(`${edge}.${key}`));
    const isFirmer = (side) => !has(side, `source = "${source}"`) && !has(side, 'source = "auto"');
    const bothAdd = has(ours, 'to') && has(theirs, 'to') && !has(base, 'to');
    return bothAdd && (isFirmer(ours) || isFirmer(theirs));
  });
}

function branch(random, kind, base) {
  let text = base;
  for (let left = random.below(3); left > 0; left--) {
    try {
      text = editText(kindNamed(kind).fields, text, changed(random, kind, dataOf(kind, text)).data);
    } catch (error) {
      if (!(error instanceof ReconError)) throw error;
    }
  }
  if (random.oneIn(3)) return text;
  return random.oneIn(3) ? mutate(random, text, YAML_PIECES) : mutateGently(random, kind, text);
}

function draw(random) {
  const [kind, sample] = random.pick(SAMPLES);
  const base = random.oneIn(4) ? mutateGently(random, kind, sample) : sample;
  return {
    kind,
    base: random.oneIn(20) ? Buffer.alloc(0) : Buffer.from(base),
    ours: saved(random, branch(random, kind, base)),
    theirs: saved(random, branch(random, kind, base)),
  };
}

const CONFLICT = /^<{7} ours\n([\s\S]*?)^={7}\n([\s\S]*?)^>{7} theirs\n/gm;

function check({ kind, ...files }) {
  const merged = mergeRecord(kindNamed(kind), files);
  const read = (bytes) => (bytes.length === 0 ? {} : dataOf(kind, bytes));
  const { fields } = kindNamed(kind);
  // The only piece of evidence stays that piece, whichever side edits its rule or its summary.
  const outcomes = merged
    ? ['$1', '$2'].map((side) => textOf(merged.content).replace(CONFLICT, side))
    : [];
  const isSingle = [...Object.values(files), ...outcomes].every((one) => !read(one)?.evidence?.[1]);
  const evidence = isSingle ? { ...fields.evidence, identity: () => 'only' } : fields.evidence;
  const said = (bytes) =>
    read(bytes) && statements({ fields: { ...fields, evidence } }, read(bytes));
  if (!merged) {
    assert.not.ok(dataOf(kind, files.ours) && dataOf(kind, files.theirs), 'both sides load');
    return 'left to git';
  }
  const [base, ours, theirs] = [files.base, files.ours, files.theirs].map(said);
  const text = textOf(merged.content);
  if (merged.conflict) {
    assert.match(text, /^<{7} ours$/m, 'a conflict without markers');
    const taken = outcomes.map(said);
    assert.not.ok(taken.includes(undefined), `a side of the conflict does not load:\n${text}`);
    const kept = [...taken.flat(), ...overruled(base, ours, theirs, taken.flat())];
    const lost = without(without([...ours, ...theirs], base), kept);
    assert.equal(lost, [], `neither side of the conflict has it:\n${text}`);
    return 'conflict';
  }

  const result = said(merged.content);
  assert.ok(result, `a clean merge does not load:\n${text}`);
  const removed = [
    ...without(base, ours),
    ...without(base, theirs),
    ...overruled(base, ours, theirs, result),
  ];
  const expected = new Set(without([...ours, ...theirs], removed));
  assert.equal([...new Set(result)].sort(), [...expected].sort(), text);
  const added = without([files.ours, files.theirs].flatMap(commentsOf), commentsOf(files.base));
  assert.equal(without(added, commentsOf(merged.content)), [], `a comment was lost:\n${text}`);
  return 'clean';
}

test("a clean merge has both sides' changes and no others, and a conflict shows both", async () => {
  assertReached(await trial('merge driver', 400, draw, check), 'clean', 'conflict', 'left to git');
});

test.run();
