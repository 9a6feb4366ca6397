import { type Expr, type Site, spell } from '../../../code/model/detail.ts';
import type { File, Sym } from '../../calls/model/program.ts';
import { isFunction, isTypeLike } from '../../calls/model/value.ts';
import { lastName, type Rule } from '../../frameworks/rules.ts';
import { entryFinding, type Handler, type Mark } from '../marks.ts';
import {
  ask,
  type Call,
  entriesWritten,
  mark,
  middlewareOf,
  option,
  textOf,
  textsOf,
} from './call.ts';
import { type FlowEvaluator, nameOf } from './flow-evaluator.ts';
import { namedHandler } from './handlers.ts';
import { scanOutcome } from './outcomes.ts';
import { methodsIn, verbIn } from './routes.ts';

/** An annotation, an attribute or a decorator, with the rules that it matches. */
interface Noted {
  call: Call;
  rules: Rule[];
}

const having = (all: Noted[], role: Rule['role']) =>
  all.flatMap(({ call, rules }) =>
    rules.filter((rule) => rule.role === role).map((rule) => ({ call, rule })),
  );

function notedOn(evaluator: FlowEvaluator, { file, shape, ordinal }: Sym, marks: Mark[]): Noted[] {
  const decorators = (shape.decorators ?? []).flatMap(
    (one) => (Array.isArray(one) && one[0] === 'call' && file.detail.sites[one[1]]) || [],
  );
  return [...(shape.annotations ?? []), ...decorators].map((written) => {
    const site: Site = { ...written, symbol: ordinal, within: -1 };
    const callee = evaluator.at(file, site.callee);
    const name = nameOf(callee).replace(/(Attribute)?(\(\))?$/, '');
    const rules = evaluator.rules.for(name).filter(({ by }) => by === 'annotation');
    return { call: { evaluator, file, site, index: -1, callee, name, marks }, rules };
  });
}

/** Finds what the annotations of a file's functions and their classes say. */
export function scanAnnotations(evaluator: FlowEvaluator, file: File, marks: Mark[]): void {
  for (const symbol of file.symbols) {
    if (!(symbol.shape.annotations ?? symbol.shape.decorators) || !isFunction(symbol)) continue;
    const own = notedOn(evaluator, symbol, marks);
    if (own.every(({ rules }) => rules.length === 0)) continue;
    const owner = file.module.symbols.get(symbol.shape.receiver)?.find(isTypeLike);
    const around = evaluator
      .lineage(owner && { is: 'instance', of: owner, args: [] })
      .map((type) => (type?.is === 'instance' ? notedOn(evaluator, type.of, marks) : []));
    scanRoutes(symbol, own, around);
    for (const { call, rule } of having(own, 'outcome'))
      scanOutcome(withStatement(call, own), rule);
    for (const [role, category] of [
      ['job', 'scheduled_job'],
      ['consumer', 'message_consumer'],
    ] as const) {
      for (const { call } of having(own, role)) {
        // A listener may be a whole class, whose methods only say that they handle its messages.
        const key =
          [call, ...having(around[0] ?? [], role).map((outer) => outer.call)]
            .map(keyOf)
            .find(Boolean) ?? '';
        const label = role === 'job' ? `${key} ${symbol.name}`.trim() : key || symbol.name;
        mark(call, entryFinding(category, label, namedHandler(symbol)));
      }
    }
    for (const rule of own.flatMap(({ rules }) => rules)) evaluator.matched.add(rule);
  }
}

/** A job's schedule, or what a consumer listens to. */
function keyOf(call: Call): string {
  const written = option(call, 'cron', 'topics', 'queues', 'destination', 'value');
  return textsOf(call, written ?? call.site.args[0]).join(', ');
}

/** The statement may be in another annotation of the same method. */
function withStatement(call: Call, all: Noted[]): Call {
  const given = all.flatMap(({ call: { site } }) => [
    ...site.args,
    ...(site.named ?? []).map(([, value]) => value),
  ]);
  return {
    ...call,
    site: { ...call.site, args: given.map((one) => entriesWritten(call.file, one)[0]?.[1] ?? one) },
  };
}

/** Undefined if it names no path. One that is computed leaves a question. */
function pathsOf(call: Call): string[] | undefined {
  const isOptions = (expr: Expr | undefined) =>
    entriesWritten(call.file, expr).some(([key]) => key !== '');
  const written =
    option(call, 'path', 'value', 'template') ??
    (isOptions(call.site.args[0]) ? undefined : call.site.args[0]);
  if (written === undefined) return undefined;
  const paths = textsOf(call, written);
  if (paths.length === 0) ask(call, 'dynamic_route', written);
  return paths;
}

/** `around` has the annotations of its class, then those of each base. */
function scanRoutes(symbol: Sym, own: Noted[], around: Noted[][]): void {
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
  const prefixes = groups.flatMap(({ call }) => pathsOf(call) ?? ['']);
  const version = groups.map(({ call }) => textOf(call, option(call, 'version'))).find(Boolean);
  const middleware = having(all, 'guard')
    .filter(({ rule }) => lacks(rule))
    .flatMap(({ call }) => guardsOf(call));
  // `[HttpGet, Route("a")]` is one route: each part takes from the others what it leaves out.
  const [somePaths, someMethods] = [
    routes.flatMap(({ paths = [] }) => paths),
    routes.flatMap(({ methods, paths }) => (paths ? [] : methods)),
  ];
  for (const { call, rule, paths, methods } of routes) {
    if (
      !paths &&
      somePaths.length > 0 &&
      routes.some((other) => other.paths && other.methods.length === 0)
    )
      continue;
    const verbs = [methods, someMethods, ['ANY']].find((list) => list.length > 0) ?? [];
    for (const path of paths ?? [groups.length > 0 ? '' : (rule.root ?? '')]) {
      const isAbsolute = rule.root !== undefined && /^~?\//.test(path);
      for (const prefix of groups.length === 0 || isAbsolute ? [''] : prefixes) {
        const whole = withTokens(
          [prefix, path.replace(/^~/, '')].filter(Boolean).join('/'),
          symbol,
        );
        for (const method of verbs) {
          mark(call, {
            ...entryFinding('http_route', whole, namedHandler(symbol)),
            method,
            middleware,
            version,
            responds: true,
            byAnnotation: true,
          });
        }
      }
    }
  }
}

function withTokens(path: string, { shape }: Sym): string {
  return path
    .replace(/\[controller\]/gi, () => lastName(shape.receiver).replace(/Controller$/, ''))
    .replace(/\[action\]/gi, () => shape.name.replace(/Async$/, ''));
}

/** Each class that it names, or else the annotation itself with its condition. */
function guardsOf(call: Call): Handler[] {
  const { evaluator, file, site, name } = call;
  const texts = [...site.args, ...(site.named ?? []).map(([, value]) => value)].flatMap((arg) =>
    textsOf(call, arg),
  );
  if (texts.length > 0 || site.args.length === 0) {
    return [
      {
        file: file.path,
        line: site.line,
        symbol: null,
        name: `${lastName(name)} ${texts.join(', ')}`.trim(),
        guards: true,
      },
    ];
  }
  return site.args.map((arg) => {
    const check = evaluator.member(evaluator.at(file, arg), 'canActivate');
    const found =
      check?.is === 'symbol'
        ? namedHandler(check.symbol)
        : { ...middlewareOf(call, arg), name: spell(file.detail, arg) };
    return { ...found, guards: true };
  });
}
