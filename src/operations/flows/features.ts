import type { Db } from '../../db/sqlite.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { summaryOf } from '../lookup/summary.ts';
import { type Draft, suggestFeatures } from './feature-drafts.ts';
import { decisionsFor, type Feature, storedFeatures } from './feature-model.ts';
import { notFound, pathwayView, withFlows } from './queries.ts';

export function listFeatures(workspace: Workspace) {
  return withFlows(workspace, (flows, db) =>
    storedFeatures(db, flows).map((feature) => ({
      ...withDecisions(db, feature),
      pathways: feature.pathways.map(({ id }) => id),
    })),
  );
}

export function showFeature(workspace: Workspace, typed: string) {
  return withFlows(workspace, (flows, db) => {
    const features = storedFeatures(db, flows);
    const feature = features.find(({ id, code, name }) =>
      [id, `feature:${id}`, code, name].includes(typed),
    );
    if (!feature) throw notFound('feature', typed, 'features list');
    const parts = features.filter(({ parent }) => parent === feature.id);
    return {
      ...withDecisions(db, feature),
      pathways: feature.pathways.map(pathwayView),
      parts: parts.map(({ code, name }) => ({ code, name })),
    };
  });
}

export function draftFeatures(workspace: Workspace): Promise<Draft[]> {
  return withFlows(workspace, (flows, db) =>
    suggestFeatures(flows.entries, storedFeatures(db, flows)),
  );
}

function withDecisions(db: Db, feature: Feature) {
  const { ref, number } = summaryOf(db, `feature:${feature.id}`);
  return { ...feature, ref, number, decisions: decisionsFor(db, feature) };
}
