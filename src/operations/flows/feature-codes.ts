import { textAt } from '../../records/fields.ts';
import { FEATURE } from '../../records/flow-kinds.ts';
import { refOfRecord, titleOf } from '../../records/record.ts';
import { recordsOf } from '../../store/flows/stored.ts';
import type { Edits } from '../../workspace/edits.ts';
import type { Snapshot } from '../../workspace/snapshot/snapshot.ts';

export const FEATURE_CODE = /^F-\d{3,}(\.\d{2,}){0,2}$/;

/** The first code after all that are taken below a parent's. */
export function nextCode(taken: Iterable<string>, parent: string | undefined): string {
  const prefix = parent ? `${parent}.` : 'F-';
  const numbers = [...taken]
    .filter((code) => code.startsWith(prefix))
    .map((code) => Number.parseInt(code.slice(prefix.length), 10) || 0);
  return prefix + `${Math.max(0, ...numbers) + 1}`.padStart(parent ? 2 : 3, '0');
}

/** Where two branches took one code, the later feature gets a new one, and those below it follow. */
export function renumberFeatures(snapshot: Snapshot, edits: Edits) {
  const rows = recordsOf(snapshot.db, FEATURE)
    .map((one) => ({
      record: refOfRecord(one),
      key: one.id,
      title: titleOf(one),
      path: one.path,
      code: textAt(one.data, 'code') ?? '',
      parent: textAt(one.data, 'parent'),
    }))
    .sort((a, b) => a.code.length - b.code.length);
  const taken = new Set(rows.map(({ code }) => code));
  const settled = new Map<string, string>();
  const used = new Set<string>();
  return rows.flatMap(({ key, code, parent, ...holder }) => {
    const above = settled.get(parent ?? '');
    const wanted = above ? above + code.slice(code.lastIndexOf('.')) : code;
    const final = used.has(wanted)
      ? nextCode(
          taken,
          above ?? (code.includes('.') ? code.slice(0, code.lastIndexOf('.')) : undefined),
        )
      : wanted;
    settled.set(key, final);
    for (const set of [used, taken]) set.add(final);
    if (final === code) return [];
    edits.open(holder.path).code = final;
    return [{ ...holder, from: code, to: final }];
  });
}
