import type { Db } from '../../db/sqlite.ts';
import { uniqueBy } from '../../platform/collections.ts';
import { badInput } from '../../platform/errors.ts';
import { ENTITY } from '../../records/entity.ts';
import { isData, listAt, sameValue, textAt, withItem } from '../../records/fields.ts';
import { kindNamed } from '../../records/kinds.ts';
import type { Edits } from '../../workspace/edits.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { operation } from '../contract/operation.ts';
import { AN_ENTITY, changeEntities, type EntityChange } from './entities.ts';

/** Points every edge and relation that leads to `from` at `to`, or removes them. */
function redirect(edits: Edits, db: Db, from: string, to: string | undefined): void {
  const holders = db.all<{ ref: string; kind: string; path: string }>(
    `SELECT DISTINCT r.ref, kind, path FROM mentions m JOIN records r ON r.ref = m.owner
     WHERE m.ref = ? AND owner <> m.ref`,
    from,
  );
  for (const { ref, kind, path } of holders) {
    const data = edits.open(path);
    for (const key of ['edges', 'relations']) {
      const field = kindNamed(kind).fields[key];
      if (field?.type !== 'list') continue;
      const items = listAt(data, key)
        .filter(isData)
        .filter((item) => item.to !== from || (to && to !== ref))
        .map((item) => (item.to === from ? { ...item, to } : item));
      data[key] = uniqueBy(items, field.identity);
    }
  }
}

function remove(workspace: Workspace, typed: string): Promise<EntityChange> {
  return changeEntities(workspace, 'removing an entity', (edits, db, find) => {
    const gone = find(typed);
    redirect(edits, db, gone.ref, undefined);
    edits.remove(gone.path);
    return { action: 'removed', ref: gone.ref, gone };
  });
}

/** The entity that stays keeps its own values. What the other said differently goes into its notes. */
function merge(workspace: Workspace, typedFrom: string, typedInto: string): Promise<EntityChange> {
  return changeEntities(workspace, 'merging entities', (edits, db, find) => {
    const [from, into] = [find(typedFrom), find(typedInto)];
    if (from.ref === into.ref) throw badInput('Name two different entities.');
    const [{ edges, relations, metadata, notes, created, ...rest }, data] = [
      edits.open(from.path),
      edits.open(into.path),
    ];
    redirect(edits, db, from.ref, into.ref);
    edits.remove(from.path);

    for (const [key, items] of Object.entries({ edges, relations })) {
      const field = ENTITY.fields[key];
      if (field?.type !== 'list') continue;
      for (const item of listAt({ items }, 'items')) {
        const own = listAt(data, key);
        const isIdle =
          [into.ref, from.ref].includes(textAt(item, 'to') ?? '') ||
          own.some((other) => field.identity(other) === field.identity(item));
        if (!isIdle) data[key] = withItem(field, own, item);
      }
    }
    const [theirs, ours] = [
      isData(metadata) ? metadata : {},
      isData(data.metadata) ? data.metadata : {},
    ];
    const clashes = Object.keys(theirs).filter(
      (key) => Object.hasOwn(ours, key) && !sameValue(ours[key], theirs[key]),
    );
    if (metadata) data.metadata = { ...theirs, ...ours };
    const carried = [
      `Also known as ${from.title}.`,
      notes !== data.notes && notes,
      ...clashes.map((key) => `${key}: ${JSON.stringify(theirs[key])}`),
    ];
    data.notes = [data.notes, carried.filter(Boolean).join('\n')].filter(Boolean).join('\n\n');
    data.created = [created, data.created].filter((time) => typeof time === 'string').sort()[0];
    for (const [key, value] of Object.entries(rest)) if (!ENTITY.fields[key]) data[key] ??= value;
    return { action: 'merged', ref: into.ref, other: from };
  });
}

export const mergeEntities = operation({
  summary: 'Fold one entity into another',
  about: 'The first is deleted, and all that pointed at it points at the second.',
  inputs: { from: AN_ENTITY, into: AN_ENTITY },
  examples: ['recon entity merge Billing Payments'],
  run: (workspace, { from, into }) => merge(workspace, from, into),
});

export const removeEntity = operation({
  summary: 'Delete an entity with its relations',
  inputs: { name: AN_ENTITY },
  examples: ['recon entity remove Checkout'],
  run: (workspace, { name }) => remove(workspace, name),
});
