import type { Db } from '../../db/sqlite.ts';
import { badInput, ReconError } from '../../platform/errors.ts';
import { ENTITY, ENTITY_TYPES, entityId, foldName, RELATION_FIELDS } from '../../records/entity.ts';
import { type Data, isData, listAt, type Value, withItem } from '../../records/fields.ts';
import { readLoose, toSeconds } from '../../records/scalars.ts';
import { doesNotLoad, type Edits } from '../../workspace/edits.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { changeRecords } from '../../workspace/write.ts';
import { fieldInput } from '../lookup/field-input.ts';
import { ownRecord, type Summary, summaryOf } from '../lookup/summary.ts';
import { TypedRefs } from '../lookup/typed-refs.ts';

export interface EntityChange {
  action: 'created' | 'updated' | 'unchanged' | 'related' | 'unrelated' | 'merged' | 'removed';
  entity: Summary;
  /** The other end of a relation, or the entity that was merged away. */
  other?: Summary;
  /** The files of other records that changed with it. */
  also_changed: string[];
  checkpoint: number | null;
  warnings: string[];
}

type Plan = Pick<EntityChange, 'action' | 'other'> & {
  ref: string;
  gone?: Summary;
  warnings?: string[];
};

export function changeEntities(
  workspace: Workspace,
  reason: string,
  plan: (edits: Edits, db: Db, find: (typed: string) => Summary) => Plan,
): Promise<EntityChange> {
  return changeRecords(
    workspace,
    { reason },
    (edits, db) =>
      plan(edits, db, (typed) =>
        ownRecord(db, new TypedRefs(db, workspace.repository), ENTITY, typed),
      ),
    ({ plan: { action, ref, gone, other, warnings = [] }, files, undo, ...written }, db) => {
      const entity = gone ?? summaryOf(db, ref);
      const also_changed = files
        .map(({ path }) => path)
        .filter((path) => path !== entity.path && path !== other?.path);
      return {
        action: files.length > 0 ? action : 'unchanged',
        entity,
        other,
        also_changed,
        checkpoint: undo ?? null,
        warnings: [...warnings, ...written.warnings],
      };
    },
  );
}

/** `key=value` pairs. Numbers and booleans keep their type, and an empty value removes the key. */
function parseMeta(pairs: string[]): [string, Value | undefined][] {
  return pairs.map((pair) => {
    const [, key, value] = /^([^=]+)=(.*)$/s.exec(pair) ?? [];
    if (key === undefined || value === undefined) {
      throw badInput(`--meta takes key=value, not "${pair}".`);
    }
    if (value === '') return [key.trim(), undefined];
    const typed = readLoose(value);
    return [key.trim(), String(typed) === value && typed !== null ? typed : value];
  });
}

function setMeta(data: Data, pairs: string[]): void {
  const entries = new Map([
    ...Object.entries(isData(data.metadata) ? data.metadata : {}),
    ...parseMeta(pairs),
  ]);
  const kept = [...entries].filter(([, value]) => value !== undefined);
  data.metadata = kept.length > 0 ? Object.fromEntries(kept) : undefined;
}

export interface EntityInput {
  name: string;
  type: string | undefined;
  notes?: string;
  confidence?: string;
  meta: string[];
}

/** Creates the entity, or updates the one of that name and type. */
export function addEntity(workspace: Workspace, input: EntityInput): Promise<EntityChange> {
  const name = String(fieldInput('name', ENTITY.fields.name, input.name));
  const type = fieldInput('type', ENTITY.fields.type, input.type);
  return changeEntities(workspace, 'recording an entity', (edits, db) => {
    const namesakes = db
      .all<{ ref: string; path: string; title: string; type: string }>(
        `SELECT ref, path, title, data ->> 'type' AS type FROM records WHERE kind = 'entity'
         ORDER BY key`,
      )
      .filter((row) => foldName(row.title) === foldName(name) && row.type === (type ?? row.type));
    if (type === undefined && namesakes.length !== 1) {
      throw badInput(`Give --type: one of ${ENTITY_TYPES.join(', ')}.`);
    }
    const [existing] = namesakes;
    let id = entityId(String(type), name);
    const broken = db.get<{ path: string; line: number; message: string }>(
      'SELECT path, line, message FROM record_errors WHERE ref = ?',
      `entity:${id}`,
    );
    if (broken && !existing) throw doesNotLoad(broken);
    // An entity that was renamed by hand keeps the id of its old name.
    while (db.value('SELECT 1 FROM records WHERE ref = ?', `entity:${id}`)) id += '-2';
    const data: Data = existing
      ? edits.open(existing.path)
      : { name, type, created: toSeconds(new Date()) };
    if (!existing) edits.create(ENTITY, id, data);
    for (const key of ['notes', 'confidence'] as const) {
      if (input[key] !== undefined) data[key] = fieldInput(key, ENTITY.fields[key], input[key]);
    }
    setMeta(data, input.meta);
    return { action: existing ? 'updated' : 'created', ref: existing?.ref ?? `entity:${id}` };
  });
}

export interface RelationInput {
  from: string;
  type: string;
  to: string;
  strength?: string;
  bidirectional?: boolean;
  meta?: string[];
}

/** Adds the relation, or confirms and updates it. */
export function relate(workspace: Workspace, input: RelationInput): Promise<EntityChange> {
  const type = fieldInput('type', RELATION_FIELDS.type, input.type);
  return changeEntities(workspace, 'relating entities', (edits, _, find) => {
    const [from, to] = [find(input.from), find(input.to)];
    if (from.ref === to.ref) throw badInput('An entity cannot be related to itself.');
    const data = edits.open(from.path);
    const relations = listAt(data, 'relations');
    const existing = relations
      .filter(isData)
      .find((relation) => relation.type === type && relation.to === to.ref);
    const relation: Data = existing ?? { type, to: to.ref };
    if (!existing) data.relations = withItem(ENTITY.fields.relations, relations, relation);
    relation.strength =
      fieldInput('strength', RELATION_FIELDS.strength, input.strength) ?? relation.strength;
    relation.bidirectional = input.bidirectional || relation.bidirectional;
    relation.last_confirmed = toSeconds(new Date());
    setMeta(relation, input.meta ?? []);
    return { action: 'related', ref: from.ref, other: to };
  });
}

/** A two-way relation can be named from either end. */
export function unrelate(workspace: Workspace, input: RelationInput): Promise<EntityChange> {
  return changeEntities(workspace, 'removing a relation', (edits, _, find) => {
    const [from, to] = [find(input.from), find(input.to)];
    const removeFrom = (owner: Summary, target: Summary, onlyTwoWay: boolean) => {
      const data = edits.open(owner.path);
      const all = listAt(data, 'relations').filter(isData);
      data.relations = all.filter(
        (one) =>
          one.type !== input.type || one.to !== target.ref || (onlyTwoWay && !one.bidirectional),
      );
      return all.length - data.relations.length;
    };
    if (removeFrom(from, to, false) + removeFrom(to, from, true) === 0) {
      throw new ReconError(
        'not_found',
        `${from.title} has no ${input.type} relation to ${to.title}. See \`recon entity show ${from.id}\`.`,
      );
    }
    return { action: 'unrelated', ref: from.ref, other: to };
  });
}
