import type { File, Sym } from '../../calls/model/program.ts';
import { isVariable } from '../../calls/model/value.ts';
import { ADDED_TO, type Expr, hasForm } from '../../code/model/detail.ts';
import type { Router } from '../marks.ts';
import { tableKey } from '../router-keys.ts';
import { entriesWritten } from './call.ts';

/** The lists that hold a Django file's routes. A variable that is assigned again is another list each time. */

const GROWING = /^(append|extend|insert)$/;

/** The variable of a name as it is at a line. Within an assignment, the name still means the one before. */
export function variableAt(
  file: File,
  name: string,
  line: number,
  assigned?: Sym,
): Sym | undefined {
  const all =
    file.module.symbols.get(name)?.filter((one) => isVariable(one) && one !== assigned) ?? [];
  return all.findLast(({ shape }) => shape.start <= line) ?? all[0];
}

/** The last assignment has the plain name, since other files see that one. */
export function keyOfList({ file, name, ordinal }: Sym): Router {
  const isLast = file.module.symbols.get(name)?.at(-1)?.ordinal === ordinal;
  return tableKey(file, isLast ? name : `${name}@${ordinal}`);
}

/** The calls and the names of which a list is made: through literals, tuples and sums. */
export function partsOf(file: File, expr: Expr | undefined): Expr[] {
  if (hasForm(expr, 'concat'))
    return (expr.slice(1) as Expr[]).flatMap((part) => partsOf(file, part));
  const entries = entriesWritten(file, expr);
  if (entries.length > 0) return entries.flatMap(([, item]) => partsOf(file, item));
  return hasForm(expr, 'call') || hasForm(expr, 'name') || hasForm(expr, 'member') ? [expr] : [];
}

/** What goes into a list at one place: by assignment, by `+=` or by one of its methods. */
export interface Filling {
  list: Sym;
  parts: Expr[];
  line: number;
  isAssignment: boolean;
}

export function fillingsOf(file: File): Filling[] {
  const assigned = file.symbols.filter((one) => isVariable(one) && one.shape.receiver === '');
  const added = file.detail.sites.flatMap(({ callee, args, line }): Filling[] => {
    const [first, second] = hasForm(callee, 'literal') ? callee[2] : [];
    const isGrown = hasForm(callee, 'member') && GROWING.test(callee[2]);
    const [target, given] = isGrown
      ? [callee[1], args.at(-1)]
      : [first?.[0] === ADDED_TO ? first[1] : undefined, second?.[1]];
    const list = hasForm(target, 'name') ? variableAt(file, target[1], line) : undefined;
    return list ? [{ list, parts: partsOf(file, given), line, isAssignment: false }] : [];
  });
  return [
    ...assigned.map((list) => ({
      list,
      parts: partsOf(file, list.shape.value),
      line: list.shape.start,
      isAssignment: true,
    })),
    ...added,
  ];
}
