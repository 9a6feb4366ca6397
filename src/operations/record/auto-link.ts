import { uniqueBy } from '../../platform/collections.ts';
import { namesInText } from '../../records/names-in-text.ts';
import { splitRef } from '../../records/refs.ts';
import type { Db } from '../../sqlite/sqlite.ts';
import { codeFinder } from '../../store/queries/named-code.ts';

export interface AutoLink {
  to: string;
  reason: string;
}

/** The links that a record's text plainly implies. */
export function findAutoLinks(db: Db, text: { title?: string; prose?: string }): AutoLink[] {
  const find = codeFinder(db);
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
