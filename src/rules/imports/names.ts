import type { Import } from '../../code/model/outline.ts';
import { wordPattern } from '../../code/occurrences.ts';
import { lazy } from '../../platform/collections.ts';
import { textsAt } from '../../records/fields.ts';
import { textOf } from '../../snapshot/tree/texts.ts';
import type { CheckContext } from '../model/check-type.ts';

/**
 * Whether an import of a file may take one of a rule's `names`. One that takes a whole module does
 * if the file spells the name, or passes the module on.
 */
export function takesNames({ check, view }: CheckContext, path: string): (one: Import) => boolean {
  const names = textsAt(check, 'names');
  if (names.length === 0) return () => true;
  const text = lazy(() => textOf(view, path) ?? '');
  return ({ takes, members, names: bound, line }) => {
    const taken = takes === true ? bound : (takes ?? members);
    if (taken && !taken.includes('*')) return taken.some((name) => names.includes(name));
    const isPassedOn = /^\s*export\s*\*/.test(text().split('\n', line)[line - 1] ?? '');
    return isPassedOn || text().search(wordPattern(names)) >= 0;
  };
}
