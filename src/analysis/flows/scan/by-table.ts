import { type Expr, hasForm } from '../../../code/model/detail.ts';
import { remember } from '../../../platform/collections.ts';
import type { File } from '../../calls/model/program.ts';
import { isVariable } from '../../calls/model/value.ts';
import { lastName, type Rule } from '../../frameworks/rules.ts';
import { entryFinding, type Router } from '../marks.ts';
import { siteKey, tableKey } from '../router-keys.ts';
import {
  ask,
  type Call,
  entriesWritten,
  mark,
  option,
  receiverOf,
  routerOf,
  textOf,
} from './call.ts';
import { nameOf } from './flow-evaluator.ts';
import { resourceViews, viewsOf } from './views.ts';

/** Routes that are the rows of a list, as in Django: `urlpatterns = [path("a/", view), path("b/", include(…))]`. */

const inlined = new WeakMap<File, Map<number, number>>();

/** The rows of a list that is written out where it is used. A tuple has its list first. */
function rowsIn(file: File, expr: Expr | undefined): number[] {
  return entriesWritten(file, expr).flatMap(([, row]) => {
    if (entriesWritten(file, row).length > 0) return rowsIn(file, row);
    return hasForm(row, 'call') ? row[1] : [];
  });
}

/** The table that has a row: the call that it is written in, its variable, or else the file's own. */
function tableOf(call: Call, root: string): Router {
  const { file, site, index } = call;
  const parents = remember(
    inlined,
    file,
    () =>
      new Map(
        file.detail.sites.flatMap((other, at) =>
          rowsIn(file, other.args[0]).length > 0 && isInclude(call, ['call', at, 0])
            ? rowsIn(file, other.args[0]).map((row) => [row, at] as const)
            : [],
        ),
      ),
  );
  const parent = parents.get(index);
  if (parent !== undefined) return siteKey(file, parent);
  const holder = file.symbols[site.symbol];
  if (!holder || !isVariable(holder) || holder.name === root) return tableKey(file, root);
  // Unless something includes it, it was joined to the file's own.
  const child = tableKey(file, holder.name);
  mark(call, { is: 'attach', child, parent: tableKey(file, root), prefix: '', own: true });
  return child;
}

function isInclude(
  { evaluator, file }: Call,
  expr: Expr | undefined,
): expr is ['call', number, number] {
  return (
    hasForm(expr, 'call') &&
    evaluator.rules
      .for(nameOf(evaluator.calleeAt(file, expr[1])))
      .some(({ role, by }) => role === 'mount' && by === 'table')
  );
}

/** `^users/(?P<id>\d+)/?$` reads as `users/<id>`. */
function plainPath(pattern: string): string {
  return pattern
    .replace(/^\^|(\/\?)?\$$/g, '')
    .replace(/\(\?P<(\w+)>(?:[^()]|\([^()]*\))*\)/g, '<$1>')
    .replace(/\\(\W)/g, '$1');
}

export function scanRow(call: Call, { root = '', responds }: Rule): void {
  const { site, file } = call;
  const [written, target] = [
    option(call, 'route') ?? site.args[0],
    option(call, 'view', 'endpoint') ?? site.args[1],
  ];
  if (written === undefined || target === undefined) return;
  const text = textOf(call, written);
  if (text === undefined) ask(call, 'dynamic_route', written);
  const path = /^(re_path|url)$/.test(lastName(call.name)) ? plainPath(text ?? '') : (text ?? '');
  const table = tableOf(call, root);
  if (isInclude(call, target)) {
    const child =
      included(call, file.detail.sites[target[1]]?.args[0], root) ?? siteKey(file, target[1]);
    mark(call, { is: 'attach', child, parent: table, prefix: path });
  } else if (text !== undefined) {
    for (const { method, handler, middleware } of viewsOf(call, target)) {
      mark(call, {
        ...entryFinding('http_route', path, handler, table),
        method,
        middleware,
        responds,
      });
    }
  }
}

/** A module by its name, a list by its variable, or the routes of a router. */
function included(call: Call, expr: Expr | undefined, root: string): Router | undefined {
  const { evaluator, file } = call;
  const [first] = entriesWritten(file, expr);
  if (first) return hasForm(first[1], 'call') ? undefined : included(call, first[1], root);
  const name = textOf(call, expr);
  const value = evaluator.evaluate(file, name === undefined ? (expr ?? 0) : ['module', name]);
  const [home] = value?.is === 'module' ? value.module.files : [];
  if (home) return tableKey(home, root);
  const router = routerOf(call, evaluator.settle(value), 'resource');
  return (
    router ?? (value?.is === 'symbol' ? tableKey(value.symbol.file, value.symbol.name) : undefined)
  );
}

/** `router.register("users", UserViewSet)` gives a route for each action of the class. */
export function scanResource(call: Call, { root = '' }: Rule): void {
  const { file, site, callee } = call;
  const router = receiverOf(call, 'group');
  const prefix = textOf(call, option(call, 'prefix') ?? site.args[0]);
  if (!router || prefix === undefined) return;
  const [home = file, made = -1] = (callee?.is === 'external' && callee.parent?.site) || [];
  const slash = home.detail.sites[made]?.named?.some(([key]) => key === 'trailing_slash')
    ? ''
    : '/';
  mark(call, { is: 'attach', child: router, parent: tableKey(file, root), prefix: '', own: true });
  for (const { path, method, handler, middleware } of resourceViews(
    call,
    option(call, 'viewset') ?? site.args[1],
  )) {
    const whole = [plainPath(prefix), path].filter(Boolean).join('/') + slash;
    mark(call, {
      ...entryFinding('http_route', whole, handler, router),
      method,
      middleware,
      responds: true,
    });
  }
}
