import type { Records } from '../../knowledge/records/load-records.ts';
import { loadRecords, refAtPath } from '../../knowledge/records/load-records.ts';
import { unique } from '../../platform/collections.ts';
import { cleanPath, isWithin } from '../../platform/paths.ts';
import { logOf } from '../../records/documents/logs.ts';
import { textAt } from '../../records/fields.ts';
import { refOfRecord } from '../../records/record.ts';
import { CONFIG_PATH } from '../../records/record-paths.ts';
import { isUpstreamPath } from '../../records/upstream-paths.ts';
import type { TreeView } from '../../snapshot/tree/tree-view.ts';
import { readJson, writeJson } from '../../sqlite/index-file.ts';
import type { Db } from '../../sqlite/sqlite.ts';

/** What the latest sync made of the documents. */
interface Documents {
  /** Ref → a checksum of the record, or of why it does not load. */
  stamps: Record<string, string>;
  /** Documents outside every log, which a record names. */
  others: string[];
  followsHistory: boolean;
  hasUpstreams?: boolean;
}

const NONE: Documents = { stamps: {}, others: [], followsHistory: false };

/** The refs whose records differ after some paths changed, and what those records say now. */
export async function changedRecords(
  db: Db,
  view: TreeView,
  paths: string[],
): Promise<{ refs: Set<string>; records: Records }> {
  const { facts, tree, config } = view;
  const refs = new Set(paths.flatMap((path) => refAtPath(path) ?? []));
  const known = readJson<Documents>(db, 'documents') ?? NONE;
  const isDue =
    refs.size > 0 ||
    known.followsHistory ||
    paths.some(
      (path) =>
        path === CONFIG_PATH ||
        isUpstreamPath(path) ||
        known.others.includes(path) ||
        logOf(config.documents, path) ||
        (/\.ya?ml$/.test(path) && config.documents.some((log) => isWithin(path, log.path))),
    );
  if (!isDue) return { refs, records: { loaded: [], broken: [] } };
  const yaml = await loadRecords(facts, tree, new Set([...refs, ...Object.keys(known.stamps)]));
  const hasNone = config.documents.length + Object.keys(known.stamps).length === 0;
  const hasUpstreams =
    paths.some(isUpstreamPath) ||
    known.hasUpstreams ||
    yaml.loaded.some(({ data }) => data.upstream !== undefined);
  if (hasNone && !hasUpstreams && yaml.loaded.every(({ data }) => data.document === undefined))
    return { refs, records: yaml };

  // One document can change what another supersedes, so all are worked out, and those that differ are stored.
  const own = await (await import('../../knowledge/records/documents.ts')).joinDocuments(
    view,
    yaml,
  );
  const { loaded, broken, documented, followsHistory } = hasUpstreams
    ? await (await import('../../knowledge/upstreams/join.ts')).joinUpstreams(view, own)
    : own;
  const { crc32 } = process.getBuiltinModule('node:zlib');
  // A local record that became part of an upstream's has no row, but must be read again next time.
  const stamps: Documents['stamps'] = Object.fromEntries([...documented].map((ref) => [ref, '']));
  for (const item of [...loaded, ...broken]) {
    const ref = 'kind' in item ? refOfRecord(item) : (item.ref ?? '');
    if (!documented.has(ref)) continue;
    const text = JSON.stringify({ ...item, kind: undefined });
    stamps[ref] = `${text.length} ${crc32(text)}`;
  }
  for (const ref of Object.keys({ ...known.stamps, ...stamps }))
    if (known.stamps[ref] !== stamps[ref]) refs.add(ref);
  const others = yaml.loaded
    .flatMap(({ data }) => cleanPath(textAt(data, 'document') ?? '..') ?? [])
    .flatMap((path) => unique([path, path.replace(/#[^/]*$/, '')]))
    .filter((path) => !logOf(config.documents, path));
  writeJson(db, 'documents', { stamps, others, followsHistory, hasUpstreams } satisfies Documents);
  return {
    refs,
    records: {
      loaded: loaded.filter((record) => refs.has(refOfRecord(record))),
      broken: broken.filter(({ ref }) => refs.has(ref ?? '')),
    },
  };
}
