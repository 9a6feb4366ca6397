import { badInput } from '../../platform/errors.ts';
import { EDGES_FIELD, edgeIdentity, hasEdge, TWO_WAY } from '../../records/edges.ts';
import { type Data, isData, listAt, textAt, withItem } from '../../records/fields.ts';
import { DECISION, findKind, kindNamed } from '../../records/kinds.ts';
import { placeOf, splitRef } from '../../records/refs.ts';
import type { Db } from '../../sqlite/sqlite.ts';
import { citedBelow } from '../../store/queries/governing.ts';
import { codeFinder } from '../../store/queries/named-code.ts';
import type { Edits } from '../../workspace/edits.ts';
import { declaredEdges } from './document-part.ts';

export function pathOfRecord(db: Db, ref: string): string | undefined {
  return db.value<string>('SELECT path FROM records WHERE ref = ?', ref);
}

/** Adds a manual edge to a record's data. Returns false if the two are linked that way already. */
export function addManualEdge(
  db: Db,
  from: string,
  data: Data,
  edge: { relation: string; to: string; confidence?: string },
): boolean {
  const { relation, to } = edge;
  if (to === from) throw badInput('A record cannot have an edge to itself.');
  if (relation === 'supersedes') refuseCycle(db, from, to);
  const edges = listAt(data, 'edges');
  const unlinked = listAt(data, 'unlinked');
  if (unlinked.includes(to)) data.unlinked = unlinked.filter((ref) => ref !== to);

  const twins = edges.filter(isData).filter((other) => edgeIdentity(other) === edgeIdentity(edge));
  if (twins.some(({ source }) => (source ?? 'manual') === 'manual')) return false;
  if (twins[0]) {
    Object.assign(twins[0], { source: undefined, confidence: edge.confidence });
    return true;
  }
  const mirrored = `SELECT 1 FROM mentions WHERE owner = ? AND ref = ? AND role = ?
      AND source = 'manual'`;
  if (TWO_WAY.includes(relation) && db.value(mirrored, to, from, relation)) return false;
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

function refuseCycle(db: Db, from: string, to: string): void {
  if (!findKind(splitRef(to).type)) {
    throw badInput(`Only a record can be superseded, and ${to} is none.`);
  }
  const closes = db.value(
    `WITH RECURSIVE older(ref) AS (
       SELECT ? UNION SELECT m.ref FROM older JOIN mentions m ON m.owner = older.ref
       WHERE role = 'supersedes')
     SELECT 1 FROM older WHERE ref = ?`,
    to,
    from,
  );
  if (closes) throw badInput(`${to} supersedes ${from} already, so this edge would make a cycle.`);
}

/**
 * Removes the edges from one record to a target, with their mirror images, and returns their
 * relations. An auto edge's target goes on the record's `unlinked` list.
 */
export function removeEdges(
  db: Db,
  edits: Edits,
  from: string,
  to: string,
  relation?: string,
): string[] {
  const removed: string[] = [];
  const removeIn = (owner: string, target: string, relations: string[] | undefined) => {
    const path = pathOfRecord(db, owner);
    if (!path || !db.value('SELECT 1 FROM mentions WHERE owner = ? AND ref = ?', owner, target)) {
      return;
    }
    const data = edits.open(path);
    data.edges = listAt(data, 'edges').filter((edge) => {
      const own = textAt(edge, 'relation') ?? '';
      if (textAt(edge, 'to') !== target || relations?.includes(own) === false) return true;
      removed.push(own);
      if (
        textAt(edge, 'source') === 'auto' &&
        kindNamed(splitRef(owner).type).fields.unlinked &&
        !listAt(data, 'unlinked').includes(target)
      ) {
        data.unlinked = withItem(DECISION.fields.unlinked, listAt(data, 'unlinked'), target);
      }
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
  const declared = declaredEdges(db, from, to, relation);
  if (declared.length > 0) {
    unlinkForGood(edits.open(pathOfRecord(db, from) ?? ''), to);
    return declared;
  }
  const names =
    (relation ?? 'related') === 'related'
      ? db.column<string>('SELECT name FROM document_names WHERE owner = ?', from)
      : [];
  const place =
    (relation ?? 'affects') === 'affects' && /^(file|symbol):/.test(to) && placeOf(splitRef(to));
  const isCited =
    place && citedBelow(db, place).some(({ record, target }) => record === from && target === to);
  if (!isCited && !names.map(codeFinder(db)).includes(to)) return [];
  unlinkForGood(edits.open(pathOfRecord(db, from) ?? ''), to);
  return [isCited ? 'affects' : 'related'];
}

/** Keeps a link that Recon derives or proposes from coming back. */
export function unlinkForGood(data: Data, to: string): void {
  if (!listAt(data, 'unlinked').includes(to))
    data.unlinked = withItem(DECISION.fields.unlinked, listAt(data, 'unlinked'), to);
}
