import { ReconError } from '../../../platform/errors.ts';
import { ENTITY, foldName } from '../../../records/entity.ts';
import type { Entity } from '../../../store/memory/entities.ts';
import {
  countEntities,
  entitiesOf,
  entitiesSpelling,
  entityChanges,
  relationsOf,
} from '../../../store/memory/entities.ts';
import { edgesAround } from '../../../store/queries/edges.ts';
import type { Snapshot } from '../../../workspace/snapshot/snapshot.ts';
import type { Workspace } from '../../../workspace/workspace.ts';
import { argument, count, limit, optionalArgument, text, texts } from '../../contract/inputs.ts';
import { operation } from '../../contract/operation.ts';
import { fieldInput } from '../../typed/field-input.ts';
import { TypedRefs } from '../../typed/typed-refs.ts';

export async function entityNamed(
  workspace: Workspace,
  snapshot: Snapshot,
  typed: string,
): Promise<Entity> {
  const ref = new TypedRefs(snapshot, workspace.repository).record(typed, [ENTITY.name]);
  const [entity] = await entitiesOf(snapshot, { ref });
  if (!entity) {
    throw new ReconError(
      'not_found',
      `${ref} is no entity, or is a duplicate of one. See \`recon verify\`.`,
    );
  }
  return entity;
}

export const ENTITY_NAME = argument(text('name', 'An entity, by its name, id or number'));
export const ENTRIES_TO_SHOW = limit('Entries to show as text', 50);

export const showEntity = operation({
  summary: 'Show an entity with its relations',
  inputs: { name: ENTITY_NAME },
  examples: ['recon entity show Payments'],
  run: (workspace, { name }) =>
    workspace.read(async (snapshot) => {
      const entity = await entityNamed(workspace, snapshot, name);
      return {
        ...entity,
        relations: relationsOf(snapshot, entity.number),
        ...(await edgesAround(snapshot, entity.ref)),
      };
    }),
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
  run(workspace, filter) {
    const type = fieldInput('type', ENTITY.fields.type, filter.type);
    const words = foldName(filter.text ?? '').split(' ');
    const meta = filter.meta.map((pair) => pair.split(/=(.*)/s, 2));
    const cutoff =
      filter.stale === undefined ? undefined : Date.now() - filter.stale * 24 * 3600 * 1000;
    return workspace.read(async (snapshot) => {
      const stemmed = new Set(await entitiesSpelling(snapshot, filter.text ?? ''));
      const entities = (await entitiesOf(snapshot, { type: type?.toString() })).filter((entity) => {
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
      return { entities };
    });
  },
});

export const entityStats = operation({
  summary: 'Count entities and relations',
  inputs: {},
  examples: ['recon entity stats'],
  run: (workspace) => workspace.read(countEntities),
});

export const entityLog = operation({
  summary: 'Show how entities changed in the last 90 days',
  inputs: { name: optionalArgument(text('name', 'Only this entity')), limit: ENTRIES_TO_SHOW },
  examples: ['recon entity log Payments'],
  run: (workspace, { name }) =>
    workspace.read(async (snapshot) => {
      const number =
        name === undefined ? null : (await entityNamed(workspace, snapshot, name)).number;
      return { entries: await entityChanges(snapshot, number) };
    }),
});
