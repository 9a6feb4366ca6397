import type { Db } from '../../db/sqlite.ts';
import { symbolsAt } from '../../operations/ask/why.ts';
import { remember } from '../../platform/collections.ts';
import { isWithin } from '../../platform/paths.ts';
import { splitRef } from '../../records/refs.ts';
import type { Link, Ways } from '../../tables/flows/graph.ts';
import type { Route } from '../../tables/flows/trace.ts';
import type { Entry } from './entries.ts';
import { contentId } from './ids.ts';
import type { Spot } from './marks.ts';
import { inlineSpot, type Node, nameOfNode } from './nodes.ts';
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
  entry: Entry;
  outcome: Outcome;
  steps: Step[];
}

export interface Flows extends Survey {
  pathways: Pathway[];
}

/** Entry point id → every node that it reaches. */
export type Reach = Map<string, Set<Node>>;

/** Routes are stored without lines, so that an edit which only shifts code leaves them valid. */
export function storedFlows(db: Db, survey: Survey): Flows {
  const routes = db.map<string, string>('SELECT entry_point_id, routes FROM flow_traces');
  const outcomes = new Map(survey.outcomes.map((outcome) => [outcome.id, outcome]));
  const spots = new Map<Node, Spot & { name: string }>();
  const stepOf = ([node, via, key]: Link): Step => {
    const { file, line, symbol, name } = remember(spots, node, () => {
      return { ...spotOfNode(db, node), name: nameOfNode(node) };
    });
    return { file, line, symbol, node, name, via, key };
  };
  const pathways = survey.entries.flatMap((entry) =>
    (JSON.parse(routes.get(entry.id) ?? '[]') as Route[]).flatMap(([outcomeId, links]) => {
      const outcome = outcomes.get(outcomeId);
      const id = contentId('PW', `${entry.id} ${outcomeId}`);
      return outcome ? [{ id, entry, outcome, steps: links.map(stepOf) }] : [];
    }),
  );
  return { ...survey, pathways };
}

export function storedReach(db: Db): Reach {
  const nodes = db.map<number, Node>('SELECT id, node FROM flow_nodes');
  const lists = db.map<string, string>('SELECT entry_point_id, reached FROM flow_traces');
  const nodesIn = (text: string) => (JSON.parse(text) as number[]).map((id) => nodes.get(id) ?? '');
  return new Map([...lists].map(([id, text]) => [id, new Set(nodesIn(text))]));
}

/** Each node, with the nodes that it leads to. */
export function storedLinks(db: Db): Map<Node, Node[]> {
  const texts = db.map<Node, string>('SELECT node, ways FROM flow_nodes ORDER BY node');
  const targetsIn = (text: string) => (JSON.parse(text) as Ways)[0].map(([to]) => to);
  return new Map([...texts].map(([node, text]) => [node, targetsIn(text)]));
}

function spotOfNode(db: Db, node: Node): Spot {
  const inline = inlineSpot(node);
  if (inline) return inline;
  const twins = symbolsAt(db, `symbol:${node}`);
  const { file = '', line_start: line = 1 } =
    twins.find(({ is_test }) => !is_test) ?? twins[0] ?? {};
  return { file, line, symbol: node };
}

export function passesThrough({ steps }: Pathway, ref: string): boolean {
  const { type, target } = splitRef(ref);
  return steps.some(({ node, file }) =>
    type === 'symbol' ? node === target || node.startsWith(`${target}.`) : isWithin(file, target),
  );
}
