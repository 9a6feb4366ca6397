import { contentId } from '../../flows/ids.ts';
import { nameOfNode } from '../../flows/nodes.ts';
import { fanOutsOf, infrastructureOf, issuesOf } from '../../flows/overview.ts';
import type { Flows, Pathway } from '../../flows/pathways.ts';
import type { TreeView } from '../../snapshot/tree/tree-view.ts';
import { writeMetadata } from '../../sqlite/index-file.ts';
import type { Db, SqlValue } from '../../sqlite/sqlite.ts';
import { type Annotate, annotatorOf } from './annotations.ts';
import { storedFlows, storedLinks, storedReach, storedSurvey } from './stored.ts';

/** The documented tables. Only `recon sql` reads them. */

type Tables = Record<string, SqlValue[][]>;
type IdOf = (symbol: string | null) => number | null;

export function storeConnections(db: Db): void {
  const { connections, questions } = storedSurvey(db);
  const idOf = idFinder(db);
  replace(db, {
    connections: connections.map(({ symbol, to, type, key, file, line, source }) => {
      return [idOf(symbol), idOf(to), type, key, file, line, source];
    }),
    unresolved_connections: questions.map(({ id, type, file, line, key, at, resolution }) => {
      const details = JSON.stringify({ key, at });
      return [id, type, file, line, details, Number(resolution !== null), resolution];
    }),
  });
}

export async function storeFlows(db: Db, view: TreeView): Promise<void> {
  const flows = storedFlows(db, storedSurvey(db));
  const idOf = idFinder(db);
  const counted = endRows(flows, idOf);
  replace(db, counted);
  replace(db, stepRows(flows.pathways, await annotatorOf(db, view, flows), idOf));
  replace(db, analysisRows(db, flows, idOf));
  for (const [table, rows] of Object.entries(counted)) writeMetadata(db, table, `${rows.length}`);
}

/** Of declarations that share a ref, the first stands for them all. */
function idFinder(db: Db): IdOf {
  const ids = db.map<string, number>(
    'SELECT ref, id FROM symbols ORDER BY is_test DESC, file DESC, line_start DESC',
  );
  return (symbol) => ids.get(symbol ?? '') ?? null;
}

function replace(db: Db, tables: Tables): void {
  for (const [table, rows] of Object.entries(tables)) {
    db.exec(`DELETE FROM ${table}`);
    db.insertAll(table, rows);
  }
}

function endRows({ entries, outcomes, pathways }: Flows, idOf: IdOf): Tables {
  return {
    entry_points: entries.map(({ id, category, label, ref, handlers, symbol, file, line }) => {
      return [id, category, label, ref, idOf(handlers[0]?.symbol ?? symbol), file, line];
    }),
    final_outcomes: outcomes.map(({ id, category, label, symbol, file, line, target }) => {
      return [id, category, label, idOf(symbol), file, line, target];
    }),
    pathways: pathways.map(({ id, entry, outcome, steps, fails }) => {
      return [id, entry.id, outcome.id, steps.length, Number(fails)];
    }),
  };
}

function stepRows(pathways: Pathway[], annotate: Annotate, idOf: IdOf): Tables {
  const annotated = pathways.map((pathway) => ({ id: pathway.id, dimensions: annotate(pathway) }));
  return {
    pathway_steps: pathways.flatMap(({ id, steps, onTheWay }) =>
      [...steps, ...onTheWay].map(({ symbol, name, file, line, via }, at) => {
        return [
          id,
          at + 1,
          idOf(symbol),
          contentId('SYM', symbol ?? file),
          name,
          file,
          line,
          via,
          Number(at >= steps.length),
        ];
      }),
    ),
    pathway_annotations: annotated.map(({ id, dimensions }) => [id, JSON.stringify(dimensions)]),
    annotation_source_maps: annotated.flatMap(({ id, dimensions }) =>
      Object.entries(dimensions).flatMap(([name, items]) =>
        items.map(({ text, symbol, file, line }) => [id, name, text, idOf(symbol), file, line]),
      ),
    ),
  };
}

function analysisRows(db: Db, flows: Flows, idOf: IdOf): Tables {
  const reach = storedReach(db);
  const fanOuts = fanOutsOf(flows.pathways);
  const helpers = infrastructureOf(flows.pathways, storedLinks(db), reach);
  return {
    fan_out_points: fanOuts.map(({ id, entry, node }) => [id, entry, idOf(node), nameOfNode(node)]),
    fan_out_branches: fanOuts.flatMap(({ id, branches }) =>
      branches.map(({ target, pathway }) => [id, target, pathway]),
    ),
    infrastructure: helpers.map(({ id, node, entryCount }) => [id, idOf(node), node, entryCount]),
    infrastructure_pathway_refs: helpers.flatMap(({ id, pathways }) =>
      pathways.map((pathway) => [id, pathway]),
    ),
    graph_validation: issuesOf(flows, reach).map(([type, subject, observation, resolved]) => {
      return [type, subject, observation, Number(resolved)];
    }),
  };
}
