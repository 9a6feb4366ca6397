import { type Expr, hasForm } from '../../code/model/detail.ts';
import { remember } from '../../platform/collections.ts';
import { lastName, type Rule } from '../frameworks/rules.ts';
import { entryFinding, type Mark, type Router } from '../marks.ts';
import { siteKey, tableKey } from '../router-keys.ts';
import {
  ask,
  type Call,
  entriesWritten,
  mark,
  option,
  prefixOf,
  receiverOf,
  routerOf,
  textOf,
  valueAt,
} from './call.ts';
import { fillingsOf, keyOfList, partsOf, variableAt } from './tables.ts';
import { askForHandler, resourceViews, viewsOf } from './views.ts';

/** Routes that are the rows of a list, as in Django: `urlpatterns = [path("a/", view), path("b/", include(…))]`. */

/** For each row of a file, by its site: the table that it is written into. */
const tables = new WeakMap<Mark[], Map<number, Router>>();

/** Joins the file's lists to each other, once for each scan. */
function tablesOf(call: Call, root: string): Map<number, Router> {
  const { file } = call;
  const rows = new Map<number, Router>();
  const fillings = fillingsOf(file);
  const tops = fillings.filter(({ list }) => list.name === root);
  const isRow = (part: Expr) => hasForm(part, 'call') && isRuled(call, part, 'route');
  for (const { list, parts, line, isAssignment } of fillings) {
    const table = keyOfList(list);
    const inner = parts.flatMap((part) => (isRow(part) ? [] : unwrapped(call, part)));
    const own = [...parts, ...inner].filter(isRow);
    for (const row of own) if (hasForm(row, 'call')) rows.set(row[1], table);
    const at = { ...call, site: { ...call.site, line, symbol: isAssignment ? list.ordinal : -1 } };
    const children = inner
      .filter((part) => !isRow(part))
      .flatMap((part) => tableNamed(at, part, root) ?? []);
    // Only a list that holds routes is part of the table. Any other may merely mention one.
    const holdsRoutes =
      own.length > 0 || tops.some((top) => top.list === list) || children.length > 1;
    for (const child of holdsRoutes ? children : [])
      if (child !== table) mark(at, { is: 'attach', child, parent: table, prefix: '' });
  }
  for (const [at, { args }] of file.detail.sites.entries())
    for (const row of isRuled(call, ['call', at, 0], 'mount')
      ? partsOf(file, args[0]).filter(isRow)
      : [])
      if (hasForm(row, 'call')) rows.set(row[1], siteKey(file, at));
  return rows;
}

/** What a function from outside is handed, as in `format_suffix_patterns(urlpatterns)`, is still in the table. */
function unwrapped(call: Call, part: Expr): Expr[] {
  const isOutside =
    hasForm(part, 'call') && call.evaluator.calleeAt(call.file, part[1])?.is === 'external';
  return isOutside
    ? (call.file.detail.sites[part[1]]?.args ?? []).flatMap((arg) => partsOf(call.file, arg))
    : [part];
}

/** The table that has a row: the one that it is written into, the function that makes it, or else the file's own. */
function tableOf(call: Call, root: string): Router {
  const { file, site, index, evaluator } = call;
  const list = file.symbols[site.symbol] ?? variableAt(file, root, site.line);
  const table =
    remember(tables, evaluator.marks, () => tablesOf(call, root)).get(index) ??
    (list ? keyOfList(list) : tableKey(file, root));
  // A list that nothing includes counts as part of the file's own `urlpatterns`.
  if (table !== tableKey(file, root))
    mark(call, { is: 'attach', child: table, parent: tableKey(file, root), prefix: '', own: true });
  return table;
}

function isRuled({ evaluator, file }: Call, expr: Expr | undefined, role: Rule['role']): boolean {
  return (
    hasForm(expr, 'call') &&
    evaluator.rulesAt(file, expr[1]).some((rule) => rule.role === role && rule.by === 'table')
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
  const written = option(call, 'route') ?? site.args[0];
  const target = option(call, 'view', 'endpoint') ?? site.args[1];
  if (written === undefined || target === undefined) return;
  const isPattern = /^(re_path|url)$/.test(lastName(call.name));
  const isMount = hasForm(target, 'call') && isRuled(call, target, 'mount');
  const text = isMount ? prefixOf(call, written) : textOf(call, written);
  if (text === undefined) ask(call, 'dynamic_route', written);
  const path = isPattern ? plainPath(text ?? '') : (text ?? '');
  const table = tableOf(call, root);
  if (isMount) {
    const child =
      included(call, file.detail.sites[target[1]]?.args[0], root) ?? siteKey(file, target[1]);
    mark(call, { is: 'attach', child, parent: table, prefix: path });
  } else if (text !== undefined) {
    askForHandler(call, target);
    for (const view of viewsOf(call, target))
      mark(call, { ...entryFinding('http_route', path, null, table), ...view, responds });
  }
}

/** A list by its variable or by the function that makes it, or the routes of a router. */
function tableNamed(call: Call, expr: Expr, root: string): Router | undefined {
  const { evaluator, file, site } = call;
  const own = hasForm(expr, 'name')
    ? variableAt(file, expr[1], site.line, file.symbols[site.symbol])
    : undefined;
  const value = hasForm(expr, 'call')
    ? evaluator.calleeAt(file, expr[1])
    : evaluator.evaluate(file, expr);
  const [home] = value?.is === 'module' ? value.module.files : [];
  if (home) return tableKey(home, root);
  const router = hasForm(expr, 'call') ? null : routerOf(call, evaluator.settle(value), 'resource');
  if (router && hasForm(expr, 'member')) return router;
  if (own) return keyOfList(own);
  return value?.is === 'symbol' ? tableKey(value.symbol.file, value.symbol.name) : undefined;
}

/** What `include` is given. Undefined for rows that are written there. */
function included(call: Call, expr: Expr | undefined, root: string): Router | undefined {
  const [first] = entriesWritten(call.file, expr);
  if (first) return isRuled(call, first[1], 'route') ? undefined : included(call, first[1], root);
  if (expr === undefined) return undefined;
  const name = textOf(call, expr);
  const [inner = expr] =
    name === undefined ? unwrapped(call, expr) : [['module', name] satisfies Expr];
  const table = tableNamed(call, inner, root);
  const isWrittenThere = partsOf(call.file, expr).some((part) => isRuled(call, part, 'route'));
  if (!table && name === undefined && !isWrittenThere && !valueAt(call, expr))
    ask(call, 'dynamic_route', expr);
  return table;
}

/** `router.register("users", UserViewSet)` gives a route for each action of the class. */
export function scanResource(call: Call, { root = '' }: Rule): void {
  const { file, site, callee } = call;
  const router = receiverOf(call, 'group');
  if (!router) return;
  const prefix = prefixOf(call, option(call, 'prefix') ?? site.args[0]);
  const viewSet = option(call, 'viewset') ?? site.args[1];
  askForHandler(call, viewSet);
  const [home = file, made = -1] = (callee?.is === 'external' && callee.parent?.site) || [];
  const slash = home.detail.sites[made]?.named?.some(([key]) => key === 'trailing_slash')
    ? ''
    : '/';
  mark(call, { is: 'attach', child: router, parent: tableKey(file, root), prefix: '', own: true });
  for (const { path, method, handler, middleware } of resourceViews(call, viewSet)) {
    const whole = [plainPath(prefix), path].filter(Boolean).join('/') + slash;
    const entry = entryFinding('http_route', whole, handler, router);
    mark(call, { ...entry, method, middleware, responds: true });
  }
}
