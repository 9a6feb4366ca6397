import { mapInTurn } from '../../../platform/collections.ts';
import { type Tie, tiesTo } from '../../../store/queries/governing.ts';
import type { ShownSection } from '../../../store/queries/guide-sections.ts';
import {
  type Explained,
  explained,
  type Summary,
  summariesOf,
  supersededBy,
} from '../../../store/queries/summary.ts';
import type { Snapshot } from '../../../workspace/snapshot/snapshot.ts';

export interface Governing extends Explained, Omit<Tie, 'record'> {
  replaces: Summary[];
  /** Of a record that covers this code by a rule's scope: what its rules ask here. */
  rules?: string[];
  /** Of a guide: the sections that name this code. */
  sections?: ShownSection[];
}

export async function governingOf(
  snapshot: Snapshot,
  refs: string[],
  standing?: 'rejected',
): Promise<Governing[]> {
  return mapInTurn(await tiesTo(snapshot, refs, standing), async ({ record, ...tie }) => ({
    ...(await explained(snapshot, record)),
    ...tie,
    replaces: await summariesOf(snapshot, supersededBy(snapshot, record)),
  }));
}
