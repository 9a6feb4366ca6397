import type { File } from '../../calls/model/program.ts';
import { argumentsOf, type Expr } from '../../code/model/detail.ts';
import { type Call, textsOf } from './call.ts';
import type { Row } from './flow-evaluator.ts';

/**
 * A call of the project's own function that is given a path, as `addRoute(app, '/users', list)`. That function's
 * calls are then scanned with its parameters standing for these arguments.
 */
export function helperBehind(call: Call): { row: Row; file: File; within: number } | undefined {
  const { evaluator, file, site, callee } = call;
  const given = argumentsOf(site);
  const isPath = (arg: Expr) => textsOf(call, arg).some((text) => /^([A-Z]+ )?\//.test(text));
  if (given.length < 2 || !given.some(isPath)) return undefined;
  const fn = evaluator.functionOf(callee);
  if (fn?.is !== 'function') return undefined;
  // An edit to the function's body can turn it into a helper that registers routes.
  evaluator.trace.positional = true;
  const { functions, locals } = fn.file.detail;
  const row: Row = new Map();
  for (const [position, local] of functions[fn.index]?.parameters.entries() ?? []) {
    const expr =
      site.args[position] ?? site.named?.find(([key]) => key === locals[local]?.[0])?.[1];
    if (expr !== undefined) row.set(locals[local], { file, expr });
  }
  return { row, file: fn.file, within: fn.index };
}
