import { resolve } from 'node:path';
import { flatMapInTurn, mapInTurn, unique } from '../../platform/collections.ts';
import { decode, misencoding } from '../../platform/encoding.ts';
import { ReconError } from '../../platform/errors.ts';
import { jsonLines } from '../../platform/exact-json.ts';
import { readInput } from '../../platform/input.ts';
import { textAt } from '../../records/fields.ts';
import { DIMENSIONS } from '../../records/flow-kinds.ts';
import { type LoadedRecord, refOfRecord } from '../../records/record.ts';
import { type Summary, summaryOf } from '../../store/queries/summary.ts';
import { readWritten } from '../../workspace/read-variant.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import {
  type Action,
  actionsOf,
  applyEdits,
  planEdits,
  type Written,
} from '../../workspace/write.ts';
import { argument, choice, DRY_RUN, required, text, texts } from '../contract/inputs.ts';
import { operation } from '../contract/operation.ts';
import { TypedRefs } from '../typed/typed-refs.ts';
import { type Statement, StatementWriter } from './statement-writer.ts';

export interface Stated extends Written {
  records: (Summary & { action: Action; code?: string })[];
}

/** Records statements, all or none. Saying the same again changes nothing. */
export function recordStatements(workspace: Workspace, statements: Statement[]): Promise<Stated> {
  return record(workspace, false, (writer) => mapInTurn(statements, (one) => writer.write(one)));
}

/** Bad bytes cost only their own line, since a file may be cut off in the middle of a character. */
function linesOf(name: string, bytes: Buffer) {
  const fault = misencoding(bytes);
  return jsonLines(decode(bytes)).map(({ line, value, problem }) => {
    const at = `${name}:${line}`;
    const isGarbled = fault && value && /\ufffd|\\ud[89a-f]/.test(JSON.stringify(value));
    return isGarbled ? { at, problem: fault.message } : { at, value, problem };
  });
}

async function record(
  workspace: Workspace,
  inBulk: boolean,
  write: (writer: StatementWriter) => Promise<LoadedRecord[]>,
): Promise<Stated> {
  const plan = await planEdits(workspace, async (edits, snapshot) => {
    const refs = new TypedRefs(snapshot, workspace.repository);
    const writer = new StatementWriter(edits, snapshot, await snapshot.flows(), refs);
    return { records: unique(await write(writer)), warnings: refs.remarks };
  });
  const written = await applyEdits(workspace, plan, 'describing flows', {
    checkpointFirst: inBulk,
  });
  const actionAt = actionsOf(written);
  return readWritten(workspace, plan, async (snapshot) => ({
    ...written,
    records: await mapInTurn(plan.value.records, async (one) => ({
      ...(await summaryOf(snapshot, refOfRecord(one))),
      code: textAt(one.data, 'code'),
      action: actionAt(one.path),
    })),
    warnings: [...plan.value.warnings, ...written.warnings],
  }));
}

export const connectCode = operation({
  summary: 'Record a hidden connection',
  inputs: {
    from: argument(text('code', 'The code that causes the call')),
    to: argument(text('symbol', 'The symbol that runs')),
    type: required(text('type', 'The kind of link, such as event or dispatch')),
    note: text('text', 'How it works'),
    dryRun: DRY_RUN,
  },
  examples: ['recon flows connect runJob sendInvoice --type dispatch'],
  run: (workspace, { dryRun: _, ...input }) =>
    recordStatements(workspace, [{ kind: 'connection', ...input }]),
});

export const resolveQuestion = operation({
  summary: 'Answer a question without a connection',
  inputs: {
    question: argument(text('id', "The question's id")),
    note: required(text('text', 'The answer')),
    dryRun: DRY_RUN,
  },
  examples: ['recon flows resolve Q-1a2b3c4d --note "Only plugins listen to this"'],
  run: (workspace, { dryRun: _, ...input }) =>
    recordStatements(workspace, [{ kind: 'answer', ...input }]),
});

export const annotate = operation({
  summary: 'Record what the code does not show about a pathway',
  inputs: {
    entry: argument(text('entry', 'An entry point, or one of its pathways')),
    text: argument(text('text', 'What a reader should know')),
    dimension: required(text('name', DIMENSIONS.join(', '))),
    at: text('code', 'The symbol or file that it describes (default: the handler)'),
    dryRun: DRY_RUN,
  },
  examples: ['recon flows annotate "POST /api/orders" "Stock is reserved first" --dimension logic'],
  run: (workspace, { dryRun: _, ...input }) =>
    recordStatements(workspace, [{ kind: 'annotation', ...input }]),
});

export const declareEndpoint = operation({
  summary: 'Record an entry point or an outcome that Recon cannot see',
  inputs: {
    end: argument(choice('end', 'entry or outcome', ['entry', 'outcome'])),
    label: argument(text('label', 'Such as "POST /orders", or what the outcome writes to')),
    at: required(text('symbol', 'The function that handles it, or that causes it')),
    category: text(
      'name',
      'The default is http_route for an entry point, and db_write for an outcome',
    ),
    note: text('text', 'How it works'),
    dryRun: DRY_RUN,
  },
  examples: [
    'recon flows declare entry "POST /orders" --at placeOrder',
    'recon flows declare outcome ledger --at book',
  ],
  run: (workspace, { end, dryRun: _, ...input }) =>
    recordStatements(workspace, [{ kind: end, ...input }]),
});

export const importStatements = operation({
  summary: 'Merge connections, annotations, features and endpoints from JSONL',
  about:
    'Each line is a JSON object whose "kind" is connection, annotation, feature, entry or outcome. Bad lines are named, the rest are kept, and the exit code is 2.',
  inputs: { files: argument(texts('file', 'JSONL files')), dryRun: DRY_RUN },
  examples: ['recon flows import notes/*.jsonl'],
  /** Records every good line of some JSONL files, and names each bad one. */
  async run(workspace, { files }) {
    const lines = files.flatMap((name) =>
      linesOf(name, readInput(resolve(workspace.repository.cwd, name), name)),
    );
    const problems = new Map<string, string>();
    const result = await record(workspace, true, async (writer) => {
      problems.clear();
      return await flatMapInTurn(lines, async ({ at, value, problem = '' }) => {
        try {
          if (value) return [await writer.write(value)];
          problems.set(at, problem);
        } catch (error) {
          if (!(error instanceof ReconError)) throw error;
          problems.set(at, error.message);
        }
        return [];
      });
    });
    return { ...result, bad_lines: [...problems].map(([at, message]) => `${at}: ${message}`) };
  },
  fails: ({ bad_lines }) => bad_lines.length > 0,
});
