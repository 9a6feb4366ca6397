import type { Knowledge, KnownRecord } from '../../knowledge/records/knowledge.ts';
import type { BrokenFile } from '../../knowledge/records/load-records.ts';
import { misplacedRecords } from '../../knowledge/records/misplaced.ts';
import { CHECK_KEYS } from '../../records/evidence.ts';
import type { Note } from '../../records/record.ts';
import { CONFIG_PATH, RECON_FOLDER } from '../../records/record-paths.ts';
import { about, type Draft, type Finding } from './finding.ts';

/** Gives the text of a line of a record's file. */
export type LineOf = (path: string, line: number) => string;

export function unloadable({ path, ref, line, message }: BrokenFile): Finding {
  const mend = message.includes('sparse checkout')
    ? `Add ${path} to the sparse checkout.`
    : `Mend line ${line} of ${path}.`;
  return about(undefined, {
    severity: 'error',
    code: 'invalid_record',
    path,
    line,
    message: `does not load: ${message}`,
    remedy: {
      edit:
        ref === null && path !== CONFIG_PATH
          ? `Put the records in a real ${RECON_FOLDER} folder at the top level.`
          : mend,
    },
    subject: path,
  });
}

export function typo({ line, message, slip }: Note, written = ''): Draft {
  const mended =
    slip && written.includes(slip.wrong) && written.replace(slip.wrong, slip.right).trim();
  return {
    severity: 'warning',
    code: 'typo',
    line,
    message,
    subject: message,
    remedy: { edit: mended ? `Change line ${line} to: ${mended}` : `Correct line ${line}.` },
  };
}

/** Whether a slip keeps a rule from running as it was meant to. */
function stopsRule({ kind, data }: KnownRecord, { slip }: Note): boolean {
  const keys = data.evidence ? ['check', ...Object.keys(CHECK_KEYS)] : [];
  return 'evidence' in kind.fields && ['evidence', ...keys].includes(slip?.right ?? '');
}

/** What looks mistyped in files that load, and records that lie where Recon does not read them. */
export function findingsOfFiles({ view, records }: Knowledge, lineOf: LineOf): Finding[] {
  return [
    ...misplacedRecords(view)
      .filter(({ isError }) => !isError)
      .map(({ path, line, message }) =>
        about(undefined, {
          severity: 'warning',
          code: 'misplaced_records',
          path,
          line,
          message,
          subject: path,
          remedy: { edit: `Move or rename ${path}.` },
        }),
      ),
    ...view.config.warnings.map((note) => about(undefined, { ...typo(note), path: CONFIG_PATH })),
    ...[...records.values()].flatMap((record) =>
      record.warnings.map((note) =>
        about(record, {
          ...typo(note, lineOf(record.path, note.line)),
          severity: stopsRule(record, note) ? 'error' : 'warning',
        }),
      ),
    ),
  ];
}
