import { unique } from '../../platform/collections.ts';
import type { TreeView } from '../../snapshot/tree/tree-view.ts';
import { copiesIn } from './copies.ts';

export interface UpstreamChange {
  name: string;
  url: string;
  /** The address before, if that was another. */
  old_url?: string;
  /** The commit before and after. */
  from: string | null;
  to: string | null;
  ref: string | null;
}

export async function changedUpstreams(
  before: TreeView,
  after: TreeView,
): Promise<UpstreamChange[]> {
  const sourcesIn = async (view: TreeView) =>
    new Map((await copiesIn(view)).map(({ name, source }) => [name, source]));
  const [olds, news] = [await sourcesIn(before), await sourcesIn(after)];
  return unique([...news.keys(), ...olds.keys()]).flatMap((name) => {
    const [old, now] = [olds.get(name), news.get(name)];
    const source = now ?? old;
    if (!source || JSON.stringify(old) === JSON.stringify(now)) return [];
    const { url, ref = null } = source;
    return {
      name,
      url,
      old_url: old && old.url !== url ? old.url : undefined,
      from: old?.commit ?? null,
      to: now?.commit ?? null,
      ref,
    };
  });
}
