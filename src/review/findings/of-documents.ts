import type { Tree } from '../../git/tree.ts';
import type { Knowledge } from '../../knowledge/records/knowledge.ts';
import { groupBy, unique } from '../../platform/collections.ts';
import { labelKey, labelOf, stemOf } from '../../records/documents/labels.ts';
import { folderOfLog, isDocument, logOf } from '../../records/documents/logs.ts';
import { CONFIG_PATH } from '../../records/record-paths.ts';
import { about, type Finding, shellWord } from './finding.ts';

/** What is unclear in documents. */
export function findingsOfDocuments(state: Knowledge): Finding[] {
  return [...emptyLogs(state), ...links(state), ...doubts(state), ...sameNumbers(state)];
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

/** Recon follows no link, since one could lead out of the repository. */
function links({ view }: Knowledge): Finding[] {
  const logs = view.config.documents;
  return unique(logs.flatMap(({ path }) => view.filesBelow(path)))
    .filter((path) => view.tree.files.get(path)?.startsWith('link:') && logOf(logs, path))
    .map((path) =>
      about(undefined, {
        severity: 'warning',
        code: 'unclear_document',
        path,
        line: 1,
        subject: path,
        message: 'is a symbolic link, which Recon does not follow',
        remedy: { edit: 'Adopt the file that it leads to, unless that is a record already.' },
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
            edit:
              status === 'disputed'
                ? 'Correct one of the two, or say which holds.'
                : `Reword line ${line}${status ? `, or add its words to "status_words" in ${CONFIG_PATH}` : ''}.`,
            command:
              status &&
              `recon decide --update ${shellWord(record.id)} --status <active or archived>`,
          },
        }),
      ),
  ];
}

/** Two branches that each add a document take the same next number, and merge without a conflict. */
function sameNumbers({ records }: Knowledge): Finding[] {
  const labelled = [...records.values()].flatMap((record) =>
    record.document?.label && !record.origin ? { record, ...record.document } : [],
  );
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
        remedy: {
          command: 'recon adr renumber',
          edit: 'Give the later one the next free number, and correct what cites it.',
        },
      }),
    ),
  );
}

/** The documents that a change adds under a number which the branch that it is for has given to another. */
export function takenNumbers(
  base: Knowledge,
  after: Knowledge,
  target: { name: string; tree(): Tree },
): Finding[] {
  const added = [...after.records.values()].filter(
    ({ document, origin }) =>
      document?.label && !origin && !base.view.tree.files.has(document.path),
  );
  if (added.length === 0) return [];
  const keyOf = (path: string) => `${folderOfLog(path)} ${labelKey(labelOf(stemOf(path)) ?? '')}`;
  const theirs = [...target.tree().files.keys()].filter(
    (path) =>
      isDocument(path) && !after.view.tree.files.has(path) && !base.view.tree.files.has(path),
  );
  return added.flatMap((record) => {
    const { path = '', label } = record.document ?? {};
    const rival = theirs.find((other) => keyOf(other) === keyOf(path));
    if (!rival) return [];
    return about(record, {
      severity: 'warning',
      code: 'duplicate_number',
      path,
      line: 1,
      subject: rival,
      message: `is ${label}, and so is ${rival} on ${target.name}`,
      remedy: {
        edit: 'Give it the next free number before the merge.',
        command: `recon adr renumber ${shellWord(path)}`,
      },
    });
  });
}
