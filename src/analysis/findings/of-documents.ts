import { groupBy } from '../../platform/collections.ts';
import { baseName, folderOf } from '../../platform/paths.ts';
import { labelKey, stemOf } from '../../records/documents/labels.ts';
import { logOf } from '../../records/documents/logs.ts';
import { CONFIG_PATH } from '../../records/record-paths.ts';
import type { Knowledge } from '../records/knowledge.ts';
import { about, type Finding } from './finding.ts';

/** What is unclear in documents. */
export function findingsOfDocuments(state: Knowledge): Finding[] {
  return [...emptyLogs(state), ...doubts(state), ...sameNumbers(state)];
}

function emptyLogs({ view }: Knowledge): Finding[] {
  return view.config.documents
    .filter(({ path }) => view.filesBelow(path).length === 0)
    .map(({ path }) =>
      about(undefined, {
        severity: 'warning',
        code: 'missing_documents',
        path: CONFIG_PATH,
        line: 1,
        subject: path,
        message: `${path} is listed under "documents", but is not in this tree`,
        remedy: { command: 'recon adopt', edit: 'Put its new path there, or delete that line.' },
      }),
    );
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
    all.filter(({ status }) => status === 'absent'),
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
              first.message + (others.length > 0 ? `, as do ${others.length} more in ${log}` : ''),
            remedy: {
              edit: `Give it a status. If this log has none, list it in ${CONFIG_PATH} as { path: ${log}, status: active }.`,
            },
          })
        : [],
    ),
    ...all
      .filter(({ status }) => status !== 'absent')
      .map(({ record, path, line, message, status }) =>
        about(record, {
          ...draft,
          path,
          line,
          message,
          subject: message,
          remedy: {
            edit: `Reword line ${line}${status ? `, or add its words to "status_words" in ${CONFIG_PATH}` : ''}.`,
          },
        }),
      ),
  ];
}

/** Two branches that each add a document take the same next number, and merge without a conflict. */
function sameNumbers({ records }: Knowledge): Finding[] {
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
