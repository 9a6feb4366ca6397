import { compareText, groupBy, oncePer, unique } from '../../platform/collections.ts';
import { isWithin } from '../../platform/paths.ts';
import { type Check, type Evidence, evidenceOf, ruleOf } from '../../records/evidence.ts';
import { listAt, sameValue } from '../../records/fields.ts';
import type { LoadedRecord } from '../../records/record.ts';
import {
  type IncomingEdge,
  refOfRecord,
  standingOf,
  statusOf,
  titleOf,
} from '../../records/record.ts';
import { placeOf, type RefState, splitRef } from '../../records/refs.ts';
import type { Surroundings } from '../../refs/ref-states.ts';
import { followed, refsOfCheck } from '../../rules/held-refs.ts';
import type { Rule } from '../../rules/model/check-type.ts';
import type { Citation } from './citations.ts';
import { type Citable, citedFinder } from './citations.ts';
import type { BrokenFile } from './load-records.ts';
import type { Mention } from './mentions.ts';
import { mentionsOf } from './mentions.ts';

export interface KnownRecord extends LoadedRecord {
  ref: string;
  title: string;
  governs: boolean;
  live: boolean;
  supersededBy: string[];
  mentions: Mention[];
  /** Only evidence that has a check. */
  checks: (Evidence & { check: Check; line: number })[];
}

/** A snapshot's records as plain data, for the passes that look at all of them. */
export interface Knowledge extends Surroundings {
  records: Map<string, KnownRecord>;
  broken: BrokenFile[];
  /** The states of the refs that live records hold. */
  refs: Map<string, RefState>;
  /** Each with the records that it may mean. */
  citations: (Citation & { records: string[] })[];
}

/** What follows from a record alone. The two trees of a change share most of theirs. */
export const partsOfRecord = oncePer((loaded: LoadedRecord) => {
  const { kind, data, lines } = loaded;
  return {
    ref: refOfRecord(loaded),
    title: titleOf(loaded),
    mentions: mentionsOf(loaded),
    checks: (kind.fields.evidence ? evidenceOf(data) : []).flatMap(({ check, ...item }) =>
      check ? { ...item, check, line: lines[`evidence.${item.index}`] ?? lines.evidence ?? 1 } : [],
    ),
  };
});

export function knownRecord(loaded: LoadedRecord, incoming: IncomingEdge[]): KnownRecord {
  const parts = partsOfRecord(loaded);
  return {
    ...loaded,
    ...standingOf({ kind: loaded.kind, ref: parts.ref, status: statusOf(loaded) }, incoming),
    ...parts,
    mentions: [...parts.mentions],
  };
}

/** The rules of the live records. */
export function rulesOf({ records }: Pick<Knowledge, 'records'>): Rule[] {
  return [...records.values()].flatMap(({ ref: owner, live, checks }) =>
    live ? checks.map(({ check, line }) => ({ owner, line, check })) : [],
  );
}

export function citablesOf(records: Knowledge['records']): Citable[] {
  return [...records.values()]
    .filter(({ kind }) => !kind.quiet)
    .map(({ ref, document, origin }) => ({
      ref,
      path: document?.path ?? '',
      label: document?.label,
      url: origin?.url,
    }));
}

const amendmentsIn = oncePer((records: Knowledge['records']) => {
  const edges = [...records.values()].flatMap(({ governs, mentions, document, ref: own }) =>
    mentions.flatMap(({ role, ref: to }) =>
      governs && role === 'amends' ? { to, label: document?.label ?? own } : [],
    ),
  );
  return groupBy(edges, ({ to }) => to);
});

/** The governing records that change a part of one, by their labels or else their refs. */
export function amendersOf(records: Knowledge['records'], ref: string): string[] {
  const edges = amendmentsIn(records).get(ref) ?? [];
  return unique(edges.map(({ label }) => label)).sort();
}

/** The governing record that has taken a record's place, directly or through others. */
export function heirOf(
  records: Knowledge['records'],
  record: KnownRecord,
): KnownRecord | undefined {
  const later = new Set(record.supersededBy);
  for (const ref of later) for (const next of records.get(ref)?.supersededBy ?? []) later.add(next);
  return [...later]
    .flatMap((ref) => records.get(ref) ?? [])
    .filter(({ governs }) => governs)
    .sort((a, b) => compareText(a.path, b.path))[0];
}

/** Gives each record the code that cites it, or that cites a record which it has replaced. */
export function addCitations(
  { records, refs, citations: all }: Knowledge,
  citations: Citation[],
): void {
  const find = citedFinder(citablesOf(records));
  for (const citation of citations) {
    const { path, line, last: end, target: ref } = citation;
    const meant = find(citation);
    if (meant) all.push({ ...citation, records: meant });
    const cited = meant?.length === 1 ? records.get(meant[0] ?? '') : undefined;
    const record = cited && (heirOf(records, cited) ?? cited);
    if (record && listAt(record.data, 'unlinked').includes(ref)) continue;
    record?.mentions.push({ ref, at: [], line, end, path, source: 'cited', role: 'affects' });
    if (record?.live) refs.set(ref, { state: 'resolved', target: ref });
  }
}

/** For `--path`: whether a record is about code in or around a path, or lies in it. */
export function concerns(record: KnownRecord, path: string): boolean {
  const places = record.mentions.flatMap(({ ref }) => placeOf(splitRef(ref)) ?? []);
  return (
    isWithin(record.path, path) ||
    isWithin(record.document?.path ?? record.path, path) ||
    places.some((place) => isWithin(place, path) || isWithin(path, place))
  );
}

/** The check of a record that is the same rule as an earlier one: as it was, healed, or pointed away from what is gone. */
export function successorOfCheck(
  { refs, view }: Knowledge,
  earlier: Check,
  record: KnownRecord,
): KnownRecord['checks'][number] | undefined {
  const same = record.checks.find(({ check }) => sameValue(check, earlier));
  if (same) return same;
  const now = (check: Check) => followed(check, (ref) => refs.get(ref));
  const isGone = (ref: string) =>
    ref.startsWith('symbol:')
      ? refs.get(ref)?.state === 'missing'
      : view.filesBelow(splitRef(ref).target).length === 0;
  const free = refsOfCheck(earlier).filter(
    ({ ref, at }) =>
      !/^(known|except)$/.test(String(at[0])) &&
      isGone(ref) &&
      (at[0] !== 'path' || ref.includes('/')),
  );
  const blanks = Object.fromEntries(free.map(({ at }) => [at[0], '']));
  const alike = (form: (check: Check) => string) =>
    record.checks.find(({ check }) => form(check) === form(earlier));
  return alike((check) => ruleOf(now(check))) ?? alike((check) => ruleOf({ ...check, ...blanks }));
}
