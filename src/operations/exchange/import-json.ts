import { groupBy } from '../../platform/collections.ts';
import { badInput, ReconError } from '../../platform/errors.ts';
import { jsonLines, readExactJson } from '../../platform/exact-json.ts';
import { asRecord } from '../../platform/json.ts';
import { cleanPath } from '../../platform/paths.ts';
import { FORMAT, type Log } from '../../records/config.ts';
import { logOf } from '../../records/documents/logs.ts';
import type { Data } from '../../records/fields.ts';
import { findKind } from '../../records/kinds.ts';
import { recordOfDocument } from '../../store/queries/records.ts';
import { importConfig, noteUpstream } from './import-settings.ts';
import type { Incoming } from './incoming.ts';

interface Item {
  source: string;
  value: Record<string, unknown> | undefined;
  problem?: string;
}

const ITEM_KEYS = ['kind', 'id', 'in', 'fields', 'own'];
/** File systems take 255 bytes in a name, and some 1,024 in a path. */
const MAX_NAME_BYTES = 240;
const MAX_SUBFOLDER_BYTES = 400;

/** Reads what `snapshot export` writes. A record that exists is made to say what the file says. */
export function importJson(incoming: Incoming, name: string, text: string): void {
  const { view } = incoming;
  const items = groupBy(itemsOf(incoming, name, text), ({ value }) =>
    value?.kind === 'config' || value?.kind === 'upstream' ? value.kind : 'record',
  );
  let logs = view.config.documents;
  for (const { source, value } of items.get('config') ?? [])
    logs = importConfig(incoming, view, source, value?.fields ?? {});
  for (const { source, value } of items.get('upstream') ?? [])
    noteUpstream(incoming, view, source, value?.fields);
  for (const item of items.get('record') ?? []) importItem(incoming, item, logs);
}

function itemsOf(incoming: Incoming, name: string, text: string): Item[] {
  const read = readExactJson(text);
  const root = 'value' in read ? read.value : undefined;
  const {
    format = FORMAT,
    records = root,
    config,
    upstreams = [],
    ...others
  } = asRecord(root) ?? {};
  if (typeof format !== 'object' && Number(format) > FORMAT) {
    throw new ReconError('newer_format', `${name} has format ${format}. Upgrade Recon.`);
  }
  if (Array.isArray(records)) {
    for (const key of Object.keys(others)) incoming.skip(name, `the key "${key}" is not known`);
    const hasSettings = Object.keys(asRecord(config) ?? {}).length > 0;
    return [
      ...(hasSettings ? [{ source: name, value: { kind: 'config', fields: config } }] : []),
      ...[upstreams]
        .flat()
        .map((fields) => ({ source: name, value: { kind: 'upstream', fields } })),
      ...records.map((value, at) => ({
        source: `${name}, record ${at + 1}`,
        value: asRecord(value),
      })),
    ];
  }

  const lines = jsonLines(text);
  if (lines.length === 0) incoming.skip(name, 'it is empty');
  if (lines.length === 0 || lines.some(({ value }) => value?.kind !== undefined)) {
    return lines.map(({ line, value, problem }) => ({ source: `${name}:${line}`, value, problem }));
  }
  const cause = 'problem' in read ? `At line ${read.line}: ${read.problem}` : 'It has no "records"';
  throw badInput(
    `${name} is neither JSON nor JSONL as \`recon snapshot export\` writes it. ${cause}.`,
  );
}

function importItem(incoming: Incoming, { source, value, problem }: Item, logs: Log[]): undefined {
  if (!value) return incoming.drop(source, problem ?? 'not a JSON object');
  const { id, fields } = value;
  const kind = typeof value.kind === 'string' ? findKind(value.kind) : undefined;
  const subfolder = subfolderOf(value.in ?? '.');
  if (!kind) return incoming.drop(source, 'it has no known "kind"');
  if (!isFileName(id)) return incoming.drop(source, 'its "id" is not a plain file name');
  if (!subfolder) return incoming.drop(source, '"in" is not a plain subfolder');
  if (!asRecord(fields)) return incoming.drop(source, 'its "fields" are not a JSON object');

  const document = value.own === undefined ? undefined : asRecord(fields)?.document;
  const hasDocument =
    typeof document === 'string' &&
    (recordOfDocument(incoming.snapshot, document) ||
      (incoming.view.tree.files.has(document) && logOf(logs, document)));
  if (hasDocument && value.own === null) return;
  const whole = document ? standingAlone(fields) : fields;
  const fresh = incoming.read(source, kind, hasDocument ? value.own : whole);
  const data = fresh && incoming.put(source, kind, id, fresh, subfolder);
  if (!data) return;
  if (data !== fresh) replaceContent(data, fresh);
  for (const key of Object.keys(value).filter((known) => !ITEM_KEYS.includes(known))) {
    incoming.skip(source, `the key "${key}" is not known; a record's keys belong in "fields"`);
  }
}

/** Where its document is not, a record keeps all that the document said. */
function standingAlone(fields: unknown): unknown {
  const { document, edges, ...rest } = asRecord(fields) ?? {};
  const stored = (edge: unknown) =>
    asRecord(edge)?.source === 'declared' ? { ...asRecord(edge), source: null } : edge;
  return {
    ...rest,
    imported_from: document,
    edges: Array.isArray(edges) ? edges.map(stored) : edges,
  };
}

function isFileName(name: unknown): name is string {
  if (typeof name !== 'string' || Buffer.byteLength(name) > MAX_NAME_BYTES) return false;
  return /^(?!\.)[^/\\\p{Cc}\p{Cs}]+$/u.test(name);
}

function subfolderOf(written: unknown): string | undefined {
  const path = typeof written === 'string' ? cleanPath(written.trim()) : undefined;
  if (path === undefined || path === '.') return path;
  const isFolder = (name: string) => isFileName(name) && !/\.ya?ml$/i.test(name);
  const fits = Buffer.byteLength(path) <= MAX_SUBFOLDER_BYTES;
  return fits && path.split('/').every(isFolder) ? path : undefined;
}

/** Assigning would lose a key named `__proto__`. */
function replaceContent(data: Data, content: Data): void {
  for (const key of Object.keys(data)) delete data[key];
  Object.defineProperties(data, Object.getOwnPropertyDescriptors(content));
}
