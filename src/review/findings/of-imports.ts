import type { Knowledge, KnownRecord } from '../../knowledge/records/knowledge.ts';
import { groupBy } from '../../platform/collections.ts';
import { decode } from '../../platform/encoding.ts';
import { MAX_RECORD_BYTES } from '../../platform/limits.ts';
import { folderOf } from '../../platform/paths.ts';
import { textAt } from '../../records/fields.ts';
import { tidyProse } from '../../records/scalars.ts';
import { about, type Finding, shellWord } from './finding.ts';

/** Teams go on editing the Markdown that a record was imported from. */
export function findingsOfImports({ records, view: { tree } }: Knowledge): Finding[] {
  const imported = groupBy(records.values(), ({ data }) => textAt(data, 'imported_from') ?? '');
  const sources = [...imported.keys()].filter((path) => tree.files.has(path));
  const findings: Finding[] = [];
  for (const [path, content] of tree.read(sources, MAX_RECORD_BYTES)) {
    const text = 'unread' in content ? undefined : tidyProse(decode(content));
    for (const record of imported.get(path) ?? []) {
      if (text !== undefined && record.data.reasoning !== text)
        findings.push(drifted(record, path));
    }
  }
  return findings;
}

function drifted(record: KnownRecord, path: string): Finding {
  return about(record, {
    severity: 'warning',
    code: 'import_differs',
    line: record.lines.imported_from ?? 1,
    message: `differs from ${path}`,
    subject: path,
    remedy: {
      command: `recon adopt ${shellWord(folderOf(path).replace(/^-/, './-'))}`,
      edit: `Give the record the title, status and text of ${path}.`,
    },
  });
}
