import { isWithin } from '../platform/paths.ts';
import { splitRef } from '../records/refs.ts';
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
  /** What also runs before the outcome, each with the number of the step that calls it. */
  readonly onTheWay: (Step & { step: number })[];
  /** It ends in a response that reports a failure. */
  fails: boolean;
}

export interface Flows extends Survey {
  pathways: Pathway[];
}

/** Entry point id → every node that it reaches. */
export type Reach = Map<string, Set<Node>>;

export function isStepOf({ node, file }: Step, ref: string): boolean {
  const { type, target } = splitRef(ref);
  return type === 'symbol'
    ? node === target || node.startsWith(`${target}.`)
    : isWithin(file, target);
}

export function passesThrough({ steps, onTheWay }: Pathway, ref: string): boolean {
  return [...steps, ...onTheWay].some((step) => isStepOf(step, ref));
}

export type Way = [to: Node, type: string, key: string];

/** Where a node leads: to other nodes, in the order of the source, and to outcomes, each with how many of those come before it. */
export type Ways = [links: Way[], outcomes: [id: string, after: number][]];

/** An outcome's id, and the links that lead there from a handler. */
export type Route = [outcome: string, steps: Way[]];
