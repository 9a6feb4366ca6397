import { type Expr, hasForm } from '../../../code/model/detail.ts';
import { entryFinding, type Handler } from '../marks.ts';
import {
  ask,
  type Call,
  handlerOf,
  mark,
  middlewareOf,
  option,
  receiverOf,
  routerOf,
  textOf,
  textsOf,
  valueAt,
} from './call.ts';
import { nameOf } from './flow-evaluator.ts';
import { findHandler } from './handlers.ts';
import { lastName, type Rule } from './rules.ts';

const METHOD = /^(GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS)$/;
/** Go's own router takes the method before the path. */
const PATTERN = /^(?:([A-Z]+) +)?((?:[/*:].*)?)$/s;
/** These frameworks join a path to its group's with a slash of their own. */
const JOINS_PATHS = /^github\.com\/(gin-gonic|labstack)\//;

export function scanRoute(call: Call, rule: Rule): void {
  const { site, file, evaluator } = call;
  const leading = site.args.length > 2 ? methodsIn(call, site.args[0]) : [];
  const args = site.args.slice(leading.length > 0 ? 1 : 0);
  const isHandlerFirst = site.decorates === undefined && findHandler(evaluator, file, args[0]);
  const pathExpr =
    option(call, 'url', 'path', 'rule') ?? (isHandlerFirst ? undefined : args.shift());
  const handlerExpr = option(call, 'handler', 'view_func', 'endpoint') ?? args.pop();
  if (handlerExpr === undefined && site.decorates === undefined) return;

  const handler = handlerOf(call, handlerExpr, rule);
  const paths = pathExpr === undefined ? [''] : textsOf(call, pathExpr);
  const isCertain = handler || !METHOD.test(lastName(call.name).toUpperCase());
  if (isCertain && pathExpr !== undefined && paths.length === 0) {
    ask(call, 'dynamic_route', pathExpr);
  }
  const router = receiverOf(call, 'group');
  if (mountsMux(call, handlerExpr)) return;

  const listed = [...leading, ...methodsIn(call, option(call, 'method', 'methods'))];
  const middleware = guardsOf(call, args);
  for (const written of paths) {
    const joined = JOINS_PATHS.test(call.name) && /^\w/.test(written) ? `/${written}` : written;
    const [, inPattern, path] = PATTERN.exec(joined) ?? [];
    // `cache.get('/x', fallback)` on something that came from the framework is no route.
    const isLookup = !handler && (path === '' || /(Request|Context|request)\b/.test(call.name));
    if (path === undefined || isLookup) continue;
    for (const method of listed.length > 0 ? listed : [inPattern ?? impliedMethod(call)]) {
      const entry = entryFinding('http_route', path, handler, router);
      mark(call, { ...entry, method, middleware, responds: rule.responds });
    }
  }
}

/** A route that serves a file, or a folder of them. */
export function scanFiles(call: Call): void {
  const written = textOf(call, call.site.args[0]);
  if (written === undefined) return;
  const path = lastName(call.name).startsWith('StaticFile') ? written : `${written}/*filepath`;
  mark(call, {
    ...entryFinding('http_route', path, null, receiverOf(call, 'group')),
    method: 'GET',
  });
}

function methodsIn(call: Call, expr: Expr | undefined): string[] {
  return textsOf(call, expr)
    .map((text) => text.toUpperCase())
    .filter((text) => METHOD.test(text));
}

function impliedMethod({ name, file }: Call): string {
  const verb = lastName(name).toUpperCase();
  if (METHOD.test(verb)) return verb;
  return file.language.linking.routing?.defaultMethod ?? 'ANY';
}

function guardsOf(call: Call, between: Expr[]): Handler[] {
  const { evaluator, file, site } = call;
  const isRoute = (index: number) =>
    evaluator.setting.rules
      .for(nameOf(evaluator.calleeAt(file, index)))
      .some(({ role }) => role === 'route');
  const decorators = file.symbols[site.symbol]?.shape.decorators ?? [];
  const around =
    site.decorates === undefined
      ? between
      : decorators.filter((one) => hasForm(one, 'call') && !isRoute(one[1]));
  const dependencies = site.named?.filter(([key]) => key === 'dependencies') ?? [];
  return [...around, ...dependencies.map(([, value]) => value)]
    .filter((expr) => !hasForm(expr, 'literal') && textOf(call, expr) === undefined)
    .map((expr) => middlewareOf(call, expr))
    .filter(({ name }) => !name.startsWith('…'));
}

/**
 * A Go handler that is itself a router is mounted, and is no route. It sees the whole path, unless
 * `http.StripPrefix` takes a prefix off.
 */
function mountsMux(call: Call, handlerExpr: Expr | undefined): boolean {
  const { evaluator, file } = call;
  if (!file.language.linking.routing?.routersAreHandlers) return false;
  let prefix = '';
  let expr = handlerExpr;
  for (let depth = 0; expr !== undefined && depth < 6; depth++) {
    const value = valueAt(call, expr);
    const child = /(ServeMux|NewRouter)\(\)$/.test(nameOf(value)) && routerOf(call, value, 'group');
    if (child) {
      mark(call, { is: 'attach', child, parent: receiverOf(call, 'group'), prefix });
      return true;
    }
    if (!hasForm(expr, 'call')) return false;
    const args = file.detail.sites[expr[1]]?.args ?? [];
    const strips = nameOf(evaluator.calleeAt(file, expr[1])) === 'net/http.StripPrefix';
    if (strips) prefix += textOf(call, args[0]) ?? '';
    expr = args.at(-1);
  }
  return false;
}
