import type { Finding } from '../../analysis/findings/finding.ts';
import type { Touched } from '../../analysis/review/touched.ts';
import { isAncestor } from '../../git/revisions.ts';
import { type Baseline, newsSince } from '../../workspace/news.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { checkInput } from '../contract/check-input.ts';
import { type Brief, briefsFor } from './briefing.ts';
import { type HookCall, pathsOf } from './call.ts';
import type { Conversation } from './conversation.ts';

/** What an agent is to hear at one moment. */
export interface Advice {
  paths: string[];
  briefs: Brief[];
  findings: Finding[];
  /** After an edit: all that is wrong now. */
  told?: Baseline;
  /** At the end: the records whose code changed, and the refs that `heal` would rewrite. */
  reread: Touched[];
  moved: number;
}

export const NO_ADVICE: Advice = { paths: [], briefs: [], findings: [], reread: [], moved: 0 };

/** Notes what is wrong before the work begins, so that the agent is never blamed for it. */
export function beginWork(workspace: Workspace, conversation: Conversation): Promise<void> {
  return workspace.read(async (_, snapshot) => {
    const { now: baseline } = await newsSince(snapshot, undefined, 'hurried');
    conversation.told = baseline;
    const { head = null, fingerprint = '', dirty = new Map() } = workspace.seen ?? {};
    conversation.start = {
      head,
      fingerprint,
      dirty: Object.fromEntries([...dirty].map(([path, entry]) => [path, entry ?? null])),
      baseline,
    };
  });
}

export function aroundEdit(
  workspace: Workspace,
  conversation: Conversation,
  call: HookCall,
  isDone: boolean,
): Promise<Advice> {
  const paths = pathsOf(call, workspace.repository);
  return workspace.read(async (db, snapshot) => {
    const briefs = briefsFor(db, paths, conversation.shown[call.agent] ?? []);
    if (!isDone || paths.length === 0) return { ...NO_ADVICE, paths, briefs };
    const { news, now } = await newsSince(snapshot, conversation.told ?? NOTHING_WRONG, 'ready');
    return { ...NO_ADVICE, paths, briefs, findings: ofEdit(news, paths), told: now };
  });
}

/** One review of all that changed since the start, by whatever tool. Nothing in it is said at a second end. */
export async function atTheEnd(workspace: Workspace, conversation: Conversation): Promise<Advice> {
  const { start, reviewed } = conversation;
  const news = await workspace.read(async (_, snapshot) =>
    workspace.seen?.fingerprint === start?.fingerprint
      ? undefined
      : (await newsSince(snapshot, start?.baseline, 'patient')).news,
  );
  if (!start || !news) return NO_ADVICE;
  const { diff } = await import('../review/diff.ts');
  // After a switch of branch, only the uncommitted work is the agent's.
  const since =
    start.head && isAncestor(workspace.repository, start.head, 'HEAD') ? start.head : 'HEAD';
  const { touched, findings } = await diff.run(
    workspace,
    checkInput(diff.inputs, { range: since }),
  );
  const isOwn = (file: string) =>
    !Object.hasOwn(start.dirty, file) ||
    start.dirty[file] !== (workspace.seen?.dirty.get(file) ?? null);
  const isNew = (key: string) => !reviewed.includes(key);
  const keysOf = ({ key, hits = [] }: Finding) =>
    hits.length > 0 ? hits.map(({ at, what }) => `${key} ${at} ${what}`) : [key];
  const ofChange = new Set(findings.map(({ key }) => key));
  const unsaid = [
    ...news.filter(({ key }) => ofChange.has(key)),
    ...findings.filter(({ code }) => code === 'weakened_rule'),
  ].filter((finding) => keysOf(finding).some(isNew));
  const advice = {
    ...NO_ADVICE,
    findings: unsaid.filter(({ moved_to }) => !moved_to),
    reread: touched.filter(({ ref, code }) => isNew(ref) && code.some(({ file }) => isOwn(file))),
    moved: unsaid.filter(({ moved_to }) => moved_to).length,
  };
  reviewed.push(...unsaid.flatMap(keysOf), ...advice.reread.map(({ ref }) => ref));
  return advice;
}

const NOTHING_WRONG: Baseline = { keys: [], violations: {}, unknown: [] };

/** A move is for `heal`, and a violation in another file is not this edit's. */
function ofEdit(news: Finding[], paths: string[]): Finding[] {
  return news.flatMap((finding) => {
    const hits = finding.hits?.filter(({ path }) => paths.includes(path));
    return finding.moved_to || (finding.hit_count && !hits?.length) ? [] : { ...finding, hits };
  });
}
