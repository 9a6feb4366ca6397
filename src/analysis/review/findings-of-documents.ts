import { groupBy, lazy } from '../../platform/collections.ts';
import { baseName, folderOf } from '../../platform/paths.ts';
import { labelKey, stemOf } from '../../records/documents/labels.ts';
import { NO_STATUS } from '../../records/documents/log-records.ts';
import { logOf } from '../../records/documents/logs.ts';
import { CONFIG_PATH } from '../../records/layout.ts';
import { recordNamed, statusOf } from '../../records/record.ts';
import { splitRef } from '../../records/refs.ts';
import type { Finding } from './findings.ts';
import { about } from './findings.ts';
import type { Knowledge, KnownRecord } from './knowledge.ts';

/** What is unclear in documents, and the comments that cite a record which does not govern. */
export function findingsOfDocuments(state: Knowledge): Finding[] {
  return [...emptyLogs(state), ...doubts(state), ...sameNumbers(state), ...staleCitations(state)];
}

function emptyLogs({ view }: Knowledge): Finding[] {
  return view.config.documents
    .filter(({ path }) => view.filesBelow(path).length === 0)
    .map(({ path }) => ({
      severity: 'warning',
      code: 'missing_documents',
      path: CONFIG_PATH,
      line: 1,
      record: null,
      subject: path,
      message: `${path} is listed under "documents", but is not in this tree`,
      remedy: { command: 'recon adopt', edit: 'Put its new path there, or delete that line.' },
    }));
}

function doubts({ records, view }: Knowledge): Finding[] {
  const all = [...records.values()].flatMap((record) =>
    (record.document?.doubts ?? []).map((doubt) => ({
      record,
      path: record.document?.path ?? '',
      ...doubt,
    })),
  );
  const unstated = groupBy(
    all.filter(({ message }) => message === NO_STATUS),
    ({ path }) => logOf(view.config.documents, path)?.path ?? path,
  );
  const draft = { severity: 'warning', code: 'unclear_document' } as const;
  return [
    ...[...unstated].flatMap(([log, [first, ...others]]) =>
      first
        ? about(first.record, {
            ...draft,
            path: first.path,
            line: 1,
            subject: `${log} ${others.length}`,
            message:
              NO_STATUS + (others.length > 0 ? `, as do ${others.length} more in ${log}` : ''),
            remedy: {
              edit: `Give it a status. If this log has none, list it in ${CONFIG_PATH} as { path: ${log}, status: active }.`,
            },
          })
        : [],
    ),
    ...all
      .filter(({ message }) => message !== NO_STATUS)
      .map(({ record, path, line, message }) =>
        about(record, {
          ...draft,
          path,
          line,
          message,
          subject: message,
          remedy: {
            edit: `Reword line ${line}${message.startsWith('the status') ? `, or add its words to "status_words" in ${CONFIG_PATH}` : ''}.`,
          },
        }),
      ),
  ];
}

/** Two branches that each add a document take the same next number, and merge without a conflict. */
export function sameNumbers({ records }: Knowledge): Finding[] {
  const labelled = [...records.values()].flatMap((record) =>
    record.document?.label ? { record, ...record.document } : [],
  );
  const folderOfLog = (path: string) =>
    folderOf(baseName(path).startsWith(stemOf(path)) ? path : folderOf(path));
  return [
    ...groupBy(
      labelled,
      ({ path, label }) => `${folderOfLog(path)} ${labelKey(label ?? '')}`,
    ).values(),
  ].flatMap(([first, ...others]) =>
    others.map(({ record, path, label }) =>
      about(record, {
        severity: 'warning',
        code: 'duplicate_number',
        path,
        line: 1,
        subject: first?.path ?? '',
        message: `is ${label}, and so is ${first?.path}`,
        remedy: { edit: 'Give the later one the next free number. It stays the same record.' },
      }),
    ),
  );
}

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
      {
        severity: 'warning',
        code: 'stale_citation',
        path,
        line,
        message,
        record: record ? recordNamed(record) : null,
        subject: `${path} ${token}`,
        remedy: { edit },
      },
    ];
  });
}
