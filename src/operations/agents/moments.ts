import type { Touched } from '../../analysis/review/touched.ts';
import type { Db } from '../../db/sqlite.ts';
import { isAncestor } from '../../git/revisions.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { checkInput } from '../contract/check-input.ts';
import type { Brief } from './briefing.ts';
import { briefsFor } from './briefing.ts';
import type { HookCall } from './call.ts';
import { pathsOf } from './call.ts';
import type { Conversation } from './conversation.ts';
import type { Trouble } from './troubles.ts';

/** What an agent is to hear at one moment. */
export interface Advice {
  paths: string[];
  briefs: Brief[];
  troubles: Trouble[];
  /** At the end: the records whose code changed, and the refs that `heal` would rewrite. */
  reread: Touched[];
  moved: number;
}

export const NO_ADVICE: Advice = { paths: [], briefs: [], troubles: [], reread: [], moved: 0 };

async function troublesIn(
  workspace: Workspace,
  db: Db,
  only?: ReadonlySet<string>,
): Promise<Trouble[]> {
  return (await import('./troubles.ts')).troublesOf(workspace, db, only);
}

/** Notes what is wrong before the work begins, so that the agent is never blamed for it. */
export function beginWork(workspace: Workspace, conversation: Conversation): Promise<void> {
  return workspace.read(
    async (db) => {
      const problems = (await troublesIn(workspace, db)).map(({ key }) => key);
      const { head = null, fingerprint = '', dirty = new Map() } = workspace.seen ?? {};
      conversation.start = {
        head,
        fingerprint,
        dirty: Object.fromEntries([...dirty].map(([path, entry]) => [path, entry ?? null])),
        problems,
      };
    },
    { deferCode: true },
  );
}

export function aroundEdit(
  workspace: Workspace,
  conversation: Conversation,
  call: HookCall,
  isDone: boolean,
): Promise<Advice> {
  const paths = pathsOf(call, workspace.repository);
  return workspace.read(
    async (db) => {
      const known = new Set([...(conversation.start?.problems ?? []), ...conversation.told]);
      const troubles =
        isDone && paths.length > 0
          ? (await troublesIn(workspace, db, new Set(paths))).filter(({ key }) => !known.has(key))
          : [];
      return {
        ...NO_ADVICE,
        paths,
        troubles,
        briefs: briefsFor(db, paths, conversation.shown[call.agent] ?? []),
      };
    },
    { deferCode: true },
  );
}

/** One review of all that changed since the start, by whatever tool. Nothing in it is said at a second end. */
export async function atTheEnd(workspace: Workspace, conversation: Conversation): Promise<Advice> {
  const { start, reviewed } = conversation;
  const troubles = await workspace.read(
    (db) =>
      workspace.seen?.fingerprint === start?.fingerprint ? undefined : troublesIn(workspace, db),
    { deferCode: true },
  );
  if (!start || !troubles) return NO_ADVICE;
  const { diff } = await import('../review/diff.ts');
  // After a switch of branch, only the uncommitted work is the agent's.
  const since =
    start.head && isAncestor(workspace.repository, start.head, 'HEAD') ? start.head : 'HEAD';
  const { touched, breaks } = await diff.run(workspace, checkInput(diff.inputs, { range: since }));
  const isOwn = (file: string) =>
    !Object.hasOwn(start.dirty, file) ||
    start.dirty[file] !== (workspace.seen?.dirty.get(file) ?? null);
  const isNew = (key: string) => !reviewed.includes(key) && !start.problems.includes(key);
  const isBroken = new Set(breaks.map(({ record, path }) => record?.ref ?? path));
  const moves = breaks.filter(({ type, message }) => type === 'moved' && isNew(message));
  const advice = {
    ...NO_ADVICE,
    troubles: troubles.filter(
      ({ key, record, path }) => isNew(key) && isBroken.has(record?.ref ?? path),
    ),
    reread: touched.filter(({ ref, code }) => isNew(ref) && code.some(({ file }) => isOwn(file))),
    moved: moves.length,
  };
  reviewed.push(
    ...advice.troubles.map(({ key }) => key),
    ...advice.reread.map(({ ref }) => ref),
    ...moves.map(({ message }) => message),
  );
  return advice;
}
