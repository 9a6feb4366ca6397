import type { FileChange } from '../git/tree.ts';
import type { Knowledge } from '../knowledge/records/knowledge.ts';
import { groupBy, lazy, remember } from '../platform/collections.ts';
import type { Check } from '../records/evidence.ts';
import { splitRef } from '../records/refs.ts';
import { lookUp, resolveRefs } from '../refs/ref-states.ts';
import type { CheckResult, Hit, Rule } from '../rules/model/check-type.ts';
import { runCheck } from '../rules/run.ts';
import type { Finding } from './findings/finding.ts';
import type { FollowRef } from './findings/new-hits.ts';

/** An earlier tree, with the ways to tell what its places and records are in the later one. */
export interface Base extends Knowledge {
  follow: FollowRef;
  /** Old ref → new ref, for each document that is the same record under another name. */
  renamed: Map<string, string>;
  changes: FileChange[];
  /** How one of its rules goes in the changed files and at some hits of the later tree. Without those, in all its scope. */
  resultOf(check: Check, hits?: Hit[]): Promise<CheckResult>;
}

/** A base, with what is wrong in its records, and the rule that each of the later tree's rules was there. */
export interface Earlier extends Base {
  findings: Finding[];
  formerOf(check: Check): Rule | undefined;
}

export async function baseOf(
  before: Knowledge,
  after: Knowledge,
  changes: FileChange[],
): Promise<Base> {
  const follow = followBetween(before, after, changes);
  const renamed = new Map<string, string>();
  for (const { ref, document } of before.records.values()) {
    const now =
      document &&
      !after.records.has(ref) &&
      after.recordOfDocument(splitRef(await follow(`file:${document.path}`)).target);
    if (now && !before.records.has(now)) renamed.set(ref, now);
  }
  // A healed record no longer holds its old refs, but they say what its code was.
  const old = [...before.refs.keys()].filter((ref) => !after.refs.has(ref));
  for (const [ref, found] of await resolveRefs(after, old)) after.refs.set(ref, found);
  const resultOf = (check: Check, hits?: Hit[]) => {
    // What a transitive rule finds in a file depends on the other files that lead there.
    const focus =
      hits && !check.transitive
        ? new Set([...changes, ...hits].map(({ path }) => path))
        : undefined;
    return runCheck(before, check, (ref) => before.refs.get(ref), { focus });
  };
  return { ...before, follow, renamed, changes, resultOf };
}

function followBetween(before: Knowledge, after: Knowledge, changes: FileChange[]): FollowRef {
  const [old, now] = [before.view.tree, after.view.tree];
  const copies = lazy(() =>
    groupBy(
      changes.filter((change) => !change.before),
      (change) => change.after,
    ),
  );
  const change = lazy(async () => {
    const { Change } = await import('../refs/moves/successors.ts');
    return new Change(after.view.facts, changes, { before: old, after: now }, (folder) =>
      before.view.hasFolder(folder),
    );
  });
  const search = async (ref: string) => {
    if ((await lookUp(after, ref)).state !== 'missing') return ref;
    const { type, target } = splitRef(ref);
    const isFile = type !== 'symbol' && old.files.has(target);
    if (type === 'import' && !isFile && !before.view.hasFolder(target)) return ref;
    const copy = isFile && copies().get(old.files.get(target))?.shift();
    if (copy) return `${type}:${copy.path}`;
    const own = type === 'import' ? `${isFile ? 'file' : 'package'}:${target}` : ref;
    const { successor } = await (await change()).successorOf(own);
    return successor ? `${type}:${splitRef(successor).target}` : ref;
  };
  const known = new Map<string, Promise<string>>();
  return (ref) => remember(known, ref, () => search(ref));
}
