import type { Check } from '../../records/evidence.ts';
import { canonical, type Data } from '../../records/fields.ts';
import type { Hit } from '../../rules/model/check-type.ts';
import { MOST_HITS } from '../../rules/model/results.ts';
import type { Db } from '../../sqlite/sqlite.ts';
import { type EdgeView, edgesAround } from '../../store/queries/edges.ts';
import { rulings } from '../../store/queries/results.ts';
import { dataOf, type Explained, explained } from '../../store/queries/summary.ts';
import { leadingTo, type Thought } from '../../store/queries/thoughts.ts';
import { readAt } from '../../workspace/read-at.ts';
import { AT, argument, text } from '../contract/inputs.ts';
import { operation } from '../contract/operation.ts';
import { TypedRefs } from '../typed/typed-refs.ts';

export interface Shown extends Explained {
  /** All that the file says, unknown keys included. */
  fields: Data;
  evidence: {
    summary: string;
    check: Check | null;
    state: string | null;
    message: string;
    hits: Hit[];
    /** How many of its known violations are still there. */
    known_left: number;
    known_hits: Hit[];
  }[];
  outgoing: EdgeView[];
  incoming: EdgeView[];
  /** The thoughts that led to it, oldest first. */
  thoughts: Thought[];
}

export function shownRecord(db: Db, ref: string): Shown {
  const results = new Map(
    rulings(db, 'owner = ?', ref).map((ruling) => [canonical(ruling.check), ruling]),
  );
  const evidence = db
    .all<{ summary: string; spec: string | null }>(
      'SELECT summary, spec FROM evidence_lines WHERE owner = ? ORDER BY position',
      ref,
    )
    .map(({ summary, spec }) => {
      const {
        check = null,
        state = null,
        message = '',
        cause,
        hits = [],
        tolerated = [],
      } = results.get(spec ?? '') ?? {};
      return {
        summary,
        check,
        state: cause === 'idle' ? cause : state,
        message,
        hits: hits.slice(0, MOST_HITS),
        known_left: tolerated.length,
        known_hits: tolerated.slice(0, MOST_HITS),
      };
    });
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
  inputs: { ref: argument(text('ref', 'A ref, a number, or the start of an id')), at: AT },
  examples: ['recon show decision:2', 'recon show exiterror-is'],
  run: (workspace, { ref, at }) =>
    readAt(workspace, at, async (db) => {
      return shownRecord(db, new TypedRefs(db, workspace.repository).record(ref));
    }),
});
