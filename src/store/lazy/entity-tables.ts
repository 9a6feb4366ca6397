import { remember, uniqueBy } from '../../platform/collections.ts';
import { spaceOut } from '../../platform/words.ts';
import { ENTITY, foldName } from '../../records/entity.ts';
import { type Data, isData, listAt, textAt } from '../../records/fields.ts';
import { kindNamed } from '../../records/kinds.ts';
import type { Db } from '../../sqlite/sqlite.ts';

/** Fills `kg_entities` and `kg_relations`, but for `last_seen`. */
export function updateEntities(db: Db): void {
  const rows = db.all<{ number: number; key: string; data: string }>(
    `SELECT number, key, data FROM records WHERE kind = 'entity' ORDER BY key`,
  );
  // `verify` reports a second file for the same entity.
  const entities = uniqueBy(
    rows.map((row) => ({ ...row, data: JSON.parse(row.data) as Data })),
    ({ data }) => ENTITY.uniqueAs?.(data),
  );
  const mentions = countMentions(
    db,
    entities.map(({ data }) => textAt(data, 'name') ?? ''),
  );
  db.exec('DELETE FROM kg_entities');
  db.insertAll(
    'kg_entities',
    entities.map(({ number, key, data }, at) => {
      const text = (field: string) => textAt(data, field) ?? '';
      const { count = 0, last = null } = mentions[at] ?? {};
      return [
        number,
        text('name'),
        text('type'),
        JSON.stringify(data.metadata ?? {}),
        text('notes'),
        Number(data.confidence ?? 1),
        count,
        text('created'),
        null,
        last,
        key,
      ];
    }),
  );
  const numbers = new Map(entities.map(({ key, number }) => [`entity:${key}`, number]));
  for (const { number, data } of entities) {
    for (const relation of listAt(data, 'relations').filter(isData)) {
      const target = numbers.get(String(relation.to));
      if (target === undefined) continue;
      db.run(
        'INSERT OR IGNORE INTO kg_relations VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)',
        number,
        target,
        String(relation.type),
        Number(relation.strength ?? 1),
        JSON.stringify(relation.metadata ?? {}),
        Number(relation.bidirectional === true),
        textAt(relation, 'last_confirmed') ?? null,
      );
    }
  }
}

/** `+` and `#` belong to a word, so that `C++` is no mention of `C`. */
function wordsOf(text: string): string[] {
  return foldName(spaceOut(text)).match(/[\p{L}\p{N}\p{M}_]+(?:[+#]+(?![\p{L}\p{N}]))?|\S/gu) ?? [];
}

/** Names by their words, so that many with one first word cost no more than one. */
interface NameTree {
  next: Map<string, NameTree>;
  ends: number[];
}

/** For each name: how many thoughts, decisions and patterns have it as whole words, and when last. */
function countMentions(db: Db, names: string[]): { count: number; last: string | null }[] {
  const tallies = names.map(() => ({ count: 0, last: null as string | null }));
  const root: NameTree = { next: new Map(), ends: [] };
  for (const [at, name] of names.entries()) {
    const descend = (node: NameTree, word: string) =>
      remember(node.next, word, () => ({ next: new Map(), ends: [] }));
    wordsOf(name).reduce(descend, root).ends.push(at);
  }
  if (names.length === 0) return [];
  const rows = db.all<{ kind: string; created_at: string; data: string }>(
    `SELECT kind, created_at, data FROM records WHERE kind IN ('thought', 'decision', 'pattern')`,
  );
  for (const row of rows) {
    const { titleKey, proseKeys } = kindNamed(row.kind);
    const data = JSON.parse(row.data) as Data;
    const words = wordsOf(
      [...new Set([titleKey, ...proseKeys])].map((key) => textAt(data, key) ?? '').join(' ¶ '),
    );
    const named = new Set<number>();
    for (const start of words.keys()) {
      let node = root.next.get(words[start] ?? '');
      for (let at = start + 1; node; node = node.next.get(words[at++] ?? '')) {
        for (const end of node.ends) named.add(end);
      }
    }
    for (const tally of [...named].flatMap((at) => tallies[at] ?? [])) {
      tally.count++;
      if (Date.parse(row.created_at) > (Date.parse(tally.last ?? '') || 0)) {
        tally.last = row.created_at;
      }
    }
  }
  return tallies;
}
