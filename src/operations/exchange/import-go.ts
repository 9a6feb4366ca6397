import { readExactJson } from '../../platform/exact-json.ts';
import { shortHash } from '../../platform/hash.ts';
import { asRecord } from '../../platform/json.ts';
import { EDGES_FIELD, hasEdge, TWO_WAY } from '../../records/edges.ts';
import { listAt, type Value, withItem } from '../../records/fields.ts';
import { DECISION, type Kind, PATTERN } from '../../records/kinds.ts';
import { refOfRecord } from '../../records/record.ts';
import { normaliseTarget } from '../../records/refs.ts';
import { slugOf } from '../../records/slug.ts';
import type { GoTables, Row } from '../../sqlite/go-database.ts';
import type { Incoming, IncomingRecord } from './incoming.ts';

/** By the name that other rows know them by, such as `decision 3`. */
type Records = Map<string, IncomingRecord>;

/** Records that were imported before are left as they are now. */
export async function importGoTables(incoming: Incoming, table: GoTables): Promise<void> {
  const examples = examplesOf(incoming, table('proposals'));
  const records: Records = new Map();
  for (const kind of [DECISION, PATTERN]) {
    for (const row of table(kind.folder)) {
      const name = `${kind.name} ${row.id}`;
      const example = kind === PATTERN ? examples.get(row.title) : undefined;
      const record = records.has(name)
        ? incoming.drop(name, `a second row, "${row.title}", has this id`)
        : recordOf(incoming, name, kind, { ...row, example });
      if (record) records.set(name, record);
    }
  }
  for (const row of table('evidence')) await addEvidence(incoming, records, row);
  for (const row of table('edges')) await addEdge(incoming, records, `edge ${row.id}`, row);
  for (const { id, pattern_id, file_path } of table('pattern_files')) {
    await addEdge(incoming, records, `pattern file ${id}`, {
      from_type: 'pattern',
      from_id: pattern_id,
      to_type: 'file',
      to_ref: file_path,
      relation: 'affects',
    });
  }
  for (const [name, { kind, id, data }] of records) incoming.put(name, kind, id, data);
}

function objectIn(cell: Row[string]): Record<string, unknown> | undefined {
  const read = readExactJson(String(cell));
  return 'value' in read ? asRecord(read.value) : undefined;
}

/** A pattern's example is only in the proposal that made it. They are given by title. */
function examplesOf(incoming: Incoming, proposals: Row[]): Map<unknown, string> {
  const examples = new Map<unknown, string>();
  for (const { id, entity_type, entity_data, status } of proposals) {
    const said = objectIn(entity_data);
    if (!said) {
      incoming.drop(`proposal ${id}`, 'its data is not a JSON object');
    } else if (status !== 'promoted') {
      incoming.skip(`proposal ${id}`, `${JSON.stringify(said.title ?? '')} was never accepted`);
    } else if (entity_type === 'pattern' && typeof said.example === 'string') {
      examples.set(said.title, said.example);
    }
  }
  return examples;
}

function recordOf(
  incoming: Incoming,
  name: string,
  kind: Kind,
  row: Row,
): IncomingRecord | undefined {
  const { title, status, confidence, reasoning, description, example, created_at: created } = row;
  const values = { title, status, confidence, created, reasoning, description, example };
  const data = incoming.read(name, kind, values);
  const id = `${slugOf(String(title)) || kind.name}-${shortHash(`${row.id} ${created}`, 4)}`;
  return data && { kind, id, data };
}

/** One item of a list, read by itself so that a bad one does not take its record with it. */
function readItem(
  incoming: Incoming,
  name: string,
  key: 'edges' | 'evidence',
  item: Record<string, unknown>,
): Value | undefined {
  const data = incoming.read(name, DECISION, { title: name, [key]: [item] });
  return data && listAt(data, key)[0];
}

/** Automatic refs are `<folder>.<Name>`, without a receiver; manual ones are as they were typed. */
async function symbolOf(incoming: Incoming, old: string): Promise<string> {
  const { refs } = incoming;
  const dot = old.lastIndexOf('.');
  const folder = old.slice(0, Math.max(dot, 0));
  const qualified = `${folder}:${old.slice(dot + 1)}`;
  const readings = [folder ? await refs.symbols(qualified) : [], await refs.symbols(old)];
  const found = readings.find((all) => all.length === 1)?.[0];
  if (found) return found;
  incoming.skip(`symbol ${old}`, 'it is not one symbol of this tree, and was kept unresolved');
  const isFolder = folder !== '' && (/[/.]/.test(folder) || refs.typeOfPath(folder));
  return `symbol:${isFolder ? qualified : old}`;
}

async function addEvidence(incoming: Incoming, records: Records, row: Row): Promise<undefined> {
  const owner = `${row.entity_type} ${row.entity_id}`;
  const source = `evidence "${row.summary ?? row.check_type}" of ${owner}`;
  const data = records.get(owner)?.data;
  if (!data) return incoming.skip(source, 'that record was not imported');
  const spec = objectIn(row.check_spec);
  let check: Record<string, unknown> | undefined;
  if (row.check_type && spec) {
    const { name, ...rest } = spec;
    const symbol =
      typeof name === 'string' ? (await symbolOf(incoming, name)).replace('symbol:', '') : name;
    check = { symbol, ...rest, type: row.check_type };
  } else if (row.check_type) {
    incoming.skip(source, 'its check is not a JSON object');
  }
  const item = readItem(incoming, source, 'evidence', { summary: row.summary, check });
  if (item) data.evidence = [...listAt(data, 'evidence'), item];
}

async function addEdge(
  incoming: Incoming,
  records: Records,
  name: string,
  row: Row,
): Promise<undefined> {
  const { to_type, to_ref, relation, confidence } = row;
  const [fromName, toName] = [`${row.from_type} ${row.from_id}`, `${to_type} ${to_ref}`];
  const [from, other] = [records.get(fromName), records.get(toName)];
  const lacksTarget = !other && (to_type === 'decision' || to_type === 'pattern');
  if (!from || lacksTarget) {
    return incoming.skip(name, `${from ? toName : fromName} was not imported`);
  }
  if (!to_type || !to_ref) return incoming.skip(name, 'it has no target');
  const mirror = { relation: String(relation), to: refOfRecord(from) };
  if (other && TWO_WAY.includes(mirror.relation) && hasEdge(other.data, mirror)) return;

  const source = row.source === 'manual' ? null : row.source;
  const edge = readItem(incoming, name, 'edges', {
    relation,
    to: other ? refOfRecord(other) : await codeRef(incoming, String(to_type), String(to_ref)),
    source,
    confidence: confidence === (source ? 'medium' : 'high') ? null : confidence,
  });
  if (edge) from.data.edges = withItem(EDGES_FIELD, listAt(from.data, 'edges'), edge);
}

async function codeRef(incoming: Incoming, type: string, target: string): Promise<string> {
  return type === 'symbol' ? symbolOf(incoming, target) : normaliseTarget(type, target);
}
