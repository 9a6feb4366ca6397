import type { Sym } from '../../calls/model/program.ts';
import { isTypeLike, methodsOf, type Value } from '../../calls/model/value.ts';
import { type Expr, hasForm, siteOf, spell, UNKNOWN } from '../../code/model/detail.ts';
import { lastName, VERBS } from '../frameworks/rules.ts';
import type { Handler } from '../marks.ts';
import {
  ask,
  type Call,
  entriesWritten,
  middlewareOf,
  option,
  outsideHandler,
  textOf,
  textsOf,
  valueAt,
} from './call.ts';
import { nameOf } from './flow-evaluator.ts';
import { findHandler, namedHandler } from './handlers.ts';

/** What serves one HTTP method in Python, where a view is a function or a class. */
export interface View {
  method: string;
  handler: Handler | null;
  middleware: Handler[];
}

/** The actions of Django REST framework: their method, whether they are about one item, and the bases that bring them. */
const ACTIONS: [name: string, method: string, isDetail: boolean, bases: RegExp][] = [
  ['list', 'GET', false, /List\w*(APIView|Mixin)|ModelViewSet/],
  ['create', 'POST', false, /Create\w*(APIView|Mixin)|\bModelViewSet/],
  ['retrieve', 'GET', true, /Retrieve\w*(APIView|Mixin)|ModelViewSet/],
  ['update', 'PUT', true, /Update\w*(APIView|Mixin)|\bModelViewSet/],
  ['partial_update', 'PATCH', true, /Update\w*(APIView|Mixin)|\bModelViewSet/],
  ['destroy', 'DELETE', true, /Destroy\w*(APIView|Mixin)|\bModelViewSet/],
];

/** What a generic view runs of its subclass, the most telling first. */
const HOOKS = ['form_valid', 'dispatch', 'dispatch_request', 'get_context_data', 'get_queryset'];

function decoratorsOf(call: Call, { file, shape }: Sym): Call[] {
  return (shape.decorators ?? []).flatMap((expr) => {
    const site = siteOf(file.detail, expr);
    return site ? { ...call, file, site, name: lastName(spell(file.detail, site.callee)) } : [];
  });
}

function methodIn({ evaluator }: Call, type: Value, ...names: string[]): Sym | undefined {
  return names.flatMap((name) => {
    const found = evaluator.member(type, name);
    return found?.is === 'symbol' ? found.symbol : [];
  })[0];
}

/** An action's own `permission_classes` stand in for those of its class. */
function guardsOfClass(call: Call, symbol: Sym, action?: Call): Handler[] {
  const own = action && option(action, 'permission_classes');
  const { file, shape } =
    action && own !== undefined
      ? { file: action.file, shape: { value: own, start: action.site.line } }
      : (methodIn(call, { is: 'symbol', symbol }, 'permission_classes') ?? symbol);
  const listed = entriesWritten(file, shape.value).map(([, expr]) => spell(file.detail, expr));
  const mixins = call.evaluator
    .lineageOfType(symbol)
    .map((base) => lastName(nameOf(base)))
    .filter((name) => /(Required|Test)Mixin$/.test(name));
  return [...listed, ...mixins]
    .filter((name) => !name.endsWith('AllowAny'))
    .map((name) => ({ ...outsideHandler(file, shape.start, name), guards: true }));
}

function actionsOf(call: Call, symbol: Sym): (View & { isDetail: boolean })[] {
  const outside = call.evaluator.lineageOfType(symbol).map(nameOf).join(' ');
  const type: Value = { is: 'symbol', symbol };
  return ACTIONS.flatMap(([name, method, isDetail, bases]) => {
    const own = methodIn(call, type, name);
    if (!bases.test(outside) && !(own && outside.includes('ViewSet'))) return [];
    const plain = name.replace('partial_', '');
    const runs = own ?? methodIn(call, type, plain, `perform_${plain}`, 'get_queryset') ?? symbol;
    return {
      method,
      isDetail,
      handler: namedHandler(runs),
      middleware: guardsOfClass(call, symbol),
    };
  });
}

/** The class of `X.as_view()`, through wrappers such as `login_required(…)`. */
export function viewClassOf(call: Call, expr: Expr | undefined, depth = 3): Value {
  const { evaluator } = call;
  const [file, own] = evaluator.origin(call.file, expr);
  const site = depth > 0 ? siteOf(file.detail, own) : undefined;
  if (hasForm(site?.callee, 'member') && site.callee[2] === 'as_view')
    return evaluator.at(file, site.callee[1]);
  return site && viewClassOf({ ...call, file }, site.args[0], depth - 1);
}

export function viewsOf(call: Call, expr: Expr): View[] {
  const type = viewClassOf(call, expr);
  if (type?.is === 'symbol' && isTypeLike(type.symbol)) {
    const middleware = guardsOfClass(call, type.symbol);
    const own = VERBS.split('|').flatMap((verb): View[] => {
      const found = methodIn(call, type, verb);
      return found
        ? [{ method: verb.toUpperCase(), handler: namedHandler(found), middleware }]
        : [];
    });
    const all = [
      ...own,
      ...actionsOf(call, type.symbol).filter(
        ({ method }) => !own.some((view) => view.method === method),
      ),
    ];
    const runs = methodIn(call, type, ...HOOKS);
    // A generic view from outside serves methods that its subclass does not show.
    const isGeneric = /generic\b.*\.(?!View\()\w+View\(/.test(
      call.evaluator.lineageOfType(type.symbol).map(nameOf).join(' '),
    );
    return all.length > 0 && !isGeneric
      ? all
      : [...own, { method: 'ANY', handler: namedHandler(runs ?? type.symbol), middleware }];
  }
  const value = valueAt(call, expr);
  if (nameOf(value).endsWith('.urls')) return [];
  const handler = findHandler(call.evaluator, call.file, expr)?.handler ?? null;
  const decorators = value?.is === 'symbol' ? decoratorsOf(call, value.symbol) : [];
  const methodsOfOne = (one: Call) =>
    /^(api_view|require_http_methods)$/.test(one.name)
      ? textsOf(one, one.site.args[0])
      : (/^require_(GET|POST)$/.exec(one.name)?.slice(1) ?? []);
  const methods = decorators.flatMap(methodsOfOne);
  const middleware = decorators
    .filter((one) => methodsOfOne(one).length === 0)
    .map((one) => middlewareOf(one, one.site.callee));
  return (methods.length > 0 ? methods : ['ANY']).map((method) => ({
    method: method.toUpperCase(),
    handler,
    middleware,
  }));
}

/** The routes of a view set, each with its path below the set's own. */
export function resourceViews(call: Call, expr: Expr | undefined): (View & { path: string })[] {
  const type = valueAt(call, expr);
  if (type?.is !== 'symbol') return [];
  const named = call.evaluator.settle(call.evaluator.member(type, 'lookup_field'));
  const item = `<${named?.is === 'text' ? named.text : 'pk'}>`;
  const extra = call.evaluator
    .lineageOfType(type.symbol)
    .flatMap((base) => (base?.is === 'instance' ? methodsOf(base.of) : []))
    .flatMap((symbol) =>
      decoratorsOf(call, symbol)
        .filter(({ name }) => /^(action|detail_route|list_route)$/.test(name))
        .flatMap((one) => {
          const isDetail =
            one.name === 'detail_route' ||
            spell(one.file.detail, option(one, 'detail') ?? UNKNOWN) === 'True';
          const path = `${isDetail ? `${item}/` : ''}${textOf(one, option(one, 'url_path')) ?? symbol.shape.name}`;
          const methods = textsOf(one, option(one, 'methods'));
          return (methods.length > 0 ? methods : ['GET']).map((method) => ({
            path,
            method: method.toUpperCase(),
            handler: namedHandler(symbol),
            middleware: guardsOfClass(call, type.symbol, one),
          }));
        }),
    );
  return [
    ...actionsOf(call, type.symbol).map((view) => ({ ...view, path: view.isDetail ? item : '' })),
    ...extra,
  ];
}

/** A view from outside has no code here, but one that is not known at all leaves a question. */
export function askForHandler(call: Call, expr: Expr | undefined): void {
  const isKnown =
    valueAt(call, expr) ?? viewClassOf(call, expr) ?? findHandler(call.evaluator, call.file, expr);
  if (expr !== undefined && !isKnown) ask(call, 'unknown_handler', expr);
}
