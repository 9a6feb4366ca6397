import type { Data } from '../../records/fields.ts';
import type { RecordName } from '../../records/record.ts';
import type { Index, Stored } from '../model/index.ts';
import { nameOfRecord } from '../queries/records.ts';
export interface Entity extends RecordName {
  number: number;
  name: string;
  type: string;
  notes: string;
  metadata: Data;
  confidence: number;
  mention_count: number;
  first_seen: string;
  last_seen: string | null;
  last_mentioned: string | null;
}

/** A relation as seen from one of its ends. */
export interface Relation {
  type: string;
  direction: 'out' | 'in' | 'both';
  strength: number;
  last_confirmed: string | null;
  metadata: Data;
  entity: Pick<Entity, 'id' | 'number' | 'name' | 'type'>;
}

/** All entities, those of a type, or the one with a ref. */
export async function entitiesOf(
  index: Index,
  { type, ref }: { type?: string; ref?: string },
): Promise<Entity[]> {
  const rows = (await index.with('entities', 'entity history')).all<
    Omit<Entity, 'metadata'> & { metadata: string }
  >(
    `SELECT key AS id, id AS number, 'entity:' || key AS ref, name, type, notes, metadata,
       confidence, mention_count, first_seen, last_seen, last_mentioned
     FROM kg_entities WHERE type = coalesce(?, type) AND ref = coalesce(?, ref) ORDER BY type, name COLLATE NOCASE`,
    type ?? null,
    ref ?? null,
  );
  return rows.map((row) => ({
    ...nameOfRecord(index, row.ref),
    ...row,
    metadata: JSON.parse(row.metadata) as Data,
  }));
}

/** The number is that of an entity from `entitiesOf`. */
export function relationsOf({ db }: Stored, number: number): Relation[] {
  const rows = db.all<Omit<Relation, 'metadata' | 'entity'> & { metadata: string; entity: string }>(
    `SELECT r.type, iif(bidirectional, 'both', iif(source_id = own, 'out', 'in')) AS direction,
       strength, last_confirmed, r.metadata,
       json_object('id', e.key, 'number', e.id, 'name', e.name, 'type', e.type) AS entity
     FROM (SELECT ? AS own) CROSS JOIN kg_relations r ON source_id = own OR target_id = own
     JOIN kg_entities e ON e.id = iif(source_id = own, target_id, source_id) ORDER BY strength DESC, r.type, e.key`,
    number,
  );
  return rows.map((row) => ({
    ...row,
    metadata: JSON.parse(row.metadata) as Data,
    entity: JSON.parse(row.entity) as Relation['entity'],
  }));
}

/** The numbers of the entities whose names or notes have a phrase, in any of its forms. */
export async function entitiesSpelling(index: Index, phrase: string): Promise<number[]> {
  if (!/^[\p{L}\s]+$/u.test(phrase)) return [];
  return (await index.with('entities')).column(
    'SELECT rowid FROM kg_entities_fts(?)',
    `"${phrase}"`,
  );
}

export async function countEntities(index: Index) {
  const db = await index.with('entities');
  const byType = (table: string) =>
    Object.fromEntries(
      db.map<string, number>(`SELECT type, count(*) FROM ${table} GROUP BY 1 ORDER BY 2 DESC, 1`),
    );
  return {
    entities: db.value<number>('SELECT count(*) FROM kg_entities') ?? 0,
    relations: db.value<number>('SELECT count(*) FROM kg_relations') ?? 0,
    entities_by_type: byType('kg_entities'),
    relations_by_type: byType('kg_relations'),
    most_connected: db.all<Relation['entity'] & { rel_count: number }>(
      `SELECT e.key AS id, e.id AS number, e.name, e.type, rel_count
         FROM kg_entity_summary s JOIN kg_entities e USING (id)
         WHERE rel_count > 0 ORDER BY rel_count DESC, e.name LIMIT 5`,
    ),
  };
}

/** The changes of one entity or of all, newest first. */
export async function entityChanges(
  index: Index,
  number: number | null,
): Promise<{ ts: string; action: string; detail: string }[]> {
  return (await index.with('entity history')).all(
    'SELECT ts, action, detail FROM kg_changelog WHERE ? IS NULL OR entity_id = ? ORDER BY id DESC',
    number,
    number,
  );
}
