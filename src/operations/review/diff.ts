import type { Repository } from '../../git/repository.ts';
import { fetching } from '../../git/repository.ts';
import { messagesBetween, webAddressOf } from '../../git/revisions.ts';
import type { FileChange } from '../../git/tree.ts';
import { concerns, type Knowledge, type KnownRecord } from '../../knowledge/records/knowledge.ts';
import type { UpstreamChange } from '../../knowledge/upstreams/changes.ts';
import { unique } from '../../platform/collections.ts';
import { isWithin } from '../../platform/paths.ts';
import { isData, listAt } from '../../records/fields.ts';
import { type RecordName, recordNamed } from '../../records/record.ts';
import { isReconPath } from '../../records/record-paths.ts';
import { isUpstreamPath } from '../../records/upstream-paths.ts';
import type { Base, Earlier } from '../../review/between-trees.ts';
import { compare } from '../../review/compare.ts';
import { type Ranked, type Relevant, rankContext } from '../../review/context.ts';
import type { Finding } from '../../review/findings/finding.ts';
import { forReviewers, mendsOf } from '../../review/for-reviewers.ts';
import { aboutPath } from '../../review/judge.ts';
import { changeOf, emptyChange, type RecordChange } from '../../review/record-changes.ts';
import { CodeReview, type Touched } from '../../review/touched.ts';
import type { Waiver } from '../../review/weakened.ts';
import { withSnapshots } from '../../workspace/snapshot/of-tree.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { choice, flag, optionalArgument, orElse, PATH_FILTER, text } from '../contract/inputs.ts';
import { operation } from '../contract/operation.ts';
import type { ChangeNotes } from '../flows/change-notes.ts';
import type { Side } from './sides.ts';
import { pathIn, sidesOf } from './sides.ts';

export interface Report {
  from: string;
  to: string;
  /** Whether there is nothing for a reviewer to look at. */
  empty: boolean;
  /** Those that the change adds. They lead the report. */
  waivers: Waiver[];
  /** All that `verify` would find in the change, and notes on the rules that it loosens. */
  findings: Finding[];
  /** The upstreams whose copies came, changed or went. */
  upstreams: UpstreamChange[];
  records: RecordChange[];
  /** Governing records whose code changed while they did not. */
  touched: Touched[];
  /** Records with only package or auto links to what changed. They never make a report alone. */
  nearby: RecordName[];
  /** Every governing record of the changed code, the most relevant first. It never makes a report. */
  context: Relevant[];
  /** The start of the address of each file on the repository's host, if that is known. */
  web: string | null;
  mends: Finding[];
  flows?: ChangeNotes;
  /** The titles of the records that changed edges point at. */
  titles: Record<string, string>;
}

interface Comparison extends Pick<Report, 'records'> {
  /** Records that bind code on both sides and that nobody revised, with the refs that they had. */
  unrevised: KnownRecord[];
}

/** What a change does to the knowledge. It reads two trees, and leaves the index as it is. */
export async function reportBetween(
  workspace: Workspace,
  input: { path?: string; flows?: boolean },
  sides: (repository: Repository) => Promise<[Side, Side]>,
): Promise<Report> {
  const facts = await workspace.facts(fetching(workspace.repository));
  return withSnapshots(facts, async (snapshots) => {
    const [from, to] = await sides(facts.repository);
    const path =
      input.path === undefined ? '.' : pathIn(workspace, input.path, [from.tree, to.tree]);
    const { bases, after, findings, waivers } = await compare(facts, [from.tree], to.tree, {
      path,
      target: from.target,
    });
    const [before] = bases as [Earlier];
    const { changes } = before;
    const breaks = forReviewers(findings);
    const mends = aboutPath(await mendsOf(before, after), path, [before, after]);
    const { records, unrevised } = await compareRecords(before, after, path);
    const review = new CodeReview(before, after, changes);
    const ranked = contextOf(before, after, changes, path);
    const { touched, nearby } = await review.review(unrevised, ranked);
    const isTouched = ({ ref }: Relevant) => Number(touched.some((one) => one.ref === ref));
    const context = ranked.map(({ item }) => item).sort((a, b) => isTouched(b) - isTouched(a));
    const flows = input.flows
      ? await (await import('../flows/change-notes.ts')).notesBetween(
          await snapshots.of(from.tree),
          await snapshots.of(to.tree),
        )
      : undefined;

    const upstreams = changes.some((change) => isUpstreamPath(change.path))
      ? await (await import('../../knowledge/upstreams/changes.ts')).changedUpstreams(
          before.view,
          after.view,
        )
      : [];
    const lists = [
      upstreams.filter(({ old_url }) => old_url),
      waivers,
      breaks,
      records,
      touched,
      mends,
      flows?.pathways ?? [],
    ];
    const empty = lists.every((list) => list.length === 0);
    const reported = new Set(
      [...breaks.map(({ record }) => record), ...records].map((one) => one?.ref),
    );
    const others = empty ? [] : nearby.filter(({ ref }) => !reported.has(ref));
    return {
      from: from.name,
      to: to.name,
      empty,
      waivers,
      findings,
      upstreams,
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
  path: string,
): Ranked[] {
  const { view } = after;
  const documents = new Set(
    [before, after].flatMap(({ records }) =>
      [...records.values()].map(({ document }) => document?.path),
    ),
  );
  const changed = changes
    .map((change) => change.path)
    .filter((file) => !isReconPath(file) && !documents.has(file) && isWithin(file, path));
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

async function compareRecords(before: Base, after: Knowledge, path: string): Promise<Comparison> {
  const found: Comparison = { records: [], unrevised: [] };
  const origins = new Map([...before.renamed].map(([old, now]) => [now, old]));
  for (const ref of unique([...after.records.keys(), ...before.records.keys()])) {
    if (before.renamed.has(ref)) continue;
    const [old, now] = [before.records.get(origins.get(ref) ?? ref), after.records.get(ref)];
    // A file that does not load is not a record that is gone.
    if (before.recordAt(ref) === 'broken' || after.recordAt(ref) === 'broken') continue;
    if ([old, now].every((one) => !one || (one.document?.guide && !one.document.own))) continue;
    // What is left of an upstream's record that went is a finding, and no new record.
    if (!old && now?.data.upstream && !now.origin) continue;
    if (![old, now].some((one) => one && concerns(one, path))) continue;
    const change = await changeOf(old && withTargets(old, before.renamed), now);
    if (old?.supersededBy.length === 0 && now && now.supersededBy.length > 0) {
      const own = change ?? emptyChange(now);
      found.records.push({ ...own, change: 'superseded', superseded_by: now.supersededBy });
    } else if (change) {
      found.records.push(change);
    }
    if (
      old &&
      now &&
      (now.kind.reviewed || (old.governs && now.governs)) &&
      !revises(change) &&
      !now.document?.guide
    ) {
      found.unrevised.push({ ...now, mentions: old.mentions });
    }
  }
  return found;
}

/** A document's link to one that was renamed is the same link. */
function withTargets(record: KnownRecord, renamed: Map<string, string>): KnownRecord {
  if (!record.document || renamed.size === 0) return record;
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
  run: (workspace, input) =>
    reportBetween(workspace, input, (repository) =>
      sidesOf(workspace, repository, input.range, input.staged),
    ),
  fails: (report, { exitCode }) => exitCode && !report.empty,
});
