import type { Outline } from '../../code/model/outline.ts';
import type { Tree } from '../../git/tree.ts';
import { compareText, groupBy, unique } from '../../platform/collections.ts';
import { isWithin } from '../../platform/paths.ts';
import { edgesOf } from '../../records/edges.ts';
import type { Check } from '../../records/evidence.ts';
import { type Evidence, evidenceOf, ruleOf } from '../../records/evidence.ts';
import { canonical } from '../../records/fields.ts';
import { CONFIG_PATH } from '../../records/layout.ts';
import {
  type LoadedRecord,
  refOfRecord,
  standingOf,
  statusOf,
  titleOf,
} from '../../records/record.ts';
import { placeOf, type RefState, splitRef } from '../../records/refs.ts';
import type { CheckResult } from '../checks/check-type.ts';
import { followed, refsOfCheck } from '../checks/held-refs.ts';
import type { RunOptions } from '../checks/run.ts';
import { runCheck } from '../checks/run.ts';
import type { Citation } from '../records/citations.ts';
import { citationsIn, citedFinder, vocabularyOf } from '../records/citations.ts';
import { joinDocuments } from '../records/documents.ts';
import { type BrokenFile, loadRecords } from '../records/load-records.ts';
import { type Mention, mentionsOf } from '../records/mentions.ts';
import type { Misplaced } from '../records/misplaced.ts';
import { misplacedRecords } from '../records/misplaced.ts';
import { resolveRefs, type Surroundings } from '../refs/ref-states.ts';
import { codeFromOutlines, type OutlineSource } from '../tree/code-source.ts';
import type { Facts } from '../tree/facts.ts';
import { TreeView } from '../tree/tree-view.ts';

export interface KnownRecord extends LoadedRecord {
  ref: string;
  title: string;
  governs: boolean;
  live: boolean;
  supersededBy: string[];
  mentions: Mention[];
  /** Only evidence that has a check. */
  checks: (Evidence & { line: number })[];
}

/** The knowledge of any tree, worked out by the code that a sync uses. Like a sync, it leaves `entry:` refs unchecked. */
export interface Knowledge extends Surroundings {
  code: OutlineSource;
  records: Map<string, KnownRecord>;
  broken: BrokenFile[];
  misplaced: Misplaced[];
  refs: Map<string, RefState>;
  /** Of live records, by the evidence's identity. */
  checks: Map<string, CheckResult>;
  /** Those that `addCitations` has found, each with the records that it may mean. */
  citations: (Citation & { records: string[] })[];
}

export async function knowledgeOf(
  facts: Facts,
  tree: Tree,
  outlines?: Map<string, Outline>,
  options?: RunOptions,
): Promise<Knowledge> {
  const view = await TreeView.of(facts, tree);
  const { loaded, broken } = await joinDocuments(view, await loadRecords(facts, tree));
  if (view.config.error) broken.push({ path: CONFIG_PATH, ref: null, ...view.config.error });
  const misplaced = misplacedRecords(view);
  broken.push(...misplaced.filter(({ isError }) => isError));
  broken.sort((a, b) => compareText(a.path, b.path));
  const records = describe(loaded.sort((a, b) => compareText(a.path, b.path)));
  const brokenRefs = new Set(broken.map(({ ref }) => ref));
  const around = {
    view,
    code: codeFromOutlines(view, outlines),
    recordOfDocument: (path: string) =>
      [...records.values()].find(({ document }) => document?.path === path)?.ref,
    recordAt: (ref: string) => {
      if (records.has(ref)) return 'loaded' as const;
      return brokenRefs.has(ref) ? ('broken' as const) : undefined;
    },
  };
  const live = [...records.values()].filter((record) => record.live);
  const refs = await resolveRefs(
    around,
    unique(live.flatMap(({ mentions }) => mentions.map(({ ref }) => ref))),
  );
  const checks = new Map<string, CheckResult>();
  for (const { identity, check } of live.flatMap((record) => record.checks)) {
    if (check && !checks.has(identity)) {
      checks.set(identity, await runCheck(around, check, (ref) => refs.get(ref), options));
    }
  }
  return { ...around, records, broken, misplaced, refs, checks, citations: [] };
}

/** Reads the comments of some files, and gives each record the code that cites it. */
export async function addCitations(
  state: Knowledge,
  paths: string[],
  others: Knowledge[] = [],
): Promise<void> {
  const citable = ({ records }: Knowledge) =>
    [...records.values()]
      .filter(({ kind }) => !kind.quiet)
      .map(({ ref, document }) => ({ ref, path: document?.path ?? '', label: document?.label }));
  const find = citedFinder(citable(state));
  for (const citation of await citationsIn(
    state.view,
    paths,
    vocabularyOf([state, ...others].flatMap(citable)),
  )) {
    const { path, line, last: end, target: ref } = citation;
    const records = find(citation);
    if (records) state.citations.push({ ...citation, records });
    const record = records?.length === 1 ? state.records.get(records[0] ?? '') : undefined;
    record?.mentions.push({ ref, at: [], line, end, path, source: 'cited', role: 'affects' });
    if (record?.live) state.refs.set(ref, { state: 'resolved', target: ref });
  }
}

function describe(loaded: LoadedRecord[]): Map<string, KnownRecord> {
  const edges = loaded.flatMap((record) =>
    edgesOf(record.data).map(({ relation, to }) => ({
      from: refOfRecord(record),
      status: statusOf(record),
      relation,
      to,
    })),
  );
  const incoming = groupBy(edges, ({ to }) => to);
  return new Map(
    loaded.map((record) => {
      const ref = refOfRecord(record);

      const evidence = record.kind.fields.evidence
        ? evidenceOf(record.data).filter(({ check }) => check)
        : [];
      const checks = evidence.map((item) => ({
        ...item,
        line: record.lines[`evidence.${item.index}`] ?? 1,
      }));
      const standing = standingOf(
        { kind: record.kind, ref, status: statusOf(record) },
        incoming.get(ref) ?? [],
      );
      return [
        ref,
        {
          ...record,
          ...standing,
          ref,
          title: titleOf(record),
          mentions: mentionsOf(record),
          checks,
        },
      ];
    }),
  );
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
    record.checks.find(({ check }) => check && form(check) === form(earlier));
  return (
    alike(canonical) ??
    alike((check) => ruleOf(now(check))) ??
    alike((check) => ruleOf({ ...check, ...blanks }))
  );
}
