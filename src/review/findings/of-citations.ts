import type { Knowledge, KnownRecord } from '../../knowledge/records/knowledge.ts';
import { lazy } from '../../platform/collections.ts';
import { statusOf } from '../../records/record.ts';
import { splitRef } from '../../records/refs.ts';
import { about, type Finding } from './finding.ts';

/** The comments that cite a record which does not govern. */
export function staleCitations(state: Knowledge): Finding[] {
  const { records, citations } = state;
  const nameOf = ({ document, id, title }: KnownRecord) => `${document?.label ?? id} "${title}"`;
  const successorOf = (ref: string, hops = 0): KnownRecord | undefined => {
    const next = records.get(records.get(ref)?.supersededBy[0] ?? '');
    return next && !next.governs && hops < 50 ? (successorOf(next.ref, hops + 1) ?? next) : next;
  };
  const replacing = lazy(
    () =>
      new Map(
        [...records.values()].flatMap((record) =>
          record.mentions
            .filter(({ role }) => role === 'supersedes')
            .map(({ ref }) => [splitRef(ref).target, record] as const),
        ),
      ),
  );
  const hasBroken = state.broken.some(({ ref }) => ref !== null);
  return citations.flatMap(({ path, line, token, records: [ref = '', rival] }): Finding[] => {
    const record = records.get(ref);
    // It may mean a record that does not load.
    if (!rival && (record ? record.live || statusOf(record) === 'proposed' : hasBroken)) return [];
    const successor = record ? successorOf(ref) : replacing().get(token.replace(/^.*[: ]/, ''));
    const standing =
      record && (record.supersededBy.length > 0 ? 'is superseded' : `is ${statusOf(record)}`);
    const message = rival
      ? `cites ${token}, which may be ${ref} or ${rival}`
      : `cites ${record ? nameOf(record) : token}, which ${standing ?? 'is gone'}${successor ? `; ${nameOf(successor)} replaces it` : ''}`;
    const edit = rival
      ? "Cite the document's path."
      : `Check that this code still does right, then cite ${successor ? 'that one' : 'what governs it now, or nothing'}.`;
    return [
      about(record, {
        type: 'citation',
        severity: 'warning',
        code: 'stale_citation',
        path,
        line,
        message,
        subject: `${path} ${token}`,
        remedy: { edit },
      }),
    ];
  });
}
