import type { Outline } from '../../code/model/outline.ts';
import type { Tree } from '../../git/tree.ts';
import { compareText, groupBy, unique } from '../../platform/collections.ts';
import { isWithin } from '../../platform/paths.ts';
import { edgesOf } from '../../records/edges.ts';
import { type Evidence, evidenceOf, rootOfScope } from '../../records/evidence.ts';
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
import { runCheck } from '../checks/run.ts';
import { resolveRefs, type Surroundings } from '../refs/ref-states.ts';
import { codeFromOutlines, type OutlineSource } from '../tree/code-source.ts';
import type { Facts } from '../tree/facts.ts';
import { type BrokenFile, loadRecords } from '../tree/load-records.ts';
import type { Misplaced } from '../tree/misplaced.ts';
import { misplacedRecords } from '../tree/misplaced.ts';
import { TreeView } from '../tree/tree-view.ts';
import { type Mention, mentionsOf } from './mentions.ts';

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
}

export async function knowledgeOf(
  facts: Facts,
  tree: Tree,
  outlines?: Map<string, Outline>,
): Promise<Knowledge> {
  const view = await TreeView.of(facts, tree);
  const { loaded, broken } = await loadRecords(facts, tree);
  if (view.config.error) broken.push({ path: CONFIG_PATH, ref: null, ...view.config.error });
  const misplaced = misplacedRecords(view);
  broken.push(...misplaced.filter(({ isError }) => isError));
  broken.sort((a, b) => compareText(a.path, b.path));
  const records = describe(loaded.sort((a, b) => compareText(a.path, b.path)));
  const brokenRefs = new Set(broken.map(({ ref }) => ref));
  const around = {
    view,
    code: codeFromOutlines(view, outlines),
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
      checks.set(identity, await runCheck(around, check, (ref) => refs.get(ref)));
    }
  }
  return { ...around, records, broken, misplaced, refs, checks };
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
  const places = [
    ...record.mentions.flatMap(({ ref }) => placeOf(splitRef(ref)) ?? []),
    ...record.checks.flatMap(({ check }) => rootOfScope(check?.scope) ?? []),
  ];
  return (
    isWithin(record.path, path) ||
    places.some((place) => isWithin(place, path) || isWithin(path, place))
  );
}
