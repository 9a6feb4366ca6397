import type { EntryPoint } from '../../flows/entries.ts';
import { tryGit } from '../../git/run.ts';
import { commitTree, type Tree } from '../../git/tree.ts';
import { remember } from '../../platform/collections.ts';
import type { RefState } from '../../records/refs.ts';
import type { Facts } from '../../snapshot/facts/facts.ts';
import { TreeView } from '../../snapshot/tree/tree-view.ts';
import type { Db } from '../../sqlite/sqlite.ts';
import { entriesOfTree } from './of-tree.ts';
import { storedSurvey } from './stored.ts';

/** An `entry:` ref, with the path of a record that has it. */
type Anchor = { ref: string; path: string };

async function entryStates(
  view: TreeView,
  entries: EntryPoint[],
  anchors: Anchor[],
): Promise<Map<string, RefState>> {
  const { repository } = view.facts;
  const { head } = view.tree;
  const byCommit = new Map<string, Promise<EntryPoint[]>>();
  const whenCommitted = async (path: string) => {
    if (!head) return [];
    const commit = tryGit(repository, ['log', '-1', '--format=%H', head, '--', path]) || head;
    return remember(byCommit, commit, async () =>
      entriesOfTree(await TreeView.of(view.facts, commitTree(repository, commit))),
    );
  };

  const present = new Set(entries.map(({ ref }) => ref));
  const states = new Map<string, RefState>();
  for (const { ref, path } of anchors) {
    if (present.has(ref)) states.set(ref, { state: 'resolved', target: ref });
    if (states.has(ref)) continue;
    const target = successorOf(ref, await whenCommitted(path), entries);
    states.set(ref, target ? { state: 'moved', target } : { state: 'missing', target: ref });
  }
  return states;
}

/** An entry point has moved if its named handler now serves exactly one new one, of the same method. */
function successorOf(ref: string, then: EntryPoint[], now: EntryPoint[]): string | undefined {
  const identityOf = ({ handlers: [first], label }: EntryPoint) =>
    first && first.end === undefined ? `${/^[A-Z]+ /.exec(label)} ${first.symbol}` : undefined;
  const old = new Map(then.map((entry) => [entry.ref, identityOf(entry)]));
  const identity = old.get(ref);
  const [only, other] = now.filter(
    (entry) => identity && identityOf(entry) === identity && !old.has(entry.ref),
  );
  return other ? undefined : only?.ref;
}

export async function updateEntryStates(db: Db, view: TreeView, anchors: Anchor[]): Promise<void> {
  const sql = 'UPDATE ref_states SET state = ?, target = ?, note = NULL WHERE ref = ?';
  for (const [ref, found] of await entryStates(view, storedSurvey(db).entries, anchors)) {
    db.run(sql, found.state, found.target, ref);
  }
}

export async function entryStatesOfTree(
  facts: Facts,
  tree: Tree,
  anchors: Anchor[],
): Promise<Map<string, RefState>> {
  const view = await TreeView.of(facts, tree);
  return entryStates(view, await entriesOfTree(view), anchors);
}
