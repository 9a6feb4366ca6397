import type { Outline } from '../../code/model/outline.ts';
import type { Tree } from '../../git/tree.ts';
import { compareText, remember, unique } from '../../platform/collections.ts';
import { isWithin } from '../../platform/paths.ts';
import { edgesOf } from '../../records/edges.ts';
import { type Evidence, evidenceOf, rootOfScope } from '../../records/evidence.ts';
import { CONFIG_PATH } from '../../records/layout.ts';
import {
  type LoadedRecord,
  refOfRecord,
  SUPERSEDING_STATUSES,
  standingOf,
  statusOf,
  titleOf,
} from '../../records/record.ts';
import { placeOf, splitRef } from '../../records/refs.ts';
import type { CheckResult } from '../checks/check-type.ts';
import { runCheck } from '../checks/run.ts';
import { type RefState, resolveRefs, type Surroundings } from '../refs/ref-states.ts';
import { codeFromOutlines, type OutlineSource } from '../tree/code-source.ts';
import type { Facts } from '../tree/facts.ts';
import { type BrokenFile, loadRecords } from '../tree/load-records.ts';
import type { Misplaced } from '../tree/misplaced.ts';
import { misplacedRecords } from '../tree/misplaced.ts';
import { TreeView } from '../tree/tree-view.ts';
import { type Mention, mentionsOf } from './mentions.ts';

export interface StateRecord extends LoadedRecord {
  ref: string;
  title: string;
  governs: boolean;
  live: boolean;
  supersededBy: string[];
  mentions: Mention[];
  /** Only evidence that has a check. */
  checks: (Evidence & { line: number })[];
}

/** The knowledge of any tree, worked out by the code that a sync uses, but without an index. */
export interface State extends Surroundings {
  code: OutlineSource;
  records: Map<string, StateRecord>;
  broken: BrokenFile[];
  misplaced: Misplaced[];
  refs: Map<string, RefState>;
  /** Of live records, by the evidence's identity. */
  checks: Map<string, CheckResult>;
}

export async function stateOf(
  facts: Facts,
  tree: Tree,
  outlines?: Map<string, Outline>,
): Promise<State> {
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
  const anchors = live.flatMap(({ path, mentions }) =>
    mentions.filter(({ ref }) => ref.startsWith('entry:')).map(({ ref }) => ({ ref, path })),
  );
  if (anchors.length > 0) {
    const { entryStates } = await import('../../tables/flows/entry-states.ts');
    const { entriesOfTree } = await import('../../tables/flows/of-tree.ts');
    for (const [ref, found] of await entryStates(view, await entriesOfTree(view), anchors)) {
      refs.set(ref, found);
    }
  }
  const checks = new Map<string, CheckResult>();
  for (const { identity, check } of live.flatMap((record) => record.checks)) {
    if (check && !checks.has(identity)) {
      checks.set(identity, await runCheck(around, check, (ref) => refs.get(ref)));
    }
  }
  return { ...around, records, broken, misplaced, refs, checks };
}

function describe(loaded: LoadedRecord[]): Map<string, StateRecord> {
  const superseders = new Map<string, string[]>();
  for (const record of loaded.filter(
    (one) => one.kind.governs && SUPERSEDING_STATUSES.includes(statusOf(one)),
  )) {
    for (const { relation, to } of edgesOf(record.data)) {
      if (relation === 'supersedes' && to !== refOfRecord(record)) {
        remember(superseders, to, () => []).push(refOfRecord(record));
      }
    }
  }
  return new Map(
    loaded.map((record) => {
      const ref = refOfRecord(record);
      const supersededBy = superseders.get(ref) ?? [];
      const evidence = record.kind.fields.evidence
        ? evidenceOf(record.data).filter(({ check }) => check)
        : [];
      const checks = evidence.map((item) => ({
        ...item,
        line: record.lines[`evidence.${item.index}`] ?? 1,
      }));
      const standing = standingOf(record.kind, statusOf(record), supersededBy.length > 0);
      return [
        ref,
        {
          ...record,
          ...standing,
          ref,
          title: titleOf(record),
          supersededBy,
          mentions: mentionsOf(record),
          checks,
        },
      ];
    }),
  );
}

/** For `--path`: whether a record is about code in or around a path, or lies in it. */
export function concerns(record: StateRecord, path: string): boolean {
  const places = [
    ...record.mentions.flatMap(({ ref }) => placeOf(splitRef(ref)) ?? []),
    ...record.checks.flatMap(({ check }) => rootOfScope(check?.scope) ?? []),
  ];
  return (
    isWithin(record.path, path) ||
    places.some((place) => isWithin(place, path) || isWithin(path, place))
  );
}
