import { languageOf } from '../../code/languages.ts';
import type { Handler } from '../../flows/marks.ts';
import { type Node, nameOfNode, nodeOf } from '../../flows/nodes.ts';
import type { Flows, Pathway, Reach } from '../../flows/pathways.ts';
import { contentChanges } from '../../git/tree.ts';
import { loadRecords } from '../../knowledge/records/load-records.ts';
import { flatMapInTurn, uniqueBy } from '../../platform/collections.ts';
import { FEATURE } from '../../records/flow-kinds.ts';
import { splitRef } from '../../records/refs.ts';
import { sameTokens, symbolCode } from '../../refs/moves/code-changes.ts';
import { tokensOf } from '../../refs/moves/similarity.ts';
import type { TreeView } from '../../snapshot/tree/tree-view.ts';
import { symbolsUnder } from '../../store/code/symbols.ts';
import { storedReach } from '../../store/flows/stored.ts';
import type { Snapshot } from '../../workspace/snapshot/snapshot.ts';
import { type Feature, featuresOf, storedFeatures } from './feature-model.ts';

type Change = 'added' | 'broken' | 'changed';

export type ChangeNotes = ReturnType<typeof notesOf>;

/** Inside a read: the pathways and features that some code is part of. */
export async function notesForCode(snapshot: Snapshot, refs: string[]): Promise<ChangeNotes> {
  const flows = await snapshot.flows();
  const nodes = new Set(
    (await flatMapInTurn(refs, (ref) => symbolsUnder(snapshot, ref))).map(({ ref }) => ref),
  );
  const paths = refs.filter((ref) => !ref.startsWith('symbol:')).map((ref) => splitRef(ref).target);
  const isChanged = (node: Node) =>
    nodes.has(node) ||
    paths.some((path) => node.startsWith(`${path}@`) || node.startsWith(`${path}/`));
  const steps = changedSteps(storedReach(snapshot.db), isChanged);
  return notesOf([['changed', flows.pathways]], steps, storedFeatures(snapshot, flows));
}

/** For `snapshot diff --flows`. */
export async function notesBetween(earlier: Snapshot, later: Snapshot): Promise<ChangeNotes> {
  const traced = async (snapshot: Snapshot) => ({
    ...(await snapshot.flows()),
    reach: storedReach(snapshot.db),
  });
  const [before, after] = [await earlier.view(), await later.view()];
  const [old, now] = [await traced(earlier), await traced(later)];
  const changed = await changedNodes({ view: before, flows: old }, { view: after, flows: now });
  const oldIds = new Set(old.pathways.map(({ id }) => id));
  const newIds = new Set(now.pathways.map(({ id }) => id));
  const kept = now.pathways.filter(({ id }) => oldIds.has(id));
  const { loaded } = await loadRecords(after.facts, after.tree);
  const records = loaded.filter(({ kind }) => kind === FEATURE);
  return notesOf(
    [
      ['added', now.pathways.filter(({ id }) => !oldIds.has(id))],
      ['broken', old.pathways.filter(({ id }) => !newIds.has(id))],
      ['changed', kept],
    ],
    changedSteps(now.reach, (node) => changed.has(node)),
    [now, old].flatMap((flows) => featuresOf(records, flows)),
  );
}

/** A pathway is touched by any code that its entry point reaches, and not only by its stored route. */
function changedSteps(reach: Reach, isChanged: (node: Node) => boolean): Map<string, string[]> {
  return new Map(
    [...reach].map(([id, reached]) => [id, [...reached].filter(isChanged).map(nameOfNode)]),
  );
}

function notesOf(
  changes: [Change, Pathway[]][],
  steps: Map<string, string[]>,
  features: Feature[],
) {
  const pathways = changes.flatMap(([change, list]) =>
    list
      .filter(({ entry }) => change !== 'changed' || steps.get(entry.id)?.length)
      .map(({ id, entry, outcome }) => ({
        change,
        id,
        entry: entry.label,
        outcome: outcome.label,
        /** The changed functions that its entry point reaches. */
        steps: steps.get(entry.id)?.slice(0, 20) ?? [],
      })),
  );
  const ids = new Set(pathways.map(({ id }) => id));
  const concerned = features.filter((feature) => feature.pathways.some(({ id }) => ids.has(id)));
  return {
    pathways,
    features: uniqueBy(concerned, ({ id }) => id).map(({ code, name }) => ({ code, name })),
  };
}

interface Side {
  view: TreeView;
  flows: Flows;
}

/** The symbols and inline handlers whose tokens differ. */
async function changedNodes(before: Side, after: Side): Promise<Set<Node | null>> {
  const paths = contentChanges(before.view.tree, after.view.tree)
    .map(({ path }) => path)
    .filter((path) => languageOf(path));
  const changed = new Set<Node | null>();
  const oldCode = await symbolCode(before.view, paths);
  for (const [ref, { tokens }] of await symbolCode(after.view, paths)) {
    if (!sameTokens(tokens, oldCode.get(ref)?.tokens)) changed.add(ref);
  }
  const oldHandlers = await inlineHandlers(before, paths);
  for (const [id, { handler, tokens }] of await inlineHandlers(after, paths)) {
    if (!sameTokens(tokens, oldHandlers.get(id)?.tokens)) changed.add(nodeOf(handler));
  }
  return changed;
}

/** By entry point, since such a handler has no name. */
async function inlineHandlers({ view, flows }: Side, paths: string[]) {
  const lists = await tokensOf(view.tree, paths);
  const found = new Map<string, { handler: Handler; tokens: string[] }>();
  for (const { id, handlers } of flows.entries) {
    const handler = handlers.find(({ end, file }) => end && lists.has(file));
    const list = handler && lists.get(handler.file);
    if (!list) continue;
    const isInside = (line = 0) => line >= handler.line && line <= (handler.end ?? 0);
    found.set(id, { handler, tokens: list.texts.filter((_, at) => isInside(list.lines[at])) });
  }
  return found;
}
