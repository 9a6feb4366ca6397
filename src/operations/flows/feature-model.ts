import type { Follow } from '../../flows/connections.ts';
import { type Flows, type Pathway, passesThrough } from '../../flows/pathways.ts';
import { compareText, mapInTurn, unique } from '../../platform/collections.ts';
import { listAt, textAt } from '../../records/fields.ts';
import { FEATURE } from '../../records/flow-kinds.ts';
import type { LoadedRecord } from '../../records/record.ts';
import { followerOf, recordsOf } from '../../store/flows/stored.ts';
import { refsAroundPath, tiesTo } from '../../store/queries/governing.ts';
import { type Summary, summaryOf } from '../../store/queries/summary.ts';
import type { Snapshot } from '../../workspace/snapshot/snapshot.ts';

const TIERS = ['major', 'sub-feature', 'behavior'] as const;

export type Feature = ReturnType<typeof featuresOf>[number];

/** 0 for a major feature. */
export function depthOf(code: string): number {
  return code.split('.').length - 1;
}

/** In the order of their codes. A behaviour without entry points has its parent's. */
export function featuresOf(
  records: LoadedRecord[],
  { pathways }: Flows,
  follow: Follow = (ref) => ref,
) {
  const byId = new Map(records.map(({ id, data }) => [id, data]));
  const refsAt = (id: string | null, key: string) =>
    listAt(byId.get(id ?? '') ?? {}, key).map((ref) => follow(String(ref)));
  const features = records.map(({ id, data }) => {
    const code = textAt(data, 'code') ?? '';
    const tier = TIERS[depthOf(code)] ?? 'behavior';
    const parent = textAt(data, 'parent')?.replace(/^feature:/, '') ?? null;
    const [own, through] = [refsAt(id, 'entry_points'), refsAt(id, 'through')];
    const entries = own.length === 0 && tier === 'behavior' ? refsAt(parent, 'entry_points') : own;
    const isOwn = (pathway: Pathway) =>
      (entries.length > 0 ? entries.includes(pathway.entry.ref) : through.length > 0) &&
      (through.length === 0 || through.some((ref) => passesThrough(pathway, ref)));
    return {
      id,
      code,
      name: textAt(data, 'name') ?? '',
      tier,
      parent,
      description: textAt(data, 'description') ?? '',
      entry_points: entries,
      through,
      pathways: pathways.filter(isOwn),
    };
  });
  return features.sort((a, b) => compareText(a.code, b.code));
}

export function storedFeatures(snapshot: Snapshot, flows: Flows): Feature[] {
  return featuresOf(recordsOf(snapshot.db, FEATURE), flows, followerOf(snapshot.db));
}

/** The records that govern a feature's entry points, or any code on its pathways. */
export async function decisionsFor(
  snapshot: Snapshot,
  { pathways, entry_points }: Feature,
): Promise<Summary[]> {
  const code = pathways
    .flatMap(({ steps }) => steps)
    .flatMap(({ symbol, file }) => [`symbol:${symbol}`, ...refsAroundPath('file', file)]);
  return (
    await mapInTurn(await tiesTo(snapshot, unique([...entry_points, ...code])), ({ record }) =>
      summaryOf(snapshot, record),
    )
  )
    .filter(({ governs }) => governs)
    .sort((a, b) => compareText(a.ref, b.ref));
}

/** A feature that only groups others needs no pathway. */
export function idleFeatures(features: Feature[]): string[] {
  return features
    .filter(
      ({ pathways, entry_points, through }) =>
        pathways.length === 0 && entry_points.length + through.length > 0,
    )
    .map(({ code, name }) => `The feature ${code} "${name}" matches no pathway.`);
}
