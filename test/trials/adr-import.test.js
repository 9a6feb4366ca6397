import { writeFileSync } from 'node:fs';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { damaged, importTrial, repo } from '../support/import-trial.js';
import { assertReached } from '../support/mutation.js';
import { textOf } from '../support/record-samples.js';

const ADRS = [
  '# 2. Use SQLite\n\nDate: 2020-01-02\n\n## Status\n\nRejected\n\nSupersedes [1. Files](0001-a.md)\n\n## Context\n\nSee main.go.\n',
  '---\nstatus: "proposed"\ndate: 2021-03-04\n---\n# Use SQLite\n\n```md\n# Example\nStatus: accepted\n```\n',
  'Use SQLite\n===\n\n* **Status:** Rejected <!-- or accepted -->\n* Date: 2022-05-06\n\n## Links\n\n- Amends ADR-1\n',
];
const MARKDOWN_PIECES = [
  ...'#*_-:|[]()"`\\\n',
  ...'# ;## ;---;===;```;<!--;-->;Status: ;Date: ;not ;0001;2020-13-45;<<<<<<< a'.split(';'),
];

test('a mutated ADR is imported whole with no false status, or is named', async () => {
  repo.write({ 'adr/0001-a.md': '# Files\n' });
  const draw = (random) => ({ bytes: damaged(random, random.pick(ADRS), MARKDOWN_PIECES) });
  const counts = await importTrial('ADR import', 600, draw, async ({ bytes }, importPath) => {
    writeFileSync(repo.path('adr/0002-b.md'), bytes);
    const { written, skipped } = await importPath('adr');
    const from = (name) => written.find(({ data }) => data.imported_from === `adr/${name}`);
    const isNamed = skipped.some((line) => line.startsWith('adr/0002-b.md: '));
    assert.is(from('0001-a.md').data.title, 'Files');
    const { data } = from('0002-b.md') ?? {};
    assert.ok(data || isNamed, 'neither imported nor named');
    if (!data) return 'left out';

    const text = textOf(bytes);
    assert.is(data.reasoning.trim(), text.trim());
    assert.ok(data.title.length > 0);
    // Comments and code blocks may hide a status, and then a document counts as in force.
    const states =
      /^## Status\n\nRejected$|^status: "proposed"$|^\* \*\*Status:\*\* Rejected /m.exec(text);
    const isPlain = states && !/```|<!--|^## |status/im.test(text.slice(0, states.index));
    if (isPlain && !isNamed) assert.is.not(data.status, 'active', 'it governs by mistake');
    return isNamed ? 'imported with a note' : 'imported';
  });
  assertReached(counts, 'imported', 'imported with a note', 'left out');
});

test.run();
