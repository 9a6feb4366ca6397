import { waitForChecks } from '../../analysis/checks/check-time.ts';
import { resolveRefs } from '../../analysis/refs/ref-states.ts';
import type { Ranked, Relevant } from '../../analysis/review/context.ts';
import { rankContext } from '../../analysis/review/context.ts';
import {
  type Effect,
  effectsOnDocuments,
  effectsOnFiles,
  effectsOnRecord,
} from '../../analysis/review/effects.ts';
import {
  addCitations,
  concerns,
  type Knowledge,
  type KnownRecord,
} from '../../analysis/review/knowledge.ts';
import { renamesBetween, worsenedChecks } from '../../analysis/review/new-hits.ts';
import { changeOf, emptyChange, type RecordChange } from '../../analysis/review/record-changes.ts';
import { CodeReview, type Touched } from '../../analysis/review/touched.ts';
import type { Outline } from '../../code/model/outline.ts';
import { fetching } from '../../git/repository.ts';
import { messagesBetween, webAddressOf } from '../../git/revisions.ts';
import type { FileChange } from '../../git/tree.ts';
import { contentChanges } from '../../git/tree.ts';
import { unique } from '../../platform/collections.ts';
import { isWithin } from '../../platform/paths.ts';
import { isData, listAt } from '../../records/fields.ts';
import { isReconPath } from '../../records/layout.ts';
import type { RecordName } from '../../records/record.ts';
import { recordNamed } from '../../records/record.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { choice, flag, optionalArgument, orElse, PATH_FILTER, text } from '../contract/inputs.ts';
import { operation } from '../contract/operation.ts';
import type { ChangeNotes } from '../flows/change-notes.ts';
import { pathIn, reviewed, sidesOf, steadily } from './sides.ts';

export interface Report {
  from: string;
  to: string;
  /** Whether there is nothing for a reviewer to look at. */
  empty: boolean;
  breaks: Effect[];
  records: RecordChange[];
  /** Governing records whose code changed while they did not. */
  touched: Touched[];
  /** Records with only package or auto links to what changed. They never make a report alone. */
  nearby: RecordName[];
  /** Every governing record of the changed code, the most relevant first. It never makes a report. */
  context: Relevant[];
  /** The start of the address of each file on the repository's host, if that is known. */
  web: string | null;
  mends: Effect[];
  flows?: ChangeNotes;
  /** The titles of the records that changed edges point at. */
  titles: Record<string, string>;
}

interface Comparison extends Pick<Report, 'breaks' | 'records' | 'mends'> {
  /** Records that bind code on both sides and that nobody revised, with the refs that they had. */
  unrevised: KnownRecord[];
}

/** What a change does to the knowledge. It reads two trees, and leaves the index as it is. */
function reportOn(
  workspace: Workspace,
  input: { range?: string; staged?: boolean; path?: string; flows?: boolean },
): Promise<Report> {
  return steadily(async () => {
    const facts = waitForChecks(await workspace.facts(fetching(workspace.repository)));
    const [from, to] = await sidesOf(workspace, facts.repository, input.range, input.staged);
    const outlines = new Map<string, Outline>();
    const before = await reviewed(facts, from.tree, outlines);
    const after = await reviewed(facts, to.tree, outlines);
    const path =
      input.path === undefined ? undefined : pathIn(workspace, input.path, [from.tree, to.tree]);

    const changes = contentChanges(from.tree, to.tree);
    // A record that stops governing may be cited anywhere.
    const retires = [...before.records.values()].some(
      ({ ref, governs }) => governs && !after.records.get(ref)?.governs,
    );
    for (const side of [after, before])
      await addCitations(
        side,
        retires ? side.view.filesBelow('.') : changes.map((change) => change.path),
        [before, after],
      );
    await followOldRefs(
      after,
      [...before.records.values()].filter(({ live }) => live),
    );
    const { breaks, records, mends, unrevised } = await compare(before, after, path);

    const review = new CodeReview(before, after, changes);
    const ranked = contextOf(before, after, changes, path);
    const { touched, nearby } = await review.review(unrevised, ranked);
    const isTouched = ({ ref }: Relevant) => Number(touched.some((one) => one.ref === ref));
    const context = ranked.map(({ item }) => item).sort((a, b) => isTouched(b) - isTouched(a));
    const gravity = ({ type }: Effect) =>
      [
        'evidence',
        'check_off',
        'check_weakened',
        'record',
        'ref',
        'citation',
        'number',
        'moved',
      ].indexOf(type);
    breaks.sort((a, b) => gravity(a) - gravity(b));
    const flows = input.flows
      ? await (await import('../flows/change-notes.ts')).notesBetween(before.view, after.view)
      : undefined;

    const lists = [breaks, records, touched, mends, flows?.pathways ?? []];
    const empty = lists.every((list) => list.length === 0);
    const reported = new Set(
      [...breaks.map(({ record }) => record), ...records].map((one) => one?.ref),
    );
    const others = empty ? [] : nearby.filter(({ ref }) => !reported.has(ref));
    return {
      from: from.name,
      to: to.name,
      empty,
      breaks,
      records,
      touched,
      context,
      web: to.tree.committed ? webAddressOf(facts.repository, to.tree.head) : null,
      mends,
      flows,
      nearby: others.map(recordNamed),
      titles: titlesOfTargets(records, before, after),
    };
  });
}

function contextOf(
  before: Knowledge,
  after: Knowledge,
  changes: FileChange[],
  path: string | undefined,
): Ranked[] {
  const { view } = after;
  const documents = new Set(
    [before, after].flatMap(({ records }) =>
      [...records.values()].map(({ document }) => document?.path),
    ),
  );
  const changed = changes
    .map((change) => change.path)
    .filter((file) => !isReconPath(file) && !documents.has(file) && isWithin(file, path ?? '.'));
  const records = [...after.records.values()].filter(({ governs }) => governs);
  if (changed.length === 0 || records.length === 0) return [];
  return rankContext(
    before,
    after,
    records,
    changed,
    messagesBetween(view.facts.repository, before.view.tree.head, view.tree.head),
  );
}

async function compare(
  before: Knowledge,
  after: Knowledge,
  path: string | undefined,
): Promise<Comparison> {
  const worsened = await worsenedChecks([before], after);
  const found: Comparison = { ...effectsOnFiles(before, after), records: [], unrevised: [] };
  found.breaks.push(
    ...effectsOnDocuments(before, after).filter((effect) => isWithin(effect.path, path ?? '.')),
  );
  const origins = await renamedDocuments(before, after);
  const renamed = new Set(origins.values());
  for (const ref of unique([...after.records.keys(), ...before.records.keys()])) {
    if (renamed.has(ref)) continue;
    const [old, now] = [before.records.get(origins.get(ref) ?? ref), after.records.get(ref)];
    // A file that does not load is not a record that is gone.
    if (before.recordAt(ref) === 'broken' || after.recordAt(ref) === 'broken') continue;
    if (path !== undefined && ![old, now].some((one) => one && concerns(one, path))) continue;
    const effects = effectsOnRecord(
      { state: before, record: old },
      { state: after, record: now },
      worsened,
    );
    found.breaks.push(...effects.breaks);
    found.mends.push(...effects.mends);

    const change = await changeOf(old && withTargets(old, origins), now);
    if (old?.supersededBy.length === 0 && now && now.supersededBy.length > 0) {
      const own = change ?? emptyChange(now);
      found.records.push({ ...own, change: 'superseded', superseded_by: now.supersededBy });
    } else if (change) {
      found.records.push(change);
    }
    if (old && now && (now.kind.reviewed || (old.governs && now.governs)) && !revises(change)) {
      found.unrevised.push({ ...now, mentions: old.mentions });
    }
  }
  return found;
}

/** New ref → old ref, for each document that is the same record under another name. */
async function renamedDocuments(before: Knowledge, after: Knowledge): Promise<Map<string, string>> {
  const follow = renamesBetween(before, after);
  const origins = new Map<string, string>();
  for (const { ref, document } of before.records.values()) {
    const now =
      document && !after.records.has(ref) && after.recordOfDocument(await follow(document.path));
    if (now && !before.records.has(now)) origins.set(now, ref);
  }
  return origins;
}

/** A document's link to one that was renamed is the same link. */
function withTargets(record: KnownRecord, origins: Map<string, string>): KnownRecord {
  if (!record.document || origins.size === 0) return record;
  const renamed = new Map([...origins].map(([now, old]) => [old, now]));
  const edges = listAt(record.data, 'edges')
    .filter(isData)
    .map((edge) => ({ ...edge, to: renamed.get(String(edge.to)) ?? edge.to }));
  return { ...record, data: { ...record.data, edges: edges.length > 0 ? edges : undefined } };
}

/** Healing a record's refs is no review of what it says. */
function revises(change: RecordChange | undefined): boolean {
  if (!change) return false;
  return (
    change.fields.some(({ field }) => field !== 'document') ||
    change.evidence_added.length > change.evidence_removed.length
  );
}

/** A healed record no longer holds its old refs, but they say what its code was. */
async function followOldRefs(after: Knowledge, records: KnownRecord[]): Promise<void> {
  const held = unique(records.flatMap(({ mentions }) => mentions.map(({ ref }) => ref)));
  const old = held.filter((ref) => !after.refs.has(ref));
  for (const [ref, found] of await resolveRefs(after, old)) {
    after.refs.set(ref, found);
  }
}

function titlesOfTargets(
  changes: RecordChange[],
  before: Knowledge,
  after: Knowledge,
): Report['titles'] {
  const named = changes.flatMap(({ edges_added, edges_removed, superseded_by = [] }) => [
    ...[...edges_added, ...edges_removed].map(({ to }) => to),
    ...superseded_by,
  ]);
  const known = named.flatMap((ref) => after.records.get(ref) ?? before.records.get(ref) ?? []);
  return Object.fromEntries(known.map(({ ref, title }) => [ref, title]));
}

export const diff = operation({
  summary: 'Show what a change does to the knowledge',
  inputs: {
    range: optionalArgument(
      text(
        'range',
        '<rev>, <a>..<b> or <a>...<b>, where a side may be checkpoint:<n>. Without one, the uncommitted changes',
      ),
    ),
    staged: flag('Compare with the staged files'),
    path: PATH_FILTER,
    format: orElse(choice('format', 'What to print', ['text', 'markdown', 'json']), 'text'),
    flows: flag('Add the pathways and features that the change touches'),
    context: flag(
      'With --format markdown: give the governing records even when there is no report',
    ),
    exitCode: flag('Exit 2 when there is a report'),
  },
  examples: ['recon diff', 'recon diff origin/main...HEAD --format markdown'],
  run: reportOn,
  fails: (report, { exitCode }) => exitCode && !report.empty,
});
