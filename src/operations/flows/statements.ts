import { unique } from '../../platform/collections.ts';
import { decode, misencoding } from '../../platform/encoding.ts';
import { ReconError } from '../../platform/errors.ts';
import { jsonLines } from '../../platform/json.ts';
import { textAt } from '../../records/fields.ts';
import { type LoadedRecord, refOfRecord } from '../../records/record.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { type Action, actionsOf, changeRecords } from '../../workspace/write.ts';
import { type Summary, summaryOf } from '../lookup/summary.ts';
import { TypedRefs } from '../lookup/typed-refs.ts';
import { currentFlows } from './queries.ts';
import { type Statement, StatementWriter } from './statement-writer.ts';

export interface Stated {
  records: (Summary & { action: Action; code?: string })[];
  warnings: string[];
}

/** Records statements, all or none. Saying the same again changes nothing. */
export function state(workspace: Workspace, statements: Statement[]): Promise<Stated> {
  return record(workspace, false, (writer) => statements.map((one) => writer.write(one)));
}

/** Records every good line of some JSONL files, and names each bad one. */
export async function importStatements(
  workspace: Workspace,
  files: { name: string; bytes: Buffer }[],
): Promise<Stated & { bad_lines: string[] }> {
  const lines = files.flatMap(linesOf);
  const problems = new Map<string, string>();
  const result = await record(workspace, true, (writer) => {
    problems.clear();
    return lines.flatMap(({ at, value, problem = '' }) => {
      try {
        if (value) return [writer.write(value)];
        problems.set(at, problem);
      } catch (error) {
        if (!(error instanceof ReconError)) throw error;
        problems.set(at, error.message);
      }
      return [];
    });
  });
  return { ...result, bad_lines: [...problems].map(([at, message]) => `${at}: ${message}`) };
}

/** Bad bytes cost only their own line, since a file may be cut off in the middle of a character. */
function linesOf({ name, bytes }: { name: string; bytes: Buffer }) {
  const fault = misencoding(bytes);
  return jsonLines(decode(bytes).text).map(({ line, value, problem }) => {
    const at = `${name}:${line}`;
    const isGarbled = fault && value && /\ufffd|\\ud[89a-f]/.test(JSON.stringify(value));
    return isGarbled ? { at, problem: fault.message } : { at, value, problem };
  });
}

function record(
  workspace: Workspace,
  inBulk: boolean,
  write: (writer: StatementWriter) => LoadedRecord[],
): Promise<Stated> {
  return changeRecords(
    workspace,
    { reason: 'describing flows', checkpointFirst: inBulk },
    async (edits, db) => {
      const refs = new TypedRefs(db, workspace.repository);
      const writer = new StatementWriter(edits, db, await currentFlows(workspace), refs);
      return { records: unique(write(writer)), warnings: refs.remarks };
    },
    ({ plan, files, warnings }, db) => {
      const actionAt = actionsOf(files);
      return {
        records: plan.records.map((one) => ({
          ...summaryOf(db, refOfRecord(one)),
          code: textAt(one.data, 'code'),
          action: actionAt(one.path),
        })),
        warnings: [...plan.warnings, ...warnings],
      };
    },
  );
}
