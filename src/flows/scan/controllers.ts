import type { Sym } from '../../calls/model/program.ts';
import { methodsOf, signatureOf } from '../../calls/model/value.ts';
import { type Annotation, type Expr, hasForm } from '../../code/model/detail.ts';
import { lazy, unique } from '../../platform/collections.ts';
import { lastName, type Rule } from '../frameworks/rules.ts';
import { entryFinding, type MarkContent } from '../marks.ts';
import { tableKey } from '../router-keys.ts';
import { type Call, entriesWritten, mark, option, prefixOf, textsOf, valueAt } from './call.ts';
import { type FlowEvaluator, nameOf } from './flow-evaluator.ts';
import { namedHandler, spotOfSymbol } from './handlers.ts';
import { guardsAmong, having, type Noted, notedOn } from './noted.ts';
import { attachClass } from './routers.ts';
import { methodsIn, verbIn } from './routes.ts';

/** Routes that annotations declare on a class's methods, its inherited ones included. */

interface Routed {
  handler: Sym;
  own: Noted[];
  /** The annotations of its class, then those of each base. */
  around: Noted[][];
  controller?: Sym;
  /** The method is inherited, or is only there for subclasses to inherit. */
  isTemplate?: boolean;
  isInherited?: boolean;
}

const overloadOf = (method: Sym) =>
  `${method.shape.name} ${signatureOf(method)?.parameters.length}`;

export function scanController(evaluator: FlowEvaluator, controller: Sym): void {
  if (controller.shape.abstract && controller.shape.kind !== 'interface') return;
  const noted = (symbol: Sym) => notedOn(evaluator, symbol);
  const isNoted = ({ shape }: Sym) => Boolean(shape.annotations ?? shape.decorators);
  const hasBases =
    hasForm(controller.shape.value, 'object') && controller.shape.value[2].length > 0;
  if (!isNoted(controller) && !hasBases && !methodsOf(controller).some(isNoted)) return;
  const ofClass = noted(controller);
  for (const { call } of having(ofClass, 'modules')) scanModule(call, controller);
  const lineage = evaluator
    .lineageOfType(controller)
    .flatMap((type) => (type?.is === 'instance' ? type.of : []));
  const types = [
    controller,
    ...lineage.filter(
      ({ name, file }) => name !== controller.name || file.package !== controller.file.package,
    ),
  ];
  const methods = types.flatMap((type) => methodsOf(type).map((method) => ({ type, method })));
  const around = lazy(() => unique([controller, ...lineage]).map(noted));
  const routeOf = (one: (typeof methods)[number], own: Noted[]) =>
    having(own, 'route')
      .slice(0, 1)
      .map(({ rule }) => ({ ...one, own, rule }));
  const stated = methods.flatMap((one) =>
    routeOf(one, isNoted(one.method) ? noted(one.method) : []),
  );
  const taken = new Set(stated.map(({ method }) => overloadOf(method)));
  const plain = isMvcController(evaluator, controller) ? methods : [];
  const routed = [
    ...stated,
    ...plain
      .filter(({ method }) => isAction(method) && !taken.has(overloadOf(method)))
      .flatMap((one) => routeOf(one, noted(withBareRoute(one.method)))),
  ];
  for (const { type, method, own, rule } of routed) {
    // Where routes have no conventional path, only a class that is called a controller serves any.
    const isNamedSo = ofClass.some(({ call }) => call.name.endsWith('Controller'));
    const serves = !controller.shape.abstract && (rule.root !== undefined || isNamedSo);
    if (type === controller) {
      scanRoutes({ handler: method, own, around: around(), controller, isTemplate: !serves });
      continue;
    }
    const overrides = (other: Sym) =>
      rule.inherits === 'methods'
        ? other.shape.name === method.shape.name
        : overloadOf(other) === overloadOf(method);
    const handler = methods.find((other) => overrides(other.method))?.method ?? method;
    const isNearest = routed.find((other) => overrides(other.method))?.type === type;
    const isKept = {
      all: true,
      classes: type.shape.kind !== 'interface',
      methods: handler === method,
    }[rule.inherits ?? 'methods'];
    if (!serves || !isNearest || !isKept) continue;
    const both = handler === method ? own : [...own, ...noted(handler)];
    scanRoutes({ handler, own: both, around: around(), controller, isInherited: true });
  }
}

/** In ASP.NET, each public method of a controller is an action, with or without an attribute. */
function isMvcController(evaluator: FlowEvaluator, of: Sym): boolean {
  const lineage = of.file.language.name === 'csharp' ? evaluator.lineageOfType(of) : [];
  return lineage.some(
    (base) => base?.is === 'external' && /\bController(Base)?\(\)$/.test(nameOf(base)),
  );
}

function isAction(method: Sym): boolean {
  const { shape } = method;
  const isOwn = !/^(On[A-Z]|Dispose$)/.test(shape.name) && shape.name !== lastName(shape.receiver);
  return isOwn && signatureOf(method)?.isPublic === true;
}

function withBareRoute(method: Sym): Sym {
  const { annotations = [], start: line } = method.shape;
  const route: Annotation = { callee: ['name', 'Route'], args: [], line };
  return { ...method, shape: { ...method.shape, annotations: [...annotations, route] } };
}

/** A module's controllers are below whatever path the module is given. */
function scanModule(call: Call, { file, name }: Sym): void {
  for (const [, item] of entriesWritten(call.file, option(call, 'controllers'))) {
    attachClass(call, item, tableKey(file, name), '');
  }
}

/** Undefined if it names no path. One that is computed, or read from the settings, leaves a question. */
function pathsOf(call: Call, isPrefix = false): string[] | undefined {
  const isOptions = (expr: Expr | undefined) =>
    entriesWritten(call.file, expr).some(([key]) => key !== '');
  const written =
    option(call, 'path', 'value', 'template') ??
    (isOptions(call.site.args[0]) ? undefined : call.site.args[0]);
  if (written === undefined) return undefined;
  const paths = textsOf(call, written);
  for (const key of paths.flatMap((path) => /\$\{.*?\}/.exec(path) ?? []))
    mark(call, { is: 'question', type: 'dynamic_route', key });
  if (paths.length > 0) return paths;
  const unknown = prefixOf(call, written);
  return isPrefix ? [unknown] : [];
}

function versionsOf(call: Call, expr: Expr | undefined): string[] | undefined {
  if (expr === undefined) return undefined;
  const items = entriesWritten(call.file, expr).map(([, item]) => item);
  return (items.length > 0 ? items : [expr]).map((item) =>
    nameOf(valueAt(call, item)).endsWith('VERSION_NEUTRAL') ? '' : prefixOf(call, item),
  );
}

export function scanRoutes(routed: Routed): void {
  const { handler, own, around, controller, isTemplate, isInherited } = routed;
  const all = [...own, ...around.flat()];
  const lacks = ({ unless = '' }: Rule) =>
    !all.some(({ call }) => unless.split('|').includes(lastName(call.name)));
  const routes = having(own, 'route')
    .filter(({ rule }) => lacks(rule))
    .map((route) => {
      const listed = methodsIn(route.call, option(route.call, 'method'));
      return {
        ...route,
        paths: pathsOf(route.call),
        methods: listed.length > 0 ? listed : [verbIn(route.call.name) ?? []].flat(),
      };
    });
  if (routes.length === 0) return;
  const groups =
    around.map((noted) => having(noted, 'group')).find((found) => found.length > 0) ?? [];
  const prefixes = groups.flatMap(({ call }) => pathsOf(call, true) ?? ['']);
  const versions = [
    ...having(own, 'versions').map(({ call }) => versionsOf(call, call.site.args[0])),
    ...groups.map(({ call }) => versionsOf(call, option(call, 'version'))),
  ].find(Boolean);
  const [area, action] = [undefined, 'action'].map(
    (token) =>
      having(all, 'area')
        .filter(({ rule }) => rule.category === token)
        .map(({ call }) => prefixOf(call, call.site.args[0]))[0],
  );
  const tokens = {
    controller: lastName(controller?.name ?? '').replace(/Controller$/, ''),
    action: action ?? handler.shape.name.replace(/Async$/, ''),
    area,
  };
  // `[HttpGet, Route("a")]` is one route: each part takes from the others what it leaves out.
  const someMethods = routes.flatMap(({ methods, paths }) => (paths ? [] : methods));
  const hasBarePath = routes.some(({ paths, methods }) => paths?.length && methods.length === 0);
  for (const { call, rule, paths, methods } of routes.filter(
    (route) => route.paths || !hasBarePath,
  )) {
    const declared = `${call.file.path}:${call.site.line}`;
    const home =
      handler.file === controller?.file && handler.shape.receiver === controller.name
        ? handler
        : controller;
    const spot = isInherited && home && spotOfSymbol(home);
    const note = (content: MarkContent) =>
      spot ? call.evaluator.marks.push({ ...spot, ...content }) : mark(call, content);
    const verbs = [methods, someMethods, ['ANY']].find((list) => list.length > 0) ?? [];
    const conventional = [area === undefined ? '' : '[area]', rule.root].filter(Boolean).join('/');
    for (const path of paths ?? [groups.length > 0 ? '' : conventional]) {
      const isAbsolute = rule.root !== undefined && /^~?\//.test(path);
      for (const prefix of groups.length === 0 || isAbsolute ? [''] : prefixes) {
        const whole = [prefix, path.replace(/^~/, '')]
          .filter(Boolean)
          .join('/')
          .replace(/\[(controller|action|area)\]/gi, (token, name: string) => {
            const value = tokens[name.toLowerCase() as keyof typeof tokens];
            if (value === undefined && !isTemplate)
              note({ is: 'question', type: 'dynamic_route', key: token });
            return value ?? `{?${name}}`;
          });
        for (const method of verbs)
          note({
            ...entryFinding('http_route', whole, namedHandler(handler)),
            method,
            middleware: guardsAmong(all),
            versions,
            responds: true,
            controller: tableKey(controller?.file ?? handler.file, controller?.name ?? ''),
            inherited: isInherited ? declared : undefined,
            template: isTemplate ? declared : undefined,
          });
      }
    }
  }
}
