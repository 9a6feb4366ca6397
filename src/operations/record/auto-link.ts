import type { Db } from '../../db/sqlite.ts';
import { uniqueBy } from '../../platform/collections.ts';
import type { Check } from '../../records/evidence.ts';
import { textsAt } from '../../records/fields.ts';
import { namesInText } from '../../records/names-in-text.ts';
import { splitRef } from '../../records/refs.ts';
import { codeFinder } from '../../tables/queries/named-code.ts';
import type { TypedRefs } from '../typed/typed-refs.ts';

export interface AutoLink {
  to: string;
  reason: string;
}

/** The links that a record's text plainly implies. */
export function findAutoLinks(
  db: Db,
  refs: TypedRefs,
  text: { title?: string; prose?: string; checks?: Check[] },
): AutoLink[] {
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
  const links = [
    ...named(text.title, 'title'),
    ...named(text.prose, 'reasoning'),
    ...(text.checks ?? [])
      .flatMap((check) => filesOf(refs, check))
      .map((path) => ({ to: `file:${path}`, reason: 'file named by a rule' })),
  ];
  return uniqueBy(links, ({ to }) => to);
}

/** `no_import` names what the record keeps out, not what it is about. */
function filesOf(refs: TypedRefs, check: Check): string[] {
  const subject = check.type === 'file_exists' ? textsAt(check, 'path') : [];
  return [...subject, ...textsAt(check, 'scope')]
    .map((path) => path.replace(/^(\.\/|file:)/, ''))
    .filter((path) => refs.typeOfPath(path) === 'file');
}
