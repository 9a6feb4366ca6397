import { join } from 'node:path';
import { withFiles } from '../../git/tree.ts';
import { unique } from '../../platform/collections.ts';
import { lstatIfPresent, readIfPresent } from '../../platform/files.ts';
import { isProse } from '../../records/documents/logs.ts';
import { isReconPath } from '../../records/record-paths.ts';
import type { Finding } from '../../review/findings/finding.ts';
import type { Touched } from '../../review/touched.ts';
import { findCheckType } from '../../rules/check-types.ts';
import { sightOf } from '../../snapshot/tree/tree-view.ts';
import { scopesOf } from '../../store/queries/governing.ts';
import { rulesAsText } from '../../store/queries/results.ts';
import { indexedFiles, storedConfig } from '../../store/queries/surroundings.ts';
import { newsSince } from '../../workspace/news.ts';
import type { Snapshot } from '../../workspace/snapshot/snapshot.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import type { Report } from '../review/diff.ts';
import type { Brief } from './briefing.ts';
import { briefsFor } from './briefing.ts';
import type { Conversation } from './conversation.ts';
import type { Host } from './hosts.ts';
import { isAmong, keysOf, lookAt, narrowed, stepBetween } from './own-changes.ts';

type Weakening = Pick<Finding, 'record' | 'path' | 'message'>;

/** What an agent is to hear at one moment. */
export interface Advice {
  paths: string[];
  briefs: Brief[];
  findings: Finding[];
  /** The rules that its work switched off or loosened. */
  weakened: Weakening[];
  /** At the end: the records whose code changed, and the refs that `heal` would rewrite. */
  reread: Touched[];
  moved: number;
}

const NO_ADVICE: Advice = {
  paths: [],
  briefs: [],
  findings: [],
  weakened: [],
  reread: [],
  moved: 0,
};

/** One conversation at work in one work tree. */
export interface Work {
  workspace: Workspace;
  host: Host;
  conversation: Conversation;
  others(since: number): Conversation[];
}

const MOST_KEPT_RECORDS = 200;

const mayHoldRules = (path: string) => isReconPath(path) || isProse(path);

/** Names all that makes a rule as strict as it is, so that a change to that is noticed at no cost. */
function rulesIn(snapshot: Snapshot): string[] {
  const { crc32 } = process.getBuiltinModule('node:zlib');
  return [...rulesAsText(snapshot), sightOf(storedConfig(snapshot.db))].map((text) =>
    crc32(text).toString(36),
  );
}

/** Notes what is wrong before the work begins, so that the agent is never blamed for it. */
export function beginWork({ workspace, conversation }: Work): Promise<void> {
  return workspace.read(async (snapshot) => {
    const { now: baseline } = await newsSince(snapshot, undefined, 'hurried');
    const look = lookAt(workspace);
    const uncommitted = (workspace.seen?.uncommitted ?? [])
      .filter(isReconPath)
      .slice(0, MOST_KEPT_RECORDS);
    const records = uncommitted.flatMap((path) => {
      const file = join(workspace.repository.top, path);
      return lstatIfPresent(file)?.isFile() ? [[path, readIfPresent(file)]] : [];
    });
    const start = {
      ...look,
      baseline,
      records: Object.fromEntries(records),
      rules: rulesIn(snapshot),
    };
    Object.assign(conversation, {
      start,
      look,
      told: baseline,
      files: {},
      unclaimed: [],
      caused: [],
      foreign: [],
    });
  });
}

export function beforeEdit(
  { workspace, host }: Work,
  paths: string[],
  shown: string[],
  replaced: string[],
): Promise<Advice> {
  return workspace.read(async (snapshot) => ({
    ...NO_ADVICE,
    paths,
    briefs: await briefsFor(snapshot, paths, shown, workspace.repository, host, replaced),
  }));
}

/** The report on all that has changed since the work began, by the rules as they were then. */
async function reportSinceStart({ workspace, conversation: { start } }: Work): Promise<Report> {
  const [{ reportBetween }, { revisionTree }] = await Promise.all([
    import('../review/diff.ts'),
    import('../review/sides.ts'),
  ]);
  return reportBetween(workspace, {}, async (repository) => {
    const tree = await workspace.currentTree(repository);
    const records = Object.entries(start?.records ?? {}).map(
      ([path, text]) => [path, Buffer.from(text)] as const,
    );
    const base = revisionTree(repository, start?.head ?? tree.head);
    return [
      { name: 'the start', tree: withFiles(base, new Map(records)) },
      { name: 'now', tree },
    ];
  });
}

/** Keeps what has not been said yet, and counts it as said. */
function once<T>({ reviewed }: Conversation, items: T[], keysOfItem: (item: T) => string[]): T[] {
  const unsaid = items.filter((item) => keysOfItem(item).some((key) => !reviewed.includes(key)));
  reviewed.push(...unsaid.flatMap(keysOfItem));
  return unsaid;
}

/** The rules that the conversation itself has loosened, in a record, in its document or in the config. */
function weakenedIn(
  { findings, records, waivers }: Report,
  conversation: Conversation,
  paths: string[],
): Weakening[] {
  const isOwn = ({ path, record }: Weakening) =>
    paths.includes(path) ||
    records.some(
      ({ ref, change }) => ref === record?.ref && change !== 'changed' && paths.some(mayHoldRules),
    );
  const waived = waivers.map(({ record, reason }) => ({
    message: `is waived: ${reason}`,
    path: record.path,
    record,
  }));
  const weakened = [...findings.filter(({ severity }) => severity === 'note'), ...waived].filter(
    isOwn,
  );
  return once(conversation, weakened, ({ record, message }) => [
    `weakened ${record?.ref} ${message}`,
  ]);
}

/** Takes in what has changed since the latest look, and returns the conversation's own part of it. */
async function advance(
  { workspace, conversation, others }: Work,
  snapshot: Snapshot,
  tool: Parameters<typeof stepBetween>[3],
): Promise<{ own: string[]; news: Finding[] }> {
  const now = lookAt(workspace);
  const before = conversation.look ?? conversation.start ?? { ...now, fingerprint: '', dirty: {} };
  const isSame = before.fingerprint === now.fingerprint;
  const step = stepBetween(
    workspace.repository,
    [before, now],
    isSame ? [] : others(before.time),
    tool,
  );
  if (isSame && step.own.length === 0) return { own: [], news: [] };
  const { news, now: told } = await newsSince(snapshot, conversation.told, 'ready');
  const { unclaimed, isMixed } = step;
  // A stash takes the user's files away and brings them back.
  const isAsAtStart = (path: string) =>
    path in now.dirty && now.dirty[path] === conversation.start?.dirty[path];
  const isEdit = tool !== undefined && 'paths' in tool;
  const own = step.own.filter((path) => isEdit || !isAsAtStart(path));
  // What another conversation caused, or what was there at the start and came back, is not its doing.
  const { baseline, time = 0 } = conversation.start ?? {};
  const theirs = new Set(news.length > 0 ? others(time).flatMap((other) => other.caused) : []);
  const sinceStart =
    baseline && news.length > 0 ? (await newsSince(snapshot, baseline, 'ready')).news : news;
  const fresh = new Set(sinceStart.map(({ key }) => key));
  const caused = narrowed(
    news.filter(({ key }) => fresh.has(key) || baseline?.unknown.length),
    (key, places) =>
      (!theirs.has(key) ||
        conversation.caused.includes(key) ||
        (isEdit && own.includes(places[0] ?? ''))) &&
      ((own.length > 0 && !isMixed) || isAmong(places, own)),
  );
  const mine = new Set(caused.flatMap(keysOf));
  const foreign = isMixed
    ? narrowed(news, (key, places) => !mine.has(key) && !isAmong(places, unclaimed))
    : [];
  const entries = own.length > 0 ? indexedFiles(snapshot.db) : undefined;
  Object.assign(conversation, {
    look: now,
    told,
    files: {
      ...conversation.files,
      ...Object.fromEntries(own.map((path) => [path, entries?.get(path) ?? null])),
    },
    unclaimed: unique([...conversation.unclaimed, ...unclaimed]),
    caused: unique([...conversation.caused, ...mine]),
    foreign: unique([...conversation.foreign, ...foreign.flatMap(keysOf)]),
  });
  return { own, news: caused };
}

/** After an edit, which names its `paths`, or after a shell command. */
export async function afterTool(
  work: Work,
  tool: { paths: string[] } | { durationMs?: number },
  shown: string[],
): Promise<Advice> {
  const { workspace, conversation, host } = work;
  const { start, told } = conversation;
  const { advice, needsReport } = await workspace.read(async (snapshot) => {
    // A read may run again, so it works on a copy.
    const draft = structuredClone(conversation);
    const { own: paths, news } = await advance({ ...work, conversation: draft }, snapshot, tool);
    const found = { ...NO_ADVICE, paths, findings: news.filter(({ moved_to }) => !moved_to) };
    if (paths.length === 0) return { advice: { ...found, draft }, needsReport: false };
    const rules = rulesIn(snapshot);
    const isLoosened =
      start?.rules?.some((rule) => !rules.includes(rule)) && paths.some(mayHoldRules);
    const isFrozen = scopesOf(snapshot, ['frozen']).some(({ glob }) => paths.some(glob.matches));
    const briefs = await briefsFor(snapshot, paths.slice(0, 20), shown, workspace.repository, host);
    return {
      advice: { ...found, briefs, draft },
      needsReport: isLoosened || isFrozen || !told,
    };
  });
  Object.assign(conversation, advice.draft);
  if (!start && advice.paths.length === 0) await beginWork(work);
  if (!needsReport) return advice;
  const report = await reportSinceStart(work);
  // Where this is the first that Recon hears of the work, the commit says what was wrong before.
  const ofChange = report.findings.filter(
    ({ code, check_type: type, severity }) =>
      (code === 'weakened_rule' && Object.keys(conversation.files).some(mayHoldRules)) ||
      (told ? type === 'frozen' : severity === 'error' && type !== 'changes_with'),
  );
  const own = narrowed(
    ofChange,
    (key, places) => conversation.caused.includes(key) || isAmong(places, advice.paths),
  );
  conversation.caused.push(...own.flatMap(keysOf));
  conversation.start ??= conversation.look && { ...conversation.look, dirty: {} };
  return {
    ...advice,
    findings: [
      ...advice.findings,
      ...once(conversation, own, (finding) => keysOf(finding).map((key) => `early ${key}`)),
    ],
    weakened: weakenedIn(report, conversation, advice.paths),
  };
}

/** One review of all that the conversation changed, by whatever tool. Nothing in it is said at a second end. */
export async function atTheEnd(work: Work): Promise<Advice> {
  const { workspace, conversation, others } = work;
  const { start } = conversation;
  if (!start) return NO_ADVICE;
  const { draft, news, paths } = await workspace.read(async (snapshot) => {
    const copy = structuredClone(conversation);
    await advance({ ...work, conversation: copy }, snapshot, undefined);
    const theirs =
      copy.unclaimed.length > 0
        ? others(start.time).flatMap(({ files }) => Object.keys(files))
        : [];
    const own = unique([
      ...Object.keys(copy.files),
      ...copy.unclaimed.filter((path) => !theirs.includes(path)),
    ]);
    const news = own.length > 0 ? (await newsSince(snapshot, start.baseline, 'patient')).news : [];
    return { draft: copy, news, paths: own };
  });
  Object.assign(conversation, draft);
  if (paths.length === 0) return NO_ADVICE;
  const report = await reportSinceStart(work);
  const isNews = ({ key, code, check_type: type }: Finding) =>
    (code === 'weakened_rule' && paths.some(mayHoldRules)) ||
    (code !== 'weakened_rule' && findCheckType(type)?.judge !== undefined) ||
    !start.baseline ||
    news.some((one) => one.key === key);
  const foreign = new Set([
    ...conversation.foreign,
    ...others(start.time).flatMap(({ caused }) => caused),
  ]);
  const isAlone = foreign.size === 0 && start.head === conversation.look?.head;
  const own = narrowed(
    report.findings
      .filter(isNews)
      .map(
        (finding) =>
          news.find(
            ({ key, hit_count }) => key === finding.key && !hit_count === !finding.hit_count,
          ) ?? finding,
      )
      // A rule about changes also sees what was uncommitted at the start.
      .flatMap((finding) =>
        findCheckType(finding.check_type)?.judge
          ? narrowed([finding], (_, places) => isAmong(places, paths))
          : finding,
      ),
    (key, places) =>
      conversation.caused.includes(key) ||
      (!foreign.has(key) && (isAlone || isAmong(places, paths))),
  );
  const unsaid = once(conversation, own, keysOf);
  return {
    ...NO_ADVICE,
    findings: unsaid.filter(({ moved_to }) => !moved_to),
    weakened: weakenedIn(report, conversation, paths),
    reread: once(
      conversation,
      report.touched.filter(({ code }) => code.some(({ file }) => paths.includes(file))),
      ({ ref }) => [ref],
    ),
    moved: unsaid.filter(({ moved_to }) => moved_to).length,
  };
}
