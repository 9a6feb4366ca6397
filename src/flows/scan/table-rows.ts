import type { File } from '../../calls/model/program.ts';
import { argumentsOf, type Expr, hasForm, textExpr, UNKNOWN } from '../../code/model/detail.ts';
import { type Call, entriesWritten, valueAt } from './call.ts';
import type { Row } from './flow-evaluator.ts';

/** How many parts of a sum or an options object are searched for a loop variable. */
const MOST_PARTS = 8;

interface Loop {
  over: Expr;
  /** Indexes among the file's locals. */
  item: number;
  key?: number;
}

/** Gives the values of each turn, if a call's arguments come from a loop over a literal table. */
export function rowsOf(call: Call): Row[] | undefined {
  const { file, site } = call;
  const given = argumentsOf(site);
  const loop = given.map((expr) => loopBehind(file, expr, 6)).find(Boolean);
  const table = valueAt(call, loop?.over);
  const written = table?.is === 'collection' ? table.written : undefined;
  if (!loop || !written || written.entries.length === 0) return undefined;
  return written.entries.map(([key, expr]) => {
    const row: Row = new Map([[file.detail.locals[loop.item], { file: written.file, expr }]]);
    if (loop.key !== undefined)
      row.set(file.detail.locals[loop.key], { file, expr: key ? textExpr(key) : UNKNOWN });
    return row;
  });
}

function loopBehind(file: File, expr: Expr | undefined, depth: number): Loop | undefined {
  if (typeof expr !== 'object' || depth === 0) return undefined;
  const within = (parts: (Expr | undefined)[]) =>
    parts
      .slice(0, MOST_PARTS)
      .map((part) => loopBehind(file, part, depth - 1))
      .find(Boolean);
  if (hasForm(expr, 'local')) {
    return loopOf(file, expr[1]) ?? within([file.detail.locals[expr[1]]?.[1]]);
  }
  if (hasForm(expr, 'member')) return within([expr[1]]);
  if (hasForm(expr, 'concat')) return within(expr.slice(1) as Expr[]);
  return within(entriesWritten(file, expr).map(([, value]) => value));
}

/** The loop that a local is the variable of: `for … of`, `range` or `forEach`. */
function loopOf({ detail }: File, local: number): Loop | undefined {
  const [before, value, after] = [-1, 0, 1].map((step) => detail.locals[local + step]?.[1]);
  if (hasForm(value, 'each')) return { over: value[1], item: local };
  if (hasForm(value, 'key') && hasForm(after, 'item')) {
    return { over: value[1], key: local, item: local + 1 };
  }
  if (hasForm(before, 'key') && hasForm(value, 'item')) {
    return { over: value[1], key: local - 1, item: local };
  }
  if (!hasForm(value, 'parameter') || value[2] !== 0) return undefined;
  const expected = detail.functions[value[1]]?.expected;
  const callee = hasForm(expected, 'argument') ? detail.sites[expected[1]]?.callee : undefined;
  const visits = hasForm(callee, 'member') && /^(forEach|map)$/.test(callee[2]);
  return visits ? { over: callee[1], item: local } : undefined;
}
