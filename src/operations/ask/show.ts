import type { Hit } from '../../analysis/checks/check-type.ts';
import type { Db } from '../../db/sqlite.ts';
import type { Check } from '../../records/evidence.ts';
import type { Data } from '../../records/fields.ts';
import { ensureDeferredChecks, ensureEdges } from '../../workspace/lazy-tables.ts';
import { argument, text } from '../contract/inputs.ts';
import { operation } from '../contract/operation.ts';
import { type EdgeView, edgesAround } from '../lookup/edges.ts';
import { dataOf, type Explained, explained } from '../lookup/summary.ts';
import { leadingTo, type Thought } from '../lookup/thoughts.ts';
import { TypedRefs } from '../lookup/typed-refs.ts';

export interface Shown extends Explained {
  /** All that the file says, unknown keys included. */
  fields: Data;
  evidence: {
    summary: string;
    check: Check | null;
    state: string | null;
    message: string;
    hits: Hit[];
  }[];
  outgoing: EdgeView[];
  incoming: EdgeView[];
  /** The thoughts that led to it, oldest first. */
  thoughts: Thought[];
}

export function shownRecord(db: Db, ref: string): Shown {
  const rows = db.all<{
    summary: string;
    spec: string | null;
    state: string | null;
    message: string | null;
    hits: string | null;
  }>(
    `SELECT summary, spec, state, message, hits FROM evidence_lines
     LEFT JOIN all_results USING (spec) WHERE owner = ? ORDER BY position`,
    ref,
  );
  const evidence = rows.map(({ summary, spec, state, message, hits }) => ({
    summary,
    check: JSON.parse(spec ?? 'null') as Check | null,
    state,
    message: message ?? '',
    hits: JSON.parse(hits ?? '[]') as Hit[],
  }));
  const edges = edgesAround(db, ref);
  const origins = [
    ref,
    ...edges.outgoing.filter(({ relation }) => relation === 'evidenced_by').map(({ to }) => to.ref),
  ];
  const thoughts = leadingTo(
    db,
    origins.filter((origin) => origin.startsWith('thought:')),
  );
  return { ...explained(db, ref), fields: dataOf(db, ref), evidence, ...edges, thoughts };
}

export const show = operation({
  summary: 'Show one record whole',
  inputs: { ref: argument(text('ref', 'A ref, a number, or the start of an id')) },
  examples: ['recon show decision:2', 'recon show exiterror-is'],
  run: (workspace, { ref }) =>
    workspace.read(
      async (db) => {
        await ensureEdges(workspace);
        await ensureDeferredChecks(workspace);
        return shownRecord(db, new TypedRefs(db, workspace.repository).record(ref));
      },
      { deferCode: true },
    ),
});
