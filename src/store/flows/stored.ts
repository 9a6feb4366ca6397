import type { Follow } from '../../flows/connections.ts';
import type { EntryPoint } from '../../flows/entries.ts';
import { namesFailure } from '../../flows/failure.ts';
import { contentId } from '../../flows/ids.ts';
import type { Spot } from '../../flows/marks.ts';
import type { Node } from '../../flows/nodes.ts';
import { inlineSpot, nameOfNode } from '../../flows/nodes.ts';
import { asidesFinder } from '../../flows/on-the-way.ts';
import type { Flows, Pathway, Reach, Route, Step, Way, Ways } from '../../flows/pathways.ts';
import type { Survey } from '../../flows/survey.ts';
import { lazy, remember } from '../../platform/collections.ts';
import type { Data } from '../../records/fields.ts';
import type { Kind } from '../../records/kinds.ts';
import type { LoadedRecord } from '../../records/record.ts';
import { readJson } from '../../sqlite/index-file.ts';
import type { Db } from '../../sqlite/sqlite.ts';
import { declarationsAt } from '../code/symbols.ts';

/** What the flows of the work tree start from, as the index has it. */

export function recordsOf(db: Db, kind: Kind): LoadedRecord[] {
  const rows = db.all<{ key: string; path: string; data: string }>(
    'SELECT key, path, data FROM records WHERE kind = ? ORDER BY created_at, key',
    kind.name,
  );
  return rows.map(({ key, path, data }) => {
    return { kind, id: key, path, data: JSON.parse(data) as Data, lines: {}, warnings: [] };
  });
}

export function followerOf(db: Db): Follow {
  return (ref) => db.value<string>('SELECT target FROM ref_states WHERE ref = ?', ref) ?? ref;
}

export function storedSurvey(db: Db): Survey {
  const survey = readJson<Survey>(db, 'survey');
  if (!survey) throw new Error('The flows were read before they were built');
  return survey;
}

/** Routes are stored without lines, so that an edit which only shifts code leaves them valid. */
export function storedFlows(db: Db, survey: Survey): Flows {
  const routes = db.map<string, string>('SELECT entry_point_id, routes FROM flow_traces');
  const outcomes = new Map(survey.outcomes.map((outcome) => [outcome.id, outcome]));
  const spots = new Map<Node, Spot & { name: string }>();
  const stepOf = ([node, via, key]: Way): Step => {
    const { file, line, symbol, name } = remember(spots, node, () => {
      return { ...spotOfNode(db, node), name: nameOfNode(node) };
    });
    return { file, line, symbol, node, name, via, key };
  };
  const asidesOf = lazy(() => asidesFinder(storedGraph(db)));
  const pathwayOf = (entry: EntryPoint, [outcomeId, links]: Route): Pathway[] => {
    const outcome = outcomes.get(outcomeId);
    if (!outcome) return [];
    const steps = links.map(stepOf);
    const onTheWay = lazy(() =>
      asidesOf()(links, outcomeId).map(([way, step]) => ({ ...stepOf(way), step })),
    );
    return [
      {
        id: contentId('PW', `${entry.id} ${outcomeId}`),
        entry,
        outcome,
        steps,
        fails:
          outcome.category === 'http_response' &&
          (outcome.fails || steps.slice(1).some(({ name }) => namesFailure(name))),
        get onTheWay() {
          return onTheWay();
        },
      },
    ];
  };
  // What an entry point achieves comes first, then its response, then what its middleware does, then its failures.
  const rankOf = ({ fails, outcome, steps }: Pathway) =>
    4 * Number(fails) +
    2 * Number(steps[1]?.via === 'middleware') +
    Number(outcome.category === 'http_response');
  const pathways = survey.entries.flatMap((entry) =>
    (JSON.parse(routes.get(entry.id) ?? '[]') as Route[])
      .flatMap((route) => pathwayOf(entry, route))
      .sort((a, b) => rankOf(a) - rankOf(b)),
  );
  return { ...survey, pathways };
}

export function storedReach(db: Db): Reach {
  const nodes = db.map<number, Node>('SELECT id, node FROM flow_nodes');
  const lists = db.map<string, string>('SELECT entry_point_id, reached FROM flow_traces');
  const nodesIn = (text: string) => (JSON.parse(text) as number[]).map((id) => nodes.get(id) ?? '');
  return new Map([...lists].map(([id, text]) => [id, new Set(nodesIn(text))]));
}

function storedGraph(db: Db): Map<Node, Ways> {
  const texts = db.map<Node, string>('SELECT node, ways FROM flow_nodes ORDER BY node');
  return new Map([...texts].map(([node, text]) => [node, JSON.parse(text) as Ways]));
}

/** Each node, with the nodes that it leads to. */
export function storedLinks(db: Db): Map<Node, Node[]> {
  return new Map([...storedGraph(db)].map(([node, [links]]) => [node, links.map(([to]) => to)]));
}

function spotOfNode(db: Db, node: Node): Spot {
  const inline = inlineSpot(node);
  if (inline) return inline;
  const twins = declarationsAt(db, `symbol:${node}`);
  const { file = '', line_start: line = 1 } =
    twins.find(({ is_test }) => !is_test) ?? twins[0] ?? {};
  return { file, line, symbol: node };
}
