import { mapInTurn } from '../../platform/collections.ts';
import { recordNamed } from '../../records/record.ts';
import { summaryOf } from '../../store/queries/summary.ts';
import { readShared } from '../../workspace/read-variant.ts';
import type { Snapshot } from '../../workspace/snapshot/snapshot.ts';
import { argument, DRY_RUN, flag, limit, text, texts } from '../contract/inputs.ts';
import { operation } from '../contract/operation.ts';
import { draftFeatures } from './feature-drafts.ts';
import { decisionsFor, type Feature, idleFeatures, storedFeatures } from './feature-model.ts';
import { notFound, pathwayView, withFlows } from './queries.ts';
import type { Statement } from './statement-writer.ts';
import { recordStatements } from './statements.ts';

async function withDecisions(snapshot: Snapshot, feature: Feature) {
  const { number, ...name } = await summaryOf(snapshot, `feature:${feature.id}`);
  return {
    ...feature,
    ...recordNamed(name),
    number,
    decisions: await decisionsFor(snapshot, feature),
  };
}

export const listFeatures = operation({
  summary: 'List the features',
  inputs: { limit: limit('Features to show as text', 300) },
  examples: ['recon features list'],
  run: (workspace) =>
    withFlows(workspace, async (flows, snapshot) => {
      const features = storedFeatures(snapshot, flows);
      return {
        features: await mapInTurn(features, async (feature) => ({
          ...(await withDecisions(snapshot, feature)),
          pathways: feature.pathways.map(({ id }) => id),
        })),
        warnings: idleFeatures(features),
      };
    }),
});

export const showFeature = operation({
  summary: 'Show a feature with its pathways and decisions',
  inputs: { feature: argument(text('feature', 'By code, id or name')) },
  examples: ['recon features show F-001.01'],
  run: (workspace, { feature: typed }) =>
    withFlows(workspace, async (flows, snapshot) => {
      const features = storedFeatures(snapshot, flows);
      const feature = features.find(({ id, code, name }) =>
        [id, `feature:${id}`, code, name].includes(typed),
      );
      if (!feature) throw notFound('feature', typed, 'features list');
      const parts = features.filter(({ parent }) => parent === feature.id);
      return {
        ...(await withDecisions(snapshot, feature)),
        pathways: feature.pathways.map(pathwayView),
        parts: parts.map(({ code, name }) => ({ code, name })),
      };
    }),
});

export const addFeature = operation({
  summary: 'Record a feature',
  about: 'Its tier and its code follow from its parent.',
  inputs: {
    name: argument(text('name', 'What the system achieves')),
    parent: text('feature', 'By code, id or name'),
    description: text('text', 'What it achieves'),
    entry: texts('entry', 'One of its entry points'),
    through: texts('code', 'Keep only the pathways through this code'),
    dryRun: DRY_RUN,
  },
  examples: [
    'recon features add "Order management"',
    'recon features add "Place an order" --parent F-001 --entry "POST /api/orders"',
  ],
  async run(workspace, { entry, dryRun: _, ...input }) {
    const stated = await recordStatements(workspace, [
      { kind: 'feature', ...input, entry_points: entry },
    ]);
    const idle = await withFlows(workspace, (flows, snapshot) =>
      idleFeatures(
        storedFeatures(snapshot, flows).filter(({ id }) => id === stated.records[0]?.id),
      ),
    );
    return { ...stated, warnings: [...stated.warnings, ...idle] };
  },
});

export const suggestFeatures = operation({
  summary: 'Draft features from the entry points',
  inputs: { write: flag('Record the drafts, to be edited afterwards'), dryRun: DRY_RUN },
  examples: ['recon features suggest', 'recon features suggest --write'],
  async run(workspace, { write }) {
    const drafts = await readShared(workspace, async (snapshot) => {
      const flows = await snapshot.flows();
      return draftFeatures(flows.entries, storedFeatures(snapshot, flows));
    });
    if (!write) return { drafts };
    const statements = drafts.flatMap(({ name, children }): Statement[] => [
      { kind: 'feature', name },
      ...children.map((child) => ({ kind: 'feature', parent: name, ...child })),
    ]);
    return recordStatements(workspace, statements);
  },
});
