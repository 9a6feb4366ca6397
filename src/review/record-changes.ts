import { unique } from '../platform/collections.ts';
import { counted } from '../platform/wording.ts';
import { edgesOf } from '../records/edges.ts';
import { countOfKnown, describeCheck, evidenceOf, exceptionTexts } from '../records/evidence.ts';
import { type Data, meaningOf, sameValue, type Value, valueAt } from '../records/fields.ts';
import type { RecordName } from '../records/record.ts';
import {
  type LoadedRecord,
  reasonOf,
  recordNamed,
  refOfRecord,
  statusOf,
  titleOf,
} from '../records/record.ts';

export interface FieldChange {
  field: string;
  /** In a document's text: the heading of the section that changed. */
  section?: string;
  before: Value;
  after: Value;
  /** For a title or prose: the text as runs that were kept, removed or added. */
  words?: { text: string; change: 'kept' | 'removed' | 'added' }[];
}

export interface EdgeChange {
  relation: string;
  to: string;
  source: string;
}

export interface RecordChange extends RecordName {
  change: 'added' | 'removed' | 'archived' | 'superseded' | 'changed';

  /** The main prose of a record that was added. */
  text?: string;
  fields: FieldChange[];
  edges_added: EdgeChange[];
  edges_removed: EdgeChange[];
  evidence_added: string[];
  evidence_removed: string[];
  superseded_by?: string[];
}

function missingFrom<T>(items: T[], others: T[]): T[] {
  const known = new Set(others.map((item) => JSON.stringify(item)));
  return items.filter((item) => !known.has(JSON.stringify(item)));
}

const edgesIn = (data: Data) =>
  edgesOf(data).map(({ relation, to, source }) => ({ relation, to, source }));
const evidenceIn = (data: Data) =>
  evidenceOf(data).map(
    ({ summary, check }) =>
      [summary, check && describeCheck({ ...check, except: undefined })]
        .filter(Boolean)
        .join(': ') +
      (check?.except ? `, except ${exceptionTexts(check).join(', ')}` : '') +
      (check?.known ? `, with ${counted(countOfKnown(check), 'known violation')}` : ''),
  );
const unwrapped = (value: Value | undefined) =>
  typeof value === 'string' ? value.replace(/\s+/g, ' ') : value;

export function emptyChange(record: LoadedRecord): RecordChange {
  return {
    change: 'changed',
    ...recordNamed({ ref: refOfRecord(record), title: titleOf(record), path: record.path }),
    fields: [],
    edges_added: [],
    edges_removed: [],
    evidence_added: [],
    evidence_removed: [],
  };
}

/** What a record says differently. Layout, order, defaults and the wrapping of prose are no change. */
export async function changeOf(
  before: LoadedRecord | undefined,
  after: LoadedRecord | undefined,
): Promise<RecordChange | undefined> {
  const record = after ?? before;
  if (!record || (before && after && sameValue(before.data, after.data))) return undefined;
  const { kind } = record;
  const [old, now] = [before?.data ?? {}, after?.data ?? {}];
  const items = {
    edges_added: missingFrom(edgesIn(now), edgesIn(old)),
    edges_removed: missingFrom(edgesIn(old), edgesIn(now)),
    evidence_added: missingFrom(evidenceIn(now), evidenceIn(old)),
    evidence_removed: missingFrom(evidenceIn(old), evidenceIn(now)),
  };
  const change = { ...emptyChange(record), ...items };
  if (!before) {
    const text = kind.quiet ? undefined : reasonOf(record);
    return { ...change, change: 'added', text };
  }
  if (!after) return { ...change, change: 'removed' };

  const fields = [...(await changedFields(record, old, now)), ...changedConfidences(old, now)];
  if ([fields, ...Object.values(items)].every((list) => list.length === 0)) return undefined;
  const isArchived = statusOf(after) === 'archived' && statusOf(before) !== 'archived';
  return { ...change, change: isArchived ? 'archived' : 'changed', fields };
}

async function changedFields(
  { kind, document }: LoadedRecord,
  old: Data,
  now: Data,
): Promise<FieldChange[]> {
  const meanings = [old, now].map((data) => meaningOf(kind.fields, data));
  const changes: FieldChange[] = [];
  for (const field of unique(meanings.flatMap((meaning) => Object.keys(meaning)))) {
    const [before = null, after = null] = meanings.map((meaning) => valueAt(meaning, field));
    const isText = field === kind.titleKey || kind.proseKeys.includes(field);
    if (/^(edges|evidence|waivers)$/.test(field) || sameValue(before, after)) continue;
    if (isText && field !== 'example' && sameValue(unwrapped(before), unwrapped(after))) continue;
    if (document && field === kind.proseKeys[0]) {
      changes.push(
        ...(await changedSections(field, document.path, [
          String(before ?? ''),
          String(after ?? ''),
        ])),
      );
      continue;
    }
    const words = isText ? await wordDiff(String(before ?? ''), String(after ?? '')) : undefined;
    changes.push({ field, before, after, words });
  }
  return changes;
}

async function changedSections(
  field: string,
  path: string,
  texts: string[],
): Promise<FieldChange[]> {
  const { textsByHeading } = await import('../records/documents/sections.ts');
  const [old, now] = texts.map((text) => textsByHeading(path, text));
  const changes: FieldChange[] = [];
  for (const section of unique([...(now?.keys() ?? []), ...(old?.keys() ?? [])]).slice(0, 200)) {
    const [before = null, after = null] = [old?.get(section), now?.get(section)];
    if (unwrapped(before ?? '') === unwrapped(after ?? '')) continue;
    changes.push({
      field,
      section,
      before,
      after,
      words: await wordDiff(before ?? '', after ?? ''),
    });
  }
  return changes;
}

function changedConfidences(old: Data, now: Data): FieldChange[] {
  const keyOf = ({ relation, to, source }: EdgeChange) => `${relation} ${to} ${source}`;
  const confidences = new Map(edgesOf(old).map((edge) => [keyOf(edge), edge.confidence]));
  return edgesOf(now).flatMap((edge) => {
    const { relation, to, confidence: after } = edge;
    const before = confidences.get(keyOf(edge)) ?? after;
    return before === after ? [] : { field: `confidence of ${relation} ${to}`, before, after };
  });
}

async function wordDiff(before: string, after: string): Promise<FieldChange['words']> {
  const { diffArrays } = await import('diff');
  const wordsOf = (text: string) => text.match(/\S+/g) ?? [];
  // The diff is quadratic, so a rewrite is shown as one.
  const parts = diffArrays(wordsOf(before), wordsOf(after), { maxEditLength: 400 });
  if (!parts) {
    return [
      { text: before, change: 'removed' },
      { text: after, change: 'added' },
    ];
  }
  return parts.map(({ value, added, removed }) => {
    const text = value.join(' ');
    if (added) return { text, change: 'added' };
    return { text, change: removed ? 'removed' : 'kept' };
  });
}
