import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { linksIn } from '../../src/records/documents/links.ts';
import { documentReader } from '../../src/records/documents/log-records.ts';
import { findLogs, isDocument } from '../../src/records/documents/logs.ts';
import { readDocumentFile } from '../../src/records/documents/read.ts';

function read(text, name = '0001-a.md', words = {}) {
  const path = `adr/${name}`;
  return documentReader(words)({ path: 'adr' }, path, readDocumentFile(path, Buffer.from(text)));
}

/** What follows the title → the status. A question mark means that Recon says it is not sure. */
const STATUSES = {
  'Status: Accepted': 'active',
  'Status: Not accepted': 'proposed?',
  'Status: Accepted, and the old API is deprecated': 'active',
  '## Status\n\nRejected\n---\n': 'rejected',
  '## Status\n\n## Context\n\nOpen.': 'proposed?',
  'Status: _Rejected_': 'rejected',
  '**Status**: ✅ Approved on 2024-01-02': 'active',
  '| Status | Rejected |': 'rejected',
  '| Date | Status |\n| - | - |\n| 2024-01-02 | Rejected |': 'rejected',
  '| | |\n| - | - |\n| Date | 2024-01-02 |\n| Status | Draft |': 'proposed',
  '<table><tr><td>Status</td><td>Withdrawn</td></tr></table>': 'rejected',
  'Status\n------\n\nRejected\n\nContext\n-------\n\nAccepted elsewhere': 'rejected',
  '## Status: Deprecated': 'archived',
  '## Status:\n\nAccepted\n\nSuperseded by ADR-3': 'archived',
  '## Status\n\nAccepted (partially superseded by ADR-2)': 'active',
  '## Status\n\nImplemented. Parts of this ADR were superseded by ADR-2.': 'active',
  '## Status\n\n~~Accepted~~ Rejected': 'rejected',
  '## Status\n\n- [ ] Proposed\n- [x] Accepted\n- [ ] Deprecated': 'active',
  '## Status\n\n- 2020-01-02 proposed\n- 2020-02-03 accepted\n- 2022-03-04 deprecated': 'archived',
  '## Status\n\n- 2020-01-01 Accepted\n- 2021-01-01 Deprecated\n- 2022-01-01 Accepted': 'active',
  '## Status\n\nAccepted\n\nSuperseded by ADR-3\n\nAmended by ADR-2': 'archived',
  '## Status\n\nProposed | Accepted | Deprecated': 'proposed?',
  '## État\n\nRejetée': 'rejected',
  '## Statut\n\nRemplacé par [2](0002-b.md)': 'archived',
  '## Estado\n\nRechazado': 'rejected',
  '## Status\n\nAbgelöst durch ADR-2': 'archived',
  '## ステータス\n\n却下': 'rejected',
  '## ステータス\n\n承認済み': 'active',
  '## ステータス\n\n未承認': 'proposed?',
  '![s](https://img.shields.io/badge/status-deprecated-red)': 'archived',
  '> **Note:** This ADR is superseded by ADR-2.\n\n## Status\n\nAccepted': 'archived',
  '- Status: Accepted\n- Superseded by: N/A': 'active',
  '## Context\n\nText.\n\n## Decision\n\nText.\n\n## Errors\n\nStatus: rejected': 'active?',
  '```\nStatus: rejected\n```\n\nStatus: accepted': 'active',
};

for (const [written, expected] of Object.entries(STATUSES)) {
  test(`${JSON.stringify(written)} is ${expected}`, () => {
    for (const text of [
      `# T\n\n${written}\n`,
      `\ufeff# T\n\n${written}`.replaceAll('\n', '\r\n'),
    ]) {
      const { data, doubts } = read(text);
      assert.is(data.status + (doubts.length > 0 ? '?' : ''), expected);
    }
  });
}

test('an empty status in front matter is proposed', () => {
  assert.is(read('---\nstatus:\n---\n# T\n').data.status, 'proposed');
});

test('a log and a title are known by the words "decision log" and "decision record"', () => {
  assert.equal(findLogs(new Map([['docs/architecture-decision-log/0001-a.md', 'id']])), [
    { path: 'docs/architecture-decision-log' },
  ]);
  assert.is(read('# Decision record: use events\n').data.title, 'use events');
});

test('a second verb in a sentence is no label of the first', () => {
  assert.equal(
    linksIn('Supersedes 1, Amends 2', 1).map(({ relation, target }) => `${relation} ${target}`),
    ['supersedes 1', 'amends 2'],
  );
});

test('a template is no record, whatever its prefix', () => {
  const names = ['ODH-ADR-0000-template.md', '0000-modele-adr.md', '0004-email-template.md'];
  assert.equal(names.map(isDocument), [false, false, true]);
});

test("a team's own words count", () => {
  const words = { heading: 'Läge', rejected: ['förkastat'] };
  assert.is(read('# T\n\n## Läge\n\nFörkastat', '0001-a.md', words).data.status, 'rejected');
});

for (const [name, text] of Object.entries({
  '0007-a.md':
    '# 7. Use SQLite\n\nDate: 2 March 2021\n\n## Status\n\nRejected\n\n## Decision\n\nKeep one file.\n',
  'ADR-0007-a.md':
    '---\ntitle: ADR-0007: Use SQLite\nstatus: rejected\ndate: 2021-03-02\n---\n## Decision Outcome\n\nKeep *one* file.\n',
  '0007-a/README.md':
    '# [ADR 7] Use SQLite\n\n* Status: rejected\n* Date: 02.03.2021\n\n## Decision\n\nKeep one\nfile.\n',
  '0007-a.rst':
    '0007 Use SQLite\n###############\n\n:Date: March 2, 2021\n\nStatus\n******\n\n**Rejected**\n\n.. Accepted\n\nDecision\n********\n\nKeep one file.\n',
  '0007-a.adoc':
    '= ADR007: Use SQLite\n:status: rejected\n:date: 2021-03-02\n\n== Decision\n\nKeep one file.\n\n----\nStatus: accepted\n----\n',
})) {
  test(`${name} gives its label, title, status, date and decision`, () => {
    const { label, data, summary } = read(text, name);
    assert.equal(
      [label, data.title, data.status, data.created, summary],
      ['ADR-0007', 'Use SQLite', 'rejected', '2021-03-02T00:00:00Z', 'Keep one file.'],
    );
  });
}

for (const [matter, globs] of Object.entries({
  'globs: *.ts, src/**/*.{js,jsx}': ['*.ts', 'src/**/*.{js,jsx}'],
  'applyTo: "**/*.py"': ['**/*.py'],
  'paths:\n  - **/*.go': ['**/*.go'],
  'affects:\n  - type: path\n    pattern: "src/**"': ['src/**'],
})) {
  test(`front matter ${JSON.stringify(matter)} declares its globs`, () => {
    assert.equal(
      read(`---\n${matter}\n---\nText.\n`).globs.map(({ glob }) => glob),
      globs,
    );
  });
}

test.run();
