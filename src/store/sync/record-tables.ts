import type { Records } from '../../knowledge/records/load-records.ts';
import { mentionsOf } from '../../knowledge/records/mentions.ts';
import { compareText } from '../../platform/collections.ts';
import { searchText } from '../../platform/words.ts';
import { edgesOf, outranks, TWO_WAY } from '../../records/edges.ts';
import { evidenceOf } from '../../records/evidence.ts';
import { canonical, textAt } from '../../records/fields.ts';
import { findKind, kindNamed } from '../../records/kinds.ts';
import {
  type LoadedRecord,
  labelOfRecord,
  refOfRecord,
  standingOf,
  statusOf,
  titleOf,
} from '../../records/record.ts';
import { isCodeType, splitRef } from '../../records/refs.ts';
import type { Numbering } from '../../sqlite/numbers.ts';
import type { Db } from '../../sqlite/sqlite.ts';

/**
 * Replaces the rows of the records in `changed` with what `records` says of them now.
 * Returns the refs that were or are mentioned by them.
 */
export function updateRecords(
  db: Db,
  numbers: Numbering,
  changed: ReadonlySet<string>,
  records: Records,
): Set<string> {
  const mentioned = new Set<string>();
  for (const ref of changed) {
    for (const target of remove(db, ref)) mentioned.add(target);
  }
  for (const { path, ref, line, message } of records.broken) {
    db.run('INSERT INTO record_errors VALUES (?, ?, ?, ?)', path, ref, line, message);
  }
  const order = (record: LoadedRecord) =>
    `${Date.parse(textAt(record.data, 'created') ?? '') + 1e14 || 0}`;
  const oldestFirst = records.loaded.map((record) => ({ record, at: order(record) }));
  oldestFirst.sort((a, b) => compareText(a.at, b.at) || compareText(a.record.id, b.record.id));
  for (const { record } of oldestFirst) {
    for (const target of insert(db, numbers, record)) mentioned.add(target);
  }

  // A record's edges and standing depend on the records at the other end too.
  const affected = new Set([...oldestFirst.map(({ record }) => refOfRecord(record)), ...mentioned]);
  for (const ref of changed) {
    for (const owner of db.column<string>('SELECT owner FROM mentions WHERE ref = ?', ref)) {
      affected.add(owner);
    }
  }
  for (const ref of affected) if (findKind(splitRef(ref).type)) relate(db, numbers, ref);
  return mentioned;
}

function remove(db: Db, ref: string): string[] {
  db.run('DELETE FROM record_errors WHERE ref = ?', ref);
  const old = db.get<{ id: number; kind: string; number: number }>(
    'SELECT id, kind, number FROM records WHERE ref = ?',
    ref,
  );
  if (!old) return [];
  const mentioned = db.column<string>('SELECT ref FROM mentions WHERE owner = ?', ref);
  db.run('DELETE FROM records WHERE id = ?', old.id);
  if (!kindNamed(old.kind).quiet) db.run('DELETE FROM records_fts WHERE rowid = ?', old.id);
  db.run('DELETE FROM mentions WHERE owner = ?', ref);
  db.run('DELETE FROM document_names WHERE owner = ?', ref);
  db.run('DELETE FROM evidence_lines WHERE owner = ?', ref);
  db.run('DELETE FROM edges WHERE from_type = ? AND from_id = ?', old.kind, old.number);
  return mentioned;
}

function insert(db: Db, numbers: Numbering, record: LoadedRecord): string[] {
  const { kind, id, path, data, lines, document } = record;
  const ref = refOfRecord(record);
  const title = titleOf(record);
  const rowId = db.run(
    `INSERT INTO records (kind, key, ref, number, path, title, status, confidence, created_at, data, document, label, part, origin, lines, warnings)
     VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
    kind.name,
    id,
    ref,
    numbers.of(kind.name, id),
    path,
    title,
    statusOf(record),
    String(data.confidence ?? kind.fields.confidence?.default ?? ''),
    textAt(data, 'created') ?? '',
    JSON.stringify(data),
    document?.path ?? null,
    labelOfRecord(record) ?? null,
    document ? JSON.stringify({ ...document, names: [] }) : null,
    record.origin ? JSON.stringify(record.origin) : null,
    JSON.stringify(lines),
    record.warnings.length > 0 ? JSON.stringify(record.warnings) : null,
  );
  db.insertAll('document_names', document?.names.map((name) => [name, ref]) ?? []);

  const edges = new Map(edgesOf(data).map((edge) => [edge.index, edge]));
  const mentions = mentionsOf(record);
  for (const { ref: target, at, role, source, line, path: file } of mentions) {
    const edge = at[0] === 'edges' ? edges.get(Number(at[1])) : undefined;
    db.run(
      'INSERT INTO mentions VALUES (?, ?, ?, ?, ?, ?, ?, ?)',
      ref,
      target,
      role,
      source,
      line,
      edge?.confidence ?? null,
      edge?.created ?? null,
      file ?? null,
    );
  }
  const evidence = kind.fields.evidence ? evidenceOf(data) : [];
  for (const { index, summary, check } of evidence) {
    const line = lines[`evidence.${index}`] ?? lines.evidence ?? 1;
    db.run(
      'INSERT INTO evidence_lines VALUES (?, ?, ?, ?, ?)',
      ref,
      index,
      summary,
      check ? canonical(check) : null,
      line,
    );
  }

  if (!kind.quiet) {
    const body = [
      ...kind.proseKeys.map((key) => textAt(data, key) ?? ''),
      ...evidence.map(({ summary }) => summary),
    ];
    const code = mentions
      .filter(({ at }) => !at.includes('known') && !at.includes('except'))
      .map((mention) => splitRef(mention.ref))
      .filter(({ type }) => isCodeType(type));
    db.run(
      'INSERT INTO records_fts (rowid, title, body, refs) VALUES (?, ?, ?, ?)',
      rowId,
      ...[
        [document?.label, title].join(' '),
        body.join('\n'),
        code.map(({ target }) => target).join('\n'),
      ].map(searchText),
    );
  }
  return mentions.map((mention) => mention.ref);
}

interface EdgeRow {
  target: string;
  relation: string;
  source: string;
  confidence: string;
  created: string;
  /** The record that has it in its file. */
  owner: string;
}

/** Derives a record's rows in `edges`, and whether it governs. */
function relate(db: Db, numbers: Numbering, ref: string): void {
  const record = db.get<{ kind: string; number: number; status: string }>(
    'SELECT kind, number, status FROM records WHERE ref = ?',
    ref,
  );
  if (!record) return;
  const columns = 'role AS relation, source, m.confidence, m.created_at AS created, owner';
  const outgoing = db.all<EdgeRow>(
    `SELECT ref AS target, ${columns} FROM mentions m WHERE owner = ? AND confidence IS NOT NULL`,
    ref,
  );
  const incoming = db.all<EdgeRow & { status: string }>(
    `SELECT owner AS target, ${columns}, r.status FROM mentions m JOIN records r ON r.ref = m.owner
     WHERE m.ref = ? AND m.confidence IS NOT NULL AND owner <> m.ref`,
    ref,
  );

  const edges = new Map<string, EdgeRow>();
  for (const edge of [
    ...outgoing,
    ...incoming.filter(({ relation }) => TWO_WAY.includes(relation)),
  ]) {
    const key = `${ref} ${edge.relation} ${edge.target}`;
    const twin = edges.get(key);
    // Both rows of an edge that both ends wrote must pick the same one.
    if (!twin || outranks(edge, twin) || (!outranks(twin, edge) && edge.owner < twin.owner)) {
      edges.set(key, edge);
    }
  }
  db.run('DELETE FROM edges WHERE from_type = ? AND from_id = ?', record.kind, record.number);
  for (const [key, { target, relation, source, confidence, created }] of edges) {
    const to = splitRef(target);
    const toRef = findKind(to.type)
      ? String(db.value('SELECT number FROM records WHERE ref = ?', target) ?? `?${to.target}`)
      : to.target;
    db.run(
      'INSERT INTO edges VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, 0)',
      numbers.of('edge', key),
      record.kind,
      record.number,
      to.type,
      toRef,
      relation,
      source,
      confidence,
      created,
      target,
    );
  }

  const { governs, live, supersededBy } = standingOf(
    { kind: kindNamed(record.kind), ref, status: record.status },
    incoming.map(({ owner: from, relation, status }) => ({ from, relation, status })),
  );
  const flags = [governs, live, supersededBy.length > 0].map(Number);
  db.run('UPDATE records SET governs = ?, live = ?, superseded = ? WHERE ref = ?', ...flags, ref);
}
