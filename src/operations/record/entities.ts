import { badInput, named, ReconError } from '../../platform/errors.ts';
import { ENTITY, ENTITY_TYPES, entityId, foldName, RELATION_FIELDS } from '../../records/entity.ts';
import { type Data, isData, listAt, type Value, withItem } from '../../records/fields.ts';
import { readLoose, toSeconds } from '../../records/scalars.ts';
import { nameOfRecord, pathOfRecord, titlesOf } from '../../store/queries/records.ts';
import { dataOf, type Summary, summaryOf } from '../../store/queries/summary.ts';
import { brokenFileOf } from '../../store/queries/surroundings.ts';
import { doesNotLoad, type Edits } from '../../workspace/edits.ts';
import { readWritten } from '../../workspace/read-variant.ts';
import type { Snapshot } from '../../workspace/snapshot/snapshot.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { applyEdits, planEdits, type Written } from '../../workspace/write.ts';
import { argument, DRY_RUN, decimal, flag, prose, text, texts } from '../contract/inputs.ts';
import { operation } from '../contract/operation.ts';
import { fieldInput } from '../typed/field-input.ts';
import { ownRecord } from '../typed/records.ts';
import { TypedRefs } from '../typed/typed-refs.ts';

export interface EntityChange extends Written {
  action: 'created' | 'updated' | 'unchanged' | 'related' | 'unrelated' | 'merged' | 'removed';
  entity: Summary;
  /** The other end of a relation, or the entity that was merged away. */
  other?: Summary;
  /** The files of other records that changed with it. */
  also_changed: string[];
}

type Planned = Pick<EntityChange, 'action' | 'other'> & {
  ref: string;
  gone?: Summary;
};

export async function changeEntities(
  workspace: Workspace,
  reason: string,
  work: (edits: Edits, snapshot: Snapshot, find: (typed: string) => Summary) => Planned,
): Promise<EntityChange> {
  const plan = await planEdits(workspace, (edits, snapshot) =>
    work(edits, snapshot, (typed) =>
      ownRecord(snapshot, new TypedRefs(snapshot, workspace.repository), ENTITY, typed),
    ),
  );
  const written = await applyEdits(workspace, plan, reason);
  const { action, ref, gone, other } = plan.value;
  const entity =
    gone ?? (await readWritten(workspace, plan, (snapshot) => summaryOf(snapshot, ref)));
  const paths = plan.files.map(({ path }) => path);
  return {
    action: paths.length > 0 ? action : 'unchanged',
    entity,
    other,
    also_changed: paths.filter((path) => path !== entity.path && path !== other?.path),
    ...written,
  };
}

/** `key=value` pairs. Numbers and booleans keep their type, and an empty value removes the key. */
function parseMeta(pairs: string[]): [string, Value | undefined][] {
  return pairs.map((pair) => {
    const [, key, value] = /^([^=]+)=(.*)$/s.exec(pair) ?? [];
    if (key === undefined || value === undefined) {
      throw badInput(`${named('meta')} takes key=value, not "${pair}".`);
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

export const AN_ENTITY = argument(text('name', 'An entity, by its name, id or number'));
const META = texts('key=value', 'Metadata; an empty value removes the key');
const RELATION = {
  from: AN_ENTITY,
  type: argument(text('type', 'The type of relation, such as owns')),
  to: AN_ENTITY,
};

export const addEntity = operation({
  summary: 'Create or update a person, team, project or other entity',
  inputs: {
    name: argument(text('name', "The entity's name")),
    type: text('type', ENTITY_TYPES.join(', ')),
    notes: prose('Free text'),
    confidence: decimal('From 0 to 1 (default 1)'),
    meta: META,
    dryRun: DRY_RUN,
  },
  examples: ['recon entity add Payments --type org --notes "Owns billing" --meta channel=payments'],
  /** Creates the entity, or updates the one of that name and type. */
  run(workspace, input) {
    const name = String(fieldInput('name', ENTITY.fields.name, input.name));
    const type = fieldInput('type', ENTITY.fields.type, input.type);
    return changeEntities(workspace, 'recording an entity', (edits, snapshot) => {
      const namesakes = titlesOf(snapshot, [ENTITY]).filter(
        ({ ref, title }) =>
          foldName(title) === foldName(name) && (!type || dataOf(snapshot, ref).type === type),
      );
      if (type === undefined && namesakes.length !== 1) {
        throw badInput(`Give ${named('type')}: one of ${ENTITY_TYPES.join(', ')}.`);
      }
      const [existing] = namesakes;
      let id = entityId(String(type), name);
      const broken = brokenFileOf(snapshot, `entity:${id}`);
      if (broken && !existing) throw doesNotLoad(broken);
      // An entity that was renamed by hand keeps the id of its old name.
      while (pathOfRecord(snapshot, `entity:${id}`)) id += '-2';
      const data: Data = existing
        ? edits.open(nameOfRecord(snapshot, existing.ref).path)
        : { name, type, created: toSeconds(new Date()) };
      if (!existing) edits.create(ENTITY, id, data);
      for (const key of ['notes', 'confidence'] as const) {
        if (input[key] !== undefined)
          data[key] = fieldInput(key, ENTITY.fields[key], String(input[key]));
      }
      setMeta(data, input.meta);
      return { action: existing ? 'updated' : 'created', ref: existing?.ref ?? `entity:${id}` };
    });
  },
});

export const relate = operation({
  summary: 'Relate two entities',
  inputs: {
    ...RELATION,
    strength: decimal('From 0 to 1 (default 1)'),
    bidirectional: flag('It holds both ways'),
    meta: META,
    dryRun: DRY_RUN,
  },
  examples: ['recon entity relate Payments owns Checkout --strength 0.8'],
  /** Adds the relation, or confirms and updates it. */
  run(workspace, input) {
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
        fieldInput('strength', RELATION_FIELDS.strength, input.strength?.toString()) ??
        relation.strength;
      relation.bidirectional = input.bidirectional || relation.bidirectional;
      relation.last_confirmed = toSeconds(new Date());
      setMeta(relation, input.meta);
      return { action: 'related', ref: from.ref, other: to };
    });
  },
});

export const unrelate = operation({
  summary: 'Remove a relation',
  inputs: { ...RELATION, dryRun: DRY_RUN },
  examples: ['recon entity unrelate Payments owns Checkout'],
  /** A two-way relation can be named from either end. */
  run: (workspace, input) =>
    changeEntities(workspace, 'removing a relation', (edits, _, find) => {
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
    }),
});
