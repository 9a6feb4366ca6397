import { join } from 'node:path';
import { recordHistory } from '../../knowledge/records/record-history.ts';
import { compareText } from '../../platform/collections.ts';
import { lstatIfPresent } from '../../platform/files.ts';
import { ENTITY } from '../../records/entity.ts';
import { canonical, isData, listAt, meaningOf, sameValue } from '../../records/fields.ts';
import { type LoadedRecord, titleOf } from '../../records/record.ts';
import { RECON_FOLDER } from '../../records/record-paths.ts';
import { toSeconds } from '../../records/scalars.ts';
import type { TreeView } from '../../snapshot/tree/tree-view.ts';
import type { Db, SqlValue } from '../../sqlite/sqlite.ts';

/** Derives `last_seen`, and `kg_changelog` from the time `oldest` on, from git history and uncommitted changes. */
export async function updateEntityHistory(db: Db, view: TreeView, oldest: string): Promise<void> {
  const { repository } = view.facts;
  const rows: SqlValue[][] = [];
  db.exec('DELETE FROM kg_changelog; UPDATE kg_entities SET last_seen = NULL');
  for await (const { commit, versions } of recordHistory(view, (ref) => ref.startsWith('entity:'), {
    folder: `${RECON_FOLDER}/${ENTITY.folder}`,
  })) {
    for (const [before, after] of versions) {
      const time =
        commit?.date ??
        toSeconds((after && lstatIfPresent(join(repository.top, after.path))?.mtime) || new Date());
      const actions = actionsOf(db, before, after);
      if (after && actions.length > 0) {
        db.run(
          `UPDATE kg_entities SET last_seen = max(coalesce(last_seen, ''), ?) WHERE key = ?`,
          time,
          after.id,
        );
      }
      if (time >= oldest) {
        rows.push(...actions.toReversed().map((action) => [null, time, ...action]));
      }
    }
  }
  db.exec(`UPDATE kg_entities SET last_seen = first_seen WHERE last_seen IS NULL`);
  db.insertAll(
    'kg_changelog',
    rows.reverse().sort((a, b) => compareText(String(a[1]), String(b[1]))),
  );
}

/** Action, entity, relation and detail. */
function actionsOf(
  db: Db,
  before: LoadedRecord | undefined,
  after: LoadedRecord | undefined,
): SqlValue[][] {
  const record = after ?? before;
  if (!record) return [];
  const entityAt = (key: string) =>
    db.get<{ id: number; name: string }>('SELECT id, name FROM kg_entities WHERE key = ?', key);
  const id = entityAt(record.id)?.id ?? null;
  const name = `${titleOf(record)} (${record.data.type})`;
  if (!after) return [['entity_deleted', id, null, name]];

  const old = meaningOf(ENTITY.fields, before?.data ?? {});
  const now = meaningOf(ENTITY.fields, after.data);
  const oldRelations = listAt(old, 'relations').filter(isData);
  const relations = listAt(now, 'relations').filter(isData);
  const known = new Set(oldRelations.map(canonical));
  const lostOne = oldRelations.some(
    (was) => !relations.some(({ type, to }) => type === was.type && to === was.to),
  );
  const changed = Object.keys({ ...old, ...now }).filter((key) =>
    key === 'relations' ? lostOne : !sameValue(old[key], now[key]),
  );
  const updates =
    changed.length > 0 ? [['entity_updated', id, null, `${name}: ${changed.join(', ')}`]] : [];
  const own = before ? updates : [['entity_created', id, null, name]];
  const upserts = relations
    .filter((relation) => !known.has(canonical(relation)))
    .map(({ type, to }) => {
      const target = entityAt(String(to).replace(/^entity:/, ''));
      const relation = db.value<number>(
        'SELECT id FROM kg_relations WHERE source_id = ? AND target_id = ? AND type = ?',
        id,
        target?.id ?? null,
        String(type),
      );
      return [
        'relation_upsert',
        id,
        relation ?? null,
        `${titleOf(record)} ${type} ${target?.name ?? to}`,
      ];
    });
  return [...own, ...upserts];
}
