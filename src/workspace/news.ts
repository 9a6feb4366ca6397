import { join } from 'node:path';
import { commitTree, contentChanges, resolveCommit } from '../git/tree.ts';
import { groupBy, lazy, uniqueBy } from '../platform/collections.ts';
import { readIfPresent, writeAtomically } from '../platform/files.ts';
import { asRecord, parseJson } from '../platform/json.ts';
import { sameValue } from '../records/fields.ts';
import { isReconPath } from '../records/record-paths.ts';
import type { Finding } from '../review/findings/finding.ts';
import type { Sighting } from '../review/findings/new-hits.ts';
import type { Hit, Ruling } from '../rules/model/check-type.ts';
import { readJson } from '../sqlite/index-file.ts';
import type { Places } from '../sqlite/places.ts';
import { deferredChecks, rulingsSoFar } from '../store/queries/results.ts';
import type { Selection } from './snapshot/findings.ts';
import type { Snapshot } from './snapshot/snapshot.ts';
import { versionOf } from './stored-index.ts';

/** What has been seen to be wrong: findings by their keys, and violations by their record and type of rule. */
export interface Baseline {
  keys: string[];
  violations: Record<string, Sighting[]>;
  /** The rules that had not been run yet. Whatever they first find was there before. */
  unknown: string[];
  /** While some are unknown: the index's version and the commit at which they were first passed over. */
  since?: [version: string | undefined, head: string | undefined];
  /** The names in guides that syncs saw go, and that have been looked into. */
  lost?: string[];
}

/** What is worth interrupting for: files that do not load, then failing rules, then refs that broke or moved. */
export async function breakages(snapshot: Snapshot, pace: Selection['pace']): Promise<Finding[]> {
  const findings = await snapshot.findings({ topics: ['files', 'rules', 'refs'], pace });
  const rank = ({ type, moved_to }: Finding) =>
    ['record', 'check', 'ref'].indexOf(type) + Number(moved_to !== undefined);
  return uniqueBy(findings, ({ key }) => key)
    .filter(
      ({ code, severity }) =>
        severity === 'error' || !/^(typo|unchecked_ref|mended_violation)$/.test(code),
    )
    .sort((a, b) => rank(a) - rank(b));
}

const nameOf = ({ owner, check }: Ruling) => `${owner} ${check.type}`;

/** The findings that a baseline lacks, each with only its new violations, and the baseline that has them. */
export async function newsSince(
  snapshot: Snapshot,
  before: Baseline | undefined,
  pace: Selection['pace'],
  mayBeNew: (hit: Hit) => boolean = () => false,
): Promise<{ news: Finding[]; now: Baseline }> {
  const findings = await breakages(snapshot, pace);
  const rules = rulingsSoFar(snapshot, 'failing or indebted');
  const now: Baseline = {
    keys: findings.filter(({ hit_count }) => !hit_count).map(({ key }) => key),
    violations: {},
    unknown: [],
  };
  const added = new Set<Hit>();
  for (const [name, same] of groupBy(rules, nameOf)) {
    const hits = same.flatMap((ruling) => [...(ruling.tolerated ?? []), ...ruling.hits]);
    const isKnown = before !== undefined && !before.unknown.includes(name);
    const old = before?.violations[name] ?? [];
    if (same.some(({ state }) => state === 'deferred')) {
      if (!isKnown) now.unknown.push(name);
      if (hits.length === 0) {
        now.violations[name] = old;
        continue;
      }
    }
    now.violations[name] = hits.map(({ at, what, excerpt, line, size }) => ({
      at,
      what,
      excerpt,
      line,
      size,
    }));
    for (const hit of isKnown ? [] : hits.filter(mayBeNew)) added.add(hit);
    if (!isKnown || hits.length === 0 || sameValue(now.violations[name], old)) continue;
    const { addedSince } = await import('../review/findings/new-hits.ts');
    for (const hit of await addedSince(
      await snapshot.around(),
      hits,
      old,
      same[0]?.check.type ?? '',
    ))
      added.add(hit);
  }
  const news: Finding[] = [];
  const keys = new Set(before?.keys);
  for (const finding of before ? findings : []) {
    const ruling =
      finding.hit_count &&
      rules.find(({ owner, line }) => owner === finding.record?.ref && line === finding.line);
    const fresh = ruling ? ruling.hits.filter((hit) => added.has(hit)) : [];
    const hits = fresh.filter(
      ({ unexplained = false }) => unexplained === (finding.code === 'unchecked_evidence'),
    );
    if (ruling && hits.length > 0)
      news.push({
        ...finding,
        ...(await import('../review/findings/of-rules.ts')).aboutHits(ruling.check, hits),
      });
    else if (!ruling && !keys.has(finding.key)) news.push(finding);
  }
  now.lost = readJson<string[]>(snapshot.db, 'lost names');
  const unseen = before ? (now.lost ?? []).filter((name) => !before.lost?.includes(name)) : [];
  return {
    news: [...news, ...(unseen.length > 0 ? await mentionsOfLost(snapshot, unseen) : [])],
    now,
  };
}

/** Each name follows the number of the sync that saw it go. */
async function mentionsOfLost(snapshot: Snapshot, lost: string[]): Promise<Finding[]> {
  const [{ staleMentions }, { findingOfMention }, { governingGuides }] = await Promise.all([
    import('../knowledge/mentions/stale.ts'),
    import('../review/findings/of-history.ts'),
    import('../store/queries/knowledge.ts'),
  ]);
  const names = lost.map((name) => name.slice(name.indexOf(' ') + 1));
  const stale = await staleMentions(await snapshot.around(), governingGuides(snapshot), names);
  return uniqueBy(stale.map(findingOfMention), ({ key }) => key);
}

/**
 * What has not been reported yet, which from now on counts as reported. That is kept beside the
 * index, so a rebuild neither repeats nor swallows news. A worktree's first findings are no news:
 * nothing changed for the worse there.
 */
export async function takeNews(
  snapshot: Snapshot,
  places: Places,
  pace: Selection['pace'],
): Promise<Finding[]> {
  const file = baselinePath(places);
  const [seenAt, written = ''] = readIfPresent(file)?.split('\n') ?? [];
  const stamp = () => `${versionOf(snapshot.db)} ${deferredChecks(snapshot, 'live').length}`;
  if (seenAt === stamp() && (pace === 'ready' || seenAt.endsWith(' 0'))) return [];
  const before = asRecord(parseJson(written)) as Baseline | undefined;
  const { since } = before ?? {};
  const hasMovedOn = since && since[0] !== versionOf(snapshot.db);
  const mayBeNew = hasMovedOn ? await changedSince(snapshot, since[1]) : undefined;
  const { news, now } = await newsSince(snapshot, before, pace, mayBeNew);
  if (now.unknown.length > 0) now.since = since ?? [versionOf(snapshot.db), snapshot.head];
  const text = `${stamp()}\n${JSON.stringify(now)}`;
  if (text !== `${seenAt}\n${written}`) writeAtomically(file, text, { durable: false });
  return news;
}

/** For a rule that never ran on the earlier tree: a violation is new if its file, or any record, has changed since. */
async function changedSince(snapshot: Snapshot, head: string | undefined) {
  const { facts, tree } = await snapshot.view();
  const paths = lazy(() => {
    const commit = head ? resolveCommit(facts.repository, head) : undefined;
    return contentChanges(commitTree(facts.repository, commit), tree).map(({ path }) => path);
  });
  const changed = lazy(() => (paths().some(isReconPath) ? undefined : new Set(paths())));
  return ({ path }: Hit) => changed()?.has(path) ?? true;
}

function baselinePath(places: Places): string {
  return join(places.own, 'reported.json');
}

/** Adds to a first baseline what the rules that it did not wait for have found. No other news counts as reported. */
export async function completeBaseline(snapshot: Snapshot, places: Places): Promise<void> {
  const [seenAt, written = ''] = readIfPresent(baselinePath(places))?.split('\n') ?? [];
  const before = asRecord(parseJson(written)) as Baseline | undefined;
  if (!before?.unknown.length || before.since?.[0] !== versionOf(snapshot.db)) return;
  const { now } = await newsSince(snapshot, undefined, 'ready');
  for (const name of before.unknown) before.violations[name] = now.violations[name] ?? [];
  writeAtomically(
    baselinePath(places),
    `${seenAt}\n${JSON.stringify({ ...before, unknown: now.unknown, since: now.unknown.length > 0 ? before.since : undefined })}`,
    { durable: false },
  );
}
