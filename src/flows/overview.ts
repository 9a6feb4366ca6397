import { groupBy, unique } from '../platform/collections.ts';
import { contentId } from './ids.ts';
import { marksThat } from './marks.ts';
import { type Node, nodeOf } from './nodes.ts';
import type { Flows, Pathway, Reach } from './pathways.ts';

/** What the pathways show when they are taken together. */

/** A helper is infrastructure when this many entry points reach it and this many symbols call it. */
const WIDELY = 5;

export interface FanOut {
  id: string;
  entry: string;
  node: Node;
  /** A target is the next node, or the outcome's id. */
  branches: { target: string; pathway: string }[];
}

export interface Helper {
  id: string;
  node: Node;
  entryCount: number;
  /** The pathways that have a step which calls it. */
  pathways: string[];
}

export type Issue = [type: string, subject: string, observation: string, resolved: boolean];

/** A step at which the pathways of one entry point go different ways. */
export function fanOutsOf(pathways: Pathway[]): FanOut[] {
  const turns = pathways.flatMap(({ id, entry, outcome, steps }) =>
    steps.map(({ node }, at) => {
      return { pathway: id, entry: entry.id, node, target: steps[at + 1]?.node ?? outcome.id };
    }),
  );
  return [...groupBy(turns, ({ entry, node }) => `${entry} ${node}`)].flatMap(([key, branches]) => {
    const [first] = branches;
    if (!first || branches.every(({ target }) => target === first.target)) return [];
    return [{ id: contentId('FAN', key), entry: first.entry, node: first.node, branches }];
  });
}

export function infrastructureOf(
  pathways: Pathway[],
  links: Map<Node, Node[]>,
  reach: Reach,
): Helper[] {
  const onRoutes = new Set(pathways.flatMap(({ steps }) => steps.map(({ node }) => node)));
  const helpers = new Map<Node, Helper>();
  for (const [node, calls] of groupBy([...links.values()].flat(), (to) => to)) {
    if (calls.length < WIDELY || onRoutes.has(node)) continue;
    const entryCount = [...reach.values()].filter((reached) => reached.has(node)).length;
    if (entryCount < WIDELY) continue;
    helpers.set(node, { id: contentId('SYM', node), node, entryCount, pathways: [] });
  }
  for (const { id, steps } of pathways) {
    const called = unique(steps.flatMap(({ node }) => links.get(node) ?? []));
    for (const node of called) helpers.get(node)?.pathways.push(id);
  }
  return [...helpers.values()];
}

export function issuesOf(
  { entries, outcomes, pathways, questions, marks }: Flows,
  reach: Reach,
): Issue[] {
  const joined = new Set(pathways.flatMap(({ entry, outcome }) => [entry.id, outcome.id]));
  const isReached = (node: Node | null) => [...reach.values()].some((all) => all.has(node ?? ''));
  const issues: Issue[] = [];
  for (const { id, label } of entries.filter((entry) => !joined.has(entry.id))) {
    issues.push(['entry_without_outcome', id, `${label} reaches no known outcome`, false]);
  }
  for (const { id, label, file, line } of outcomes.filter((outcome) => !joined.has(outcome.id))) {
    const observation = `No entry point reaches ${label} at ${file}:${line}`;
    issues.push(['outcome_without_entry', id, observation, false]);
  }
  for (const { id, key, file, line, resolution, symbol } of questions) {
    const observation = `The trace stops at ${key}, ${file}:${line}`;
    if (isReached(symbol)) issues.push(['gap', id, observation, resolution !== null]);
  }
  for (const { key, file, line, handler } of marksThat(marks, 'listen')) {
    if (isReached(handler && nodeOf(handler))) continue;
    const observation = `No pathway reaches the listener for ${key} at ${file}:${line}`;
    issues.push(['untraced_listener', key, observation, false]);
  }
  return issues;
}
