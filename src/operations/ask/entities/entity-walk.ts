import { ReconError } from '../../../platform/errors.ts';
import type { Relation } from '../../../store/memory/entities.ts';
import { relationsOf } from '../../../store/memory/entities.ts';
import type { Snapshot } from '../../../workspace/snapshot/snapshot.ts';
import { count, orElse } from '../../contract/inputs.ts';
import { operation } from '../../contract/operation.ts';
import { ENTITY_NAME, ENTRIES_TO_SHOW, entityNamed } from './entities.ts';

export interface Hop extends Relation {
  distance: number;
  /** The number of the entity that this one was reached from. */
  from: number;
}

/** Breadth first, along relations in either direction. */
function* walk(snapshot: Snapshot, start: number, depth: number): Generator<Hop> {
  const distances = new Map([[start, 0]]);
  for (const [from, distance] of distances) {
    if (distance === depth) return;
    for (const relation of relationsOf(snapshot, from)) {
      if (distances.has(relation.entity.number)) continue;
      distances.set(relation.entity.number, distance + 1);
      yield { ...relation, distance: distance + 1, from };
    }
  }
}

export const neighbors = operation({
  summary: 'List the entities around one',
  inputs: {
    name: ENTITY_NAME,
    depth: orElse(count('Relations to follow'), 1),
    limit: ENTRIES_TO_SHOW,
  },
  examples: ['recon entity neighbors Payments --depth 2'],
  run: (workspace, { name, depth }) =>
    workspace.read(async (snapshot) => {
      const entity = await entityNamed(workspace, snapshot, name);
      return { entity, neighbors: [...walk(snapshot, entity.number, depth)] };
    }),
});

export const pathBetween = operation({
  summary: 'Show how two entities are connected',
  inputs: { from: ENTITY_NAME, to: ENTITY_NAME },
  examples: ['recon entity path Payments Postgres'],
  /** A shortest chain of relations. */
  run: (workspace, typed) =>
    workspace.read(async (snapshot) => {
      const from = await entityNamed(workspace, snapshot, typed.from);
      const to = await entityNamed(workspace, snapshot, typed.to);
      const steps = new Map(
        [...walk(snapshot, from.number, Number.POSITIVE_INFINITY)].map((step) => [
          step.entity.number,
          step,
        ]),
      );
      const path: Hop[] = [];
      for (let step = steps.get(to.number); step; step = steps.get(step.from)) path.unshift(step);
      if (path.length === 0 && from.id !== to.id) {
        throw new ReconError(
          'not_found',
          `No chain of relations joins ${from.name} and ${to.name}.`,
        );
      }
      return { from, path };
    }),
});
