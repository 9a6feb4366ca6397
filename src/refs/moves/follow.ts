import { unique } from '../../platform/collections.ts';
import type { RefState } from '../../records/refs.ts';
import type { TreeView } from '../../snapshot/tree/tree-view.ts';
import { History, UNCOMMITTED } from './history.ts';

const MOST_HOPS = 25;
const NO_HISTORY = 'this clone lacks the history that would show whether it moved';

/** Follows refs that are gone, change by change, until a successor is in the tree. */
export async function followAll(
  view: TreeView,
  refs: string[],
  exists: (ref: string) => Promise<boolean>,
  since = 0,
): Promise<Map<string, RefState>> {
  const history = new History(view, since);
  const states = new Map<string, RefState>();
  let trails = refs.map((ref) => [ref]);
  while (trails.length > 0) {
    const removals = await history.removalsOf(unique(trails.map((trail) => trail.at(-1) ?? '')));
    const going: string[][] = [];
    for (const trail of trails) {
      const [ref = '', last = ''] = [trail[0], trail.at(-1)];
      const removal = removals.get(last);
      const { successor, candidates } = removal
        ? await history.successorOf(last, removal)
        : { successor: undefined, candidates: [] };
      if (successor && (await exists(successor))) {
        states.set(ref, { state: 'moved', target: successor });
      } else if (successor && !trail.includes(successor) && trail.length < MOST_HOPS) {
        going.push([...trail, successor]);
      } else {
        const present: string[] = [];
        for (const candidate of candidates) if (await exists(candidate)) present.push(candidate);
        states.set(ref, {
          state: 'missing',
          target: ref,
          note: noteOn(removal, history.incomplete),
          cause: !removal && history.incomplete ? 'shallow' : undefined,
          candidates: present.length > 0 ? present : undefined,
        });
      }
    }
    trails = going;
  }
  return states;
}

function noteOn(removal: string | undefined, incomplete: boolean): string | undefined {
  if (removal === UNCOMMITTED) return 'removed in uncommitted work';
  if (removal) return `removed in ${removal.slice(0, 8)}`;
  return incomplete ? NO_HISTORY : undefined;
}
