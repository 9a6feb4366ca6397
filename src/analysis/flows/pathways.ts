import { isWithin } from '../../platform/paths.ts';
import { splitRef } from '../../records/refs.ts';
import type { EntryPoint } from './entries.ts';
import type { Spot } from './marks.ts';
import type { Node } from './nodes.ts';
import type { Outcome } from './outcomes.ts';
import type { Survey } from './survey.ts';

export interface Step extends Spot {
  node: Node;
  name: string;
  /** How the step before leads here. */
  via: string;
  key: string;
}

/** One entry point and one outcome that it reaches, with the shortest route as its steps. */
export interface Pathway {
  id: string;
  entry: EntryPoint;
  outcome: Outcome;
  steps: Step[];
}

export interface Flows extends Survey {
  pathways: Pathway[];
}

/** Entry point id → every node that it reaches. */
export type Reach = Map<string, Set<Node>>;

export function passesThrough({ steps }: Pathway, ref: string): boolean {
  const { type, target } = splitRef(ref);
  return steps.some(({ node, file }) =>
    type === 'symbol' ? node === target || node.startsWith(`${target}.`) : isWithin(file, target),
  );
}

export type Way = [to: Node, type: string, key: string];

/** Where a node leads: to other nodes, in the order of the source, and to outcomes, by id. */
export type Ways = [links: Way[], outcomes: string[]];

/** An outcome's id, and the links that lead there from a handler. */
export type Route = [outcome: string, steps: Way[]];
