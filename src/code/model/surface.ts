import type { Annotation, Detail, Entries, Expr, FunctionShape, Site } from './detail.ts';

/**
 * The part of a file's detail that other files can depend on: its symbols and exports, and of the
 * bodies only what their values are inferred from. It is numbered afresh and has no lines but those of
 * its symbols, so most edits inside a function leave it as it was.
 */
export function surfaceOf(detail: Detail): Detail {
  const due: (() => void)[] = [];
  /** Gives an item its number in `kept`. It is copied later, so that a long chain of variables takes no deep recursion. */
  const keeper = <T>(all: T[], kept: T[], copy: (item: T) => T) => {
    const numbers = new Map<number, number>();
    return (index: number): number => {
      const [known, item] = [numbers.get(index), all[index]];
      if (known !== undefined || item === undefined) return known ?? -1;
      const number = kept.push(item) - 1;
      numbers.set(index, number);
      due.push(() => {
        kept[number] = copy(item);
      });
      return number;
    };
  };
  const [locals, functions, sites]: [Entries, FunctionShape[], Site[]] = [[], [], []];
  const entries = (all: Entries): Entries => all.map(([key, value]) => [key, expr(value)]);
  const called = ({ callee, args, named }: Annotation): Annotation => ({
    callee: expr(callee),
    args: args.map(expr),
    named: named && entries(named),
    line: 0,
  });
  const local = keeper(detail.locals, locals, ([name, value]): Entries[0] => [name, expr(value)]);
  const site = keeper(detail.sites, sites, (one) => ({
    ...called(one),
    form: one.form,
    types: one.types?.map(expr),
    symbol: one.symbol,
    within: -1,
  }));
  const fn = keeper(detail.functions, functions, (one) => ({
    ...one,
    parameters: one.parameters.map(local),
    results: one.results.map(expr),
    expected: expr(one.expected),
    typeParameters: one.typeParameters?.map(local),
    annotations: one.annotations?.map(called),
    extends: one.extends && expr(one.extends),
    returned: undefined,
    parent: -1,
    line: 0,
    end: 0,
  }));
  const expr = (old: Expr): Expr => {
    if (typeof old === 'number') return old;
    switch (old[0]) {
      case 'name':
        return old.length === 2 ? old : ['name', old[1], ...(old.slice(2) as number[]).map(local)];
      case 'local':
        return ['local', local(old[1])];
      case 'fn':
        return ['fn', fn(old[1])];
      case 'call':
      case 'argument':
        return [old[0], site(old[1]), old[2]];
      case 'parameter':
        return ['parameter', fn(old[1]), old[2], expr(old[3])];
      case 'object':
        return ['object', entries(old[1]), old[2].map(expr)];
      case 'literal':
        return ['literal', expr(old[1]), entries(old[2])];
      default:
        return old.map((part) => (Array.isArray(part) ? expr(part as Expr) : part)) as Expr;
    }
  };
  const { opened, unnamed, reexported } = detail;
  const surface: Detail = {
    shapes: detail.shapes.map((shape) => ({
      ...shape,
      value: expr(shape.value),
      decorators: shape.decorators?.map(expr),
      annotations: shape.annotations?.map(called),
      typeParameters: shape.typeParameters?.map(local),
      uses: [],
      env: undefined,
    })),
    bindings: entries(detail.bindings),
    exports: entries(detail.exports),
    ...{ locals, functions, sites, opened, unnamed, reexported },
  };
  for (const copy of due) copy();
  return surface;
}
