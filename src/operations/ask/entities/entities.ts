import { ReconError } from '../../../platform/errors.ts';
import { ENTITY, foldName } from '../../../records/entity.ts';
import type { Data } from '../../../records/fields.ts';
import type { RecordName } from '../../../records/record.ts';
import type { Db } from '../../../sqlite/sqlite.ts';
import { type EdgeView, edgesAround } from '../../../store/queries/edges.ts';
import { nameOfRecord } from '../../../store/queries/results.ts';
import type { Workspace } from '../../../workspace/workspace.ts';
import { argument, count, limit, optionalArgument, text, texts } from '../../contract/inputs.ts';
import { operation } from '../../contract/operation.ts';
import { fieldInput } from '../../typed/field-input.ts';
import { TypedRefs } from '../../typed/typed-refs.ts';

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

/** A read in which the entities have their history: `last_seen` and the changelog. */
export function readEntities<T>(
  workspace: Workspace,
  query: (db: Db) => T | Promise<T>,
): Promise<T> {
  return workspace.read(async (db) => {
    return query(db);
  });
}

function entitiesWhere(db: Db, condition: string, ...params: (string | number | null)[]): Entity[] {
  const rows = db.all<Omit<Entity, 'metadata'> & { metadata: string }>(
    `SELECT key AS id, id AS number, 'entity:' || key AS ref, name, type, notes, metadata,
       confidence, mention_count, first_seen, last_seen, last_mentioned
     FROM kg_entities WHERE ${condition} ORDER BY type, name COLLATE NOCASE`,
    ...params,
  );
  return rows.map((row) => ({
    ...nameOfRecord(db, row.ref),
    ...row,
    metadata: JSON.parse(row.metadata) as Data,
  }));
}

export function entityNamed(workspace: Workspace, db: Db, typed: string): Entity {
  const ref = new TypedRefs(db, workspace.repository).record(typed, [ENTITY.name]);
  const [entity] = entitiesWhere(db, `'entity:' || key = ?`, ref);
  if (!entity) {
    throw new ReconError(
      'not_found',
      `${ref} is no entity, or is a duplicate of one. See \`recon verify\`.`,
    );
  }
  return entity;
}

export function relationsOf(db: Db, number: number): Relation[] {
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

function entityWithRelations(
  workspace: Workspace,
  typed: string,
): Promise<Entity & { relations: Relation[]; outgoing: EdgeView[]; incoming: EdgeView[] }> {
  return readEntities(workspace, async (db) => {
    const entity = entityNamed(workspace, db, typed);
    return { ...entity, relations: relationsOf(db, entity.number), ...edgesAround(db, entity.ref) };
  });
}

/** `staleDays` keeps those neither changed nor mentioned for that long. */
function entitiesMatching(
  workspace: Workspace,
  filter: { type?: string; text?: string; meta: string[]; staleDays?: number },
): Promise<Entity[]> {
  const type = fieldInput('type', ENTITY.fields.type, filter.type);
  const words = foldName(filter.text ?? '').split(' ');
  const meta = filter.meta.map((pair) => pair.split(/=(.*)/s, 2));
  const cutoff =
    filter.staleDays === undefined ? undefined : Date.now() - filter.staleDays * 24 * 3600 * 1000;
  return readEntities(workspace, (db) => {
    const phrase = `"${(filter.text ?? '').replace(/["\0]/g, ' ')}"`;
    const stemmed = new Set(
      /^[\p{L}\s]+$/u.test(filter.text ?? '')
        ? db.column<number>('SELECT rowid FROM kg_entities_fts(?)', phrase)
        : [],
    );
    return entitiesWhere(
      db,
      'type = coalesce(?, type)',
      type === undefined ? null : String(type),
    ).filter((entity) => {
      const text = foldName(`${entity.name} ${entity.notes}`);
      const hasMeta = ([key = '', value]: string[]) =>
        Object.hasOwn(entity.metadata, key) &&
        (value === undefined || String(entity.metadata[key]) === value);
      const isRecent = [entity.last_seen, entity.last_mentioned].some(
        (time) => cutoff !== undefined && Date.parse(time ?? '') > cutoff,
      );
      return (
        (stemmed.has(entity.number) || words.every((word) => text.includes(word))) &&
        meta.every(hasMeta) &&
        !isRecent
      );
    });
  });
}

function countEntities(workspace: Workspace) {
  return workspace.read(async (db) => {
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
  });
}

function changelogOf(
  workspace: Workspace,
  typed: string | undefined,
): Promise<{ ts: string; action: string; detail: string }[]> {
  return readEntities(workspace, (db) => {
    const number = typed === undefined ? null : entityNamed(workspace, db, typed).number;
    return db.all(
      'SELECT ts, action, detail FROM kg_changelog WHERE ? IS NULL OR entity_id = ? ORDER BY id DESC',
      number,
      number,
    );
  });
}

export const ENTITY_NAME = argument(text('name', 'An entity, by its name, id or number'));
export const ENTRIES_TO_SHOW = limit('Entries to show as text', 50);

export const showEntity = operation({
  summary: 'Show an entity with its relations',
  inputs: { name: ENTITY_NAME },
  examples: ['recon entity show Payments'],
  run: (workspace, { name }) => entityWithRelations(workspace, name),
});

export const listEntities = operation({
  summary: 'List entities',
  inputs: {
    text: optionalArgument(text('text', 'Words of their names or notes')),
    type: text('type', 'Only this type'),
    meta: texts('key=value', 'Only those with this metadata'),
    stale: { ...count('Only those neither changed nor mentioned for this long', 0), value: 'days' },
    limit: ENTRIES_TO_SHOW,
  },
  examples: ['recon entity list --type person', 'recon entity list billing --stale 90'],
  run: async (workspace, input) => ({
    entities: await entitiesMatching(workspace, { ...input, staleDays: input.stale }),
  }),
});

export const entityStats = operation({
  summary: 'Count entities and relations',
  inputs: {},
  examples: ['recon entity stats'],
  run: countEntities,
});

export const entityLog = operation({
  summary: 'Show how entities changed in the last 90 days',
  inputs: { name: optionalArgument(text('name', 'Only this entity')), limit: ENTRIES_TO_SHOW },
  examples: ['recon entity log Payments'],
  run: async (workspace, { name }) => ({ entries: await changelogOf(workspace, name) }),
});
