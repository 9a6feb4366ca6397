import { uniqueBy } from '../../platform/collections.ts';
import { namesInText } from '../../records/names-in-text.ts';
import { splitRef } from '../../records/refs.ts';
import { codeFinder } from '../../store/code/named-code.ts';
import type { Snapshot } from '../../workspace/snapshot/snapshot.ts';

export interface AutoLink {
  to: string;
  reason: string;
}

/** The links that a record's text plainly implies. */
export async function findAutoLinks(
  snapshot: Snapshot,
  text: { title?: string; prose?: string },
): Promise<AutoLink[]> {
  const find = await codeFinder(
    snapshot,
    [text.title, text.prose].flatMap((one) => namesInText(one ?? '')),
  );
  const named = (written: string | undefined, place: string) =>
    namesInText(written ?? '').flatMap((name) => {
      const to = find(name);
      return to
        ? {
            to,
            reason: `${to.startsWith('symbol:') ? 'symbol name' : `${splitRef(to).type} path`} in ${place}`,
          }
        : [];
    });
  const links = [...named(text.title, 'title'), ...named(text.prose, 'reasoning')];
  return uniqueBy(links, ({ to }) => to);
}
