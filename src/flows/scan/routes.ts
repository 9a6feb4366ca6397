import type { File } from '../../calls/model/program.ts';
import { type Expr, hasForm } from '../../code/model/detail.ts';
import { lastName, type Rule } from '../frameworks/rules.ts';
import { entryFinding, type Handler } from '../marks.ts';
import {
  ask,
  type Call,
  effectOf,
  entriesWritten,
  handlerOf,
  mark,
  middlewareOf,
  option,
  outsideHandler,
  receiverOf,
  routerOf,
  textOf,
  textsOf,
  useThroughout,
} from './call.ts';
import { type FlowEvaluator, nameOf } from './flow-evaluator.ts';
import { findHandler, returnedBy } from './handlers.ts';
import { guardsOfLiteral } from './noted.ts';
import { askForHandler, viewClassOf, viewsOf } from './views.ts';

const VERB = /^(?:Http|Map)?(get|post|put|patch|delete|head|options)(?:Mapping)?$/i;
const METHOD = /^(GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS)$/;
/** Go's own router takes the method before the path. */
const PATTERN = /^(?:([A-Z]+) +)?((?:[/*:].*)?)$/s;
/** These frameworks join a path to its group's with a slash of their own. */
const JOINS_PATHS = /^github\.com\/(gin-gonic|labstack)\/|\.Map[A-Z]\w+$/;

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
  const isCertain = handler || !verbIn(call.name);
  if (isCertain && pathExpr !== undefined && paths.length === 0 && !call.caller) {
    ask(call, 'dynamic_route', pathExpr);
  }
  const router = receiverOf(call, 'group');
  if (mountsMux(call, handlerExpr)) return;

  const given =
    lastName(call.name) === 'MapMethods' ? args.shift() : option(call, 'method', 'methods');
  const listed = [...leading, ...methodsIn(call, given)];
  if (given !== undefined && listed.length === 0) ask(call, 'dynamic_route', given);
  const isOfRequest = /(Request|Context|request)\b/.test(call.name);
  const takesHandler = site.decorates === undefined && !call.caller && !isOfRequest;
  if (takesHandler && (isCertain || paths.some((path) => path.startsWith('/'))))
    askForHandler(call, handlerExpr);
  const middleware = [...guardsOf(call, args), ...guardsOfLiteral(call, handlerExpr)];
  const views =
    handlerExpr !== undefined && viewClassOf(call, handlerExpr)
      ? viewsOf(call, handlerExpr)
      : undefined;
  const helper = call.caller && `${file.path}:${site.line}`;
  for (const written of paths) {
    const joined = JOINS_PATHS.test(call.name) && /^[\w{]/.test(written) ? `/${written}` : written;
    const [, inPattern, path] = PATTERN.exec(joined) ?? [];
    // `cache.get('/x', fallback)` on something that came from the framework is no route.
    const isLookup = !handler && !views && (path === '' || isOfRequest);
    if (path === undefined || isLookup) continue;
    const methods = listed.length > 0 ? listed : [inPattern ?? impliedMethod(call)];
    for (const view of views ?? methods.map((method) => ({ method, handler, middleware }))) {
      const entry = entryFinding('http_route', path, null, router);
      mark(call, { ...entry, ...view, helper, responds: rule.responds });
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

export function methodsIn(call: Call, expr: Expr | undefined): string[] {
  // C# names them as `HttpMethods.Put`.
  const items = entriesWritten(call.file, expr).map(
    ([, item]) => textOf(call, item) ?? (hasForm(item, 'member') ? item[2] : ''),
  );
  return (items.length > 0 ? items : textsOf(call, expr))
    .map((text) => text.toUpperCase())
    .filter((text) => METHOD.test(text));
}

/** The HTTP method in a name such as `get`, `HttpGet` or `GetMapping`. */
export function verbIn(name: string): string | undefined {
  return VERB.exec(lastName(name))?.[1]?.toUpperCase();
}

function impliedMethod({ name, file }: Call): string {
  return verbIn(name) ?? file.language.linking.routing?.defaultMethod ?? 'ANY';
}

/** The guards that are chained to a route, as in `MapGet(…).RequireAuthorization()`. */
function chainedGuards({ evaluator, file, index }: Call): Handler[] {
  const guards: Handler[] = [];
  let last = index;
  for (const [offset, { callee, line }] of file.detail.sites
    .slice(index + 1, index + 40)
    .entries()) {
    if (!hasForm(callee, 'member') || !hasForm(callee[1], 'call') || callee[1][1] !== last)
      continue;
    last = index + 1 + offset;
    const rule = evaluator.rulesAt(file, last).find(({ role }) => role === 'guard');
    if (rule) guards.push({ ...outsideHandler(file, line, callee[2]), ...effectOf(rule) });
  }
  return guards;
}

function guardsOf(call: Call, between: Expr[]): Handler[] {
  const { evaluator, file, site } = call;
  const isRoute = (index: number) =>
    evaluator.rulesAt(file, index).some(({ role }) => role === 'route');
  const decorators = file.symbols[site.symbol]?.shape.decorators ?? [];
  const around =
    site.decorates === undefined
      ? between
      : decorators.filter((one) => hasForm(one, 'call') && !isRoute(one[1]));
  const dependencies = site.named?.filter(([key]) => key === 'dependencies') ?? [];
  return [...around, ...dependencies.map(([, value]) => value)]
    .filter((expr) => !hasForm(expr, 'literal') && textOf(call, expr) === undefined)
    .map((expr) => middlewareOf(call, expr))
    .filter(({ name }) => !name.startsWith('…'))
    .concat(chainedGuards(call));
}

/**
 * A Go handler that is itself a router is mounted, and is no route. It sees the whole path, unless
 * `http.StripPrefix` takes a prefix off.
 */
function mountsMux(call: Call, handlerExpr: Expr | undefined): boolean {
  const { evaluator } = call;
  if (!call.file.language.linking.routing?.routersAreHandlers) return false;
  const wrappers: Handler[] = [];
  let prefix = '';
  let [file, expr] = [call.file, handlerExpr];
  for (let depth = 0; expr !== undefined && depth < 12; depth++) {
    const value = evaluator.at(file, expr);
    const child = /(ServeMux|NewRouter)\(\)$/.test(nameOf(value)) && routerOf(call, value, 'group');
    if (child) {
      mark(call, { is: 'attach', child, parent: receiverOf(call, 'group'), prefix });
      for (const middleware of wrappers) useThroughout(call, child, middleware);
      return true;
    }
    if (hasForm(expr, 'local')) {
      expr = file.detail.locals[expr[1]]?.[1];
      continue;
    }
    const site = hasForm(expr, 'call') ? file.detail.sites[expr[1]] : undefined;
    if (!site || !hasForm(expr, 'call')) return false;
    const isWrapper = site.args.some((arg) => mayBeHandler(evaluator, file, arg));
    const made: [File, Expr] | undefined = isWrapper
      ? undefined
      : returnedBy(evaluator, file, expr[1]);
    const inner = { ...call, file, site };
    if (nameOf(evaluator.calleeAt(file, expr[1])) === 'net/http.StripPrefix')
      prefix += textOf(inner, site.args[0]) ?? '';
    else if (!made) wrappers.push(middlewareOf(inner, site.callee));
    [file, expr] = made ?? [file, site.args.at(-1)];
  }
  return false;
}

function mayBeHandler(evaluator: FlowEvaluator, file: File, expr: Expr): boolean {
  return /(ServeMux|NewRouter|http\.Handler(Func)?)\(\)$/.test(nameOf(evaluator.at(file, expr)));
}
