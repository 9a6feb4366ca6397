import { badInput } from '../../platform/errors.ts';
import { EDGES_FIELD, edgeIdentity, hasEdge, TWO_WAY } from '../../records/edges.ts';
import { type Data, isData, listAt, textAt, withItem } from '../../records/fields.ts';
import { DECISION, findKind, kindNamed } from '../../records/kinds.ts';
import { placeOf, splitRef } from '../../records/refs.ts';
import { codeFinder } from '../../store/code/named-code.ts';
import { citedBelow } from '../../store/queries/cited.ts';
import type { HeldMention } from '../../store/queries/mentions.ts';
import { documentNames, refsHeldBy, supersedes } from '../../store/queries/mentions.ts';
import { pathOfRecord } from '../../store/queries/records.ts';
import type { Edits } from '../../workspace/edits.ts';
import type { Snapshot } from '../../workspace/snapshot/snapshot.ts';
import { declaredEdges } from './document-part.ts';

/** Adds a manual edge to a record's data. Returns false if the two are linked that way already. */
export function addManualEdge(
  snapshot: Snapshot,
  from: string,
  data: Data,
  edge: { relation: string; to: string; confidence?: string },
): boolean {
  const { relation, to } = edge;
  if (to === from) throw badInput('A record cannot have an edge to itself.');
  if (relation === 'supersedes') refuseCycle(snapshot, from, to);
  const edges = listAt(data, 'edges');
  const unlinked = listAt(data, 'unlinked');
  if (unlinked.includes(to)) data.unlinked = unlinked.filter((ref) => ref !== to);

  const twins = edges.filter(isData).filter((other) => edgeIdentity(other) === edgeIdentity(edge));
  if (twins.some(({ source }) => (source ?? 'manual') === 'manual')) return false;
  if (twins[0]) {
    Object.assign(twins[0], { source: undefined, confidence: edge.confidence });
    return true;
  }
  const isMirror = ({ ref, role, source }: HeldMention) =>
    ref === from && role === relation && source === 'manual';
  if (TWO_WAY.includes(relation) && refsHeldBy(snapshot, to).some(isMirror)) return false;
  data.edges = withItem(EDGES_FIELD, edges, edge);
  return true;
}

/** Adds an auto edge, unless the target is linked already or was pruned. */
export function addAutoEdge(data: Data, to: string): boolean {
  const edge = { relation: 'affects', to, source: 'auto' };
  if (listAt(data, 'unlinked').includes(to) || hasEdge(data, edge)) return false;
  data.edges = withItem(EDGES_FIELD, listAt(data, 'edges'), edge);
  return true;
}

function refuseCycle(snapshot: Snapshot, from: string, to: string): void {
  if (!findKind(splitRef(to).type)) {
    throw badInput(`Only a record can be superseded, and ${to} is none.`);
  }
  if (supersedes(snapshot, to, from))
    throw badInput(`${to} supersedes ${from} already, so this edge would make a cycle.`);
}

/**
 * Removes the edges from one record to a target, with their mirror images, and returns their
 * relations. An auto edge's target goes on the record's `unlinked` list.
 */
export async function removeEdges(
  snapshot: Snapshot,
  edits: Edits,
  from: string,
  to: string,
  relation?: string,
): Promise<string[]> {
  const removed: string[] = [];
  const removeIn = (owner: string, target: string, relations: string[] | undefined) => {
    const path = pathOfRecord(snapshot, owner);
    if (!path || !refsHeldBy(snapshot, owner).some(({ ref }) => ref === target)) return;
    const data = edits.open(path);
    data.edges = listAt(data, 'edges').filter((edge) => {
      const own = textAt(edge, 'relation') ?? '';
      if (textAt(edge, 'to') !== target || relations?.includes(own) === false) return true;
      removed.push(own);
      if (textAt(edge, 'source') === 'auto' && kindNamed(splitRef(owner).type).fields.unlinked)
        unlinkForGood(data, target);
      return false;
    });
  };
  removeIn(from, to, relation ? [relation] : undefined);
  removeIn(
    to,
    from,
    TWO_WAY.filter((twoWay) => !relation || twoWay === relation),
  );
  if (removed.length > 0) return [...new Set(removed)];
  const declared = declaredEdges(snapshot, from, to, relation);
  if (declared.length > 0) {
    unlinkForGood(edits.open(pathOfRecord(snapshot, from) ?? ''), to);
    return declared;
  }
  const names =
    (relation ?? 'related') === 'related'
      ? documentNames(snapshot, from).map(({ name }) => name)
      : [];
  const place =
    (relation ?? 'affects') === 'affects' && /^(file|symbol):/.test(to) && placeOf(splitRef(to));
  const isCited =
    place &&
    (await citedBelow(snapshot, place)).some(
      ({ record, target }) => record === from && target === to,
    );
  if (!isCited && !names.map(await codeFinder(snapshot, names)).includes(to)) return [];
  unlinkForGood(edits.open(pathOfRecord(snapshot, from) ?? ''), to);
  return [isCited ? 'affects' : 'related'];
}

/** Keeps a link that Recon derives or proposes from coming back. */
export function unlinkForGood(data: Data, to: string): void {
  if (!listAt(data, 'unlinked').includes(to))
    data.unlinked = withItem(DECISION.fields.unlinked, listAt(data, 'unlinked'), to);
}
