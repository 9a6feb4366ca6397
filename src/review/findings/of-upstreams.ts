import type { Knowledge } from '../../knowledge/records/knowledge.ts';
import type { BrokenFile } from '../../knowledge/records/load-records.ts';
import { textAt } from '../../records/fields.ts';
import { statusOf } from '../../records/record.ts';
import { folderOfCopy, isUpstreamPath, upstreamAt } from '../../records/upstream-paths.ts';
import type { Finding } from './finding.ts';
import { about, shellWord } from './finding.ts';

/** Local records whose upstream record was removed, or no longer governs. */
export function findingsOfUpstreams({ records, recordAt }: Knowledge): Finding[] {
  return [...records.values()].flatMap((record) => {
    const { data, origin, path, lines, governs, supersededBy, kind } = record;
    const named = textAt(data, 'upstream');
    if (
      named === undefined ||
      isUpstreamPath(path) ||
      recordAt(`${kind.name}:${named}`) === 'broken'
    )
      return [];
    const successor = supersededBy
      .flatMap((ref) => records.get(ref) ?? [])
      .find((one) => one.origin);
    const isRetired =
      !governs &&
      supersededBy.length === 0 &&
      lines.status === undefined &&
      statusOf(record) !== 'proposed';
    if (origin && !successor && !isRetired) return [];
    const standing = origin ? `is ${statusOf(record)}` : 'is gone';
    const fate = successor
      ? `${successor.origin?.label} "${successor.title}" supersedes`
      : standing;
    return about(record, {
      severity: 'warning',
      code: 'upstream_retired',
      line: lines.upstream ?? 1,
      subject: named,
      message: `holds this repository's part of ${origin?.label ?? named}, which ${fate}`,
      remedy: {
        edit: successor
          ? `To keep its links and exceptions, ${isUpstreamPath(successor.path) ? `write "upstream: ${successor.id}" there. Or` : `move them to ${successor.path}. Then`} delete ${path}.`
          : `Name the record that took its place there, or delete ${path}.`,
      },
    });
  });
}

/** A copy that is not what was fetched. */
export function editedCopy({ path, line, message }: BrokenFile): Finding {
  const name = upstreamAt(path) ?? '';
  return about(undefined, {
    severity: 'error',
    code: 'upstream_edited',
    path,
    line,
    message,
    subject: path,
    remedy: {
      edit: `Undo the changes in ${folderOfCopy(name)}, and make them in the upstream.`,
      command: `recon upstream update ${shellWord(name)}`,
    },
  });
}
