import { posix } from 'node:path';
import type { Value } from '../../calls/model/value.ts';
import { type Expr, hasForm, siteOf, spell, UNKNOWN } from '../../code/model/detail.ts';
import { lastName, type Rule } from '../frameworks/rules.ts';
import type { Router } from '../marks.ts';
import { makerKey, parameterKey, siteKey, tableKey } from '../router-keys.ts';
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
  prefixOf,
  receiverOf,
  routerOf,
  textOf,
  useThroughout,
  valueAt,
} from './call.ts';
import { nameOf, RECEIVER } from './flow-evaluator.ts';
import { findHandler } from './handlers.ts';

/** Calls that make routers and join them to each other. */

const MOST_LEVELS = 12;
const ROUTER_TYPE = /Router|Engine|Mux|Instance|^\(\)$|Hono|Flask|FastAPI/;

/** A router that is handed to a function is the same router there. */
export function scanArguments(call: Call): void {
  const { evaluator, site, callee } = call;
  const extended =
    call.file.language.linking.extensionMethods && hasForm(site.callee, 'member')
      ? [[RECEIVER, site.callee[1]] as const]
      : [];
  for (const [position, arg] of [...extended, ...site.args.entries()]) {
    const value = hasForm(arg, 'text') ? undefined : valueAt(call, arg);
    if (value?.is !== 'external' || !evaluator.rules.follows(value.module)) continue;
    const fn = evaluator.functionOf(callee);
    if (fn?.is !== 'function') return;
    const parameter = parameterKey(fn.file, fn.index, position);
    // In its own file, a parameter shows what an earlier round bound it to.
    const isOpen = parameter in evaluator.setting.bindings || !evaluator.parameterOf(fn, position);
    if (position !== RECEIVER && isOpen) {
      mark(call, { is: 'bind', parameter, value: [value.module, value.chain] });
    }
    const isRouter =
      value.site ||
      (value.parameter && ROUTER_TYPE.test(value.chain)) ||
      (value.parameter && value.module.endsWith('Builder'));
    const parent = isRouter && routerOf(call, value, 'group');
    if (parent) mark(call, { is: 'attach', child: parameter, parent, prefix: '' });
  }
}

export function scanGroup(call: Call, rule: Rule): void {
  const { evaluator, file, site } = call;
  const child = siteKey(file, call.index);
  const verb = lastName(call.name);
  const isConstructor = /^(Blueprint|APIRouter)$/.test(verb);
  const written =
    option(call, 'prefix', 'url_prefix') ?? (isConstructor ? undefined : site.args[0]);
  // Some take a function or middleware in that place.
  const isPath =
    written !== site.args[0] ||
    /^(MapGroup|Route|route|basePath)$/.test(verb) ||
    (verb === 'Group' && !call.name.includes('go-chi'));
  const prefix = isPath ? prefixOf(call, written) : (textOf(call, written) ?? '');
  mark(call, { is: 'attach', child, parent: receiverOf(call, 'group'), prefix, own: true });
  if (/^(@fastify\/|fastify-)autoload/.test(nameOf(valueAt(call, site.args[0])))) {
    scanAutoload(call, child);
    return;
  }
  for (const [position, arg] of site.args.entries()) {
    // Gin's and echo's `Group` takes middleware after its prefix; chi's takes a function alone.
    if (verb === 'With' || (verb === 'Group' && position > 0)) {
      mark(call, { is: 'use', router: child, path: '', middleware: middlewareOf(call, arg) });
      continue;
    }
    const fn = findHandler(evaluator, file, arg)?.fn;
    if (!fn) continue;
    handlerOf(call, arg, rule);
    mark(call, { is: 'attach', child: parameterKey(...fn, 0), parent: child, prefix: '' });
  }
}

/** `{ dir: join(__dirname, 'routes'), options: { prefix } }` */
function scanAutoload(call: Call, router: Router): void {
  const { file } = call;
  const dir = option(call, 'dir') ?? call.site.callee;
  const [base, ...rest] = siteOf(file.detail, dir)?.args ?? [];
  const parts = rest.flatMap((part) => textOf(call, part) ?? []);
  const isBesideFile = base !== undefined && !hasForm(base, 'call') && !textOf(call, base);
  if (!isBesideFile || parts.length < rest.length) {
    ask(call, 'dynamic_route', dir);
    return;
  }
  const given = entriesWritten(file, option(call, 'options')).find(([key]) => key === 'prefix');
  const folder = posix.join(posix.dirname(file.path), ...parts);
  mark(call, { is: 'autoload', router, folder, prefix: textOf(call, given?.[1]) ?? '' });
}

/** `group.RequireAuthorization()`. One that is chained to a route is that route's own. */
export function scanGuard(call: Call, rule: Rule): void {
  const { evaluator, callee, file, site } = call;
  for (let at = callee?.is === 'external' ? callee.parent : undefined; at; at = at.parent) {
    const roles = at.site ? evaluator.rules.for(nameOf(at.parent)).map(({ role }) => role) : [];
    if (roles.includes('route')) return;
    if (roles.includes('group')) break;
  }
  const router = receiverOf(call, 'group');
  const guard = outsideHandler(file, site.line, lastName(call.name));
  if (router) useThroughout(call, router, { ...guard, ...effectOf(rule) });
}

export function scanVersioning(call: Call): void {
  const type = option(call, 'type');
  if (type !== undefined && !spell(call.file.detail, type).endsWith('URI')) return;
  const text = textOf(call, option(call, 'defaultVersion')) ?? '';
  mark(call, { is: 'prefix', versions: true, text });
}

export function scanPrefix(call: Call): void {
  const [written = UNKNOWN] = call.site.args;
  const listed = option(call, 'exclude');
  const entries = entriesWritten(call.file, listed);
  if (listed !== undefined && entries.length === 0 && !hasForm(listed, 'literal'))
    ask(call, 'dynamic_route', listed);
  const except = entries.map(([, item]) => {
    const { path = item, method } = Object.fromEntries(entriesWritten(call.file, item));
    return {
      path: prefixOf(call, path),
      method: hasForm(method, 'member') && method[2] !== 'ALL' ? method[2] : undefined,
    };
  });
  mark(call, { is: 'prefix', text: prefixOf(call, written), except });
}

/** Puts the controller or the module that an expression names below a path. */
export function attachClass(call: Call, expr: Expr, parent: Router | null, prefix: string): void {
  const found = valueAt(call, expr);
  if (found?.is !== 'symbol') return;
  const { file, name } = found.symbol;
  mark(call, { is: 'attach', child: tableKey(file, name), parent, prefix });
}

/** NestJS's `RouterModule.register([{ path, module, children }])` puts modules below paths. */
export function scanModulePaths(call: Call, list = call.site.args[0], above = '', depth = 0): void {
  const value = valueAt(call, list);
  const { file = call.file, entries = entriesWritten(call.file, list) } =
    (value?.is === 'collection' && value.written) || {};
  if (list !== undefined && entries.length === 0 && depth === 0) ask(call, 'dynamic_route', list);
  const there = { ...call, file, caller: call.caller ?? call };
  for (const [, item] of depth < MOST_LEVELS ? entries : []) {
    const { path, module = item, children } = Object.fromEntries(entriesWritten(file, item));
    const prefix = `${above}/${prefixOf(there, path)}`;
    attachClass(there, module, null, prefix);
    if (children !== undefined) scanModulePaths(there, children, prefix, depth + 1);
  }
}

export function scanMount(call: Call, rule: Rule): void {
  const { site, callee } = call;
  const role = rule.category === 'cli' ? 'subcommand' : 'group';
  const parent = receiverOf(call, role);
  const verb = lastName(call.name);
  const given = option(call, 'prefix', 'url_prefix');
  const prefix = given === undefined ? textOf(call, site.args[0]) : prefixOf(call, given);
  nameCommandGroup(call, callee?.is === 'external' ? callee.parent : undefined);

  const isUse = /^use$/i.test(verb);
  const replaces = (given !== undefined && verb === 'register_blueprint') || undefined;
  for (const arg of site.args.filter((one) => textOf(call, one) === undefined)) {
    const value = mountedValue(call, arg);
    nameCommandGroup(call, value);
    const isRouter = !isUse || /^express(\.Router)?\(\)/.test(nameOf(value));
    const child = isRouter && (routerOf(call, value, role) ?? makerOf(call, arg));
    if (child) {
      mark(call, { is: 'attach', child, parent, prefix: prefix ?? '', replaces });
    } else if (parent && isUse) {
      const middleware = middlewareOf(call, arg);
      mark(call, { is: 'use', router: parent, path: prefix ?? '', middleware });
    }
  }
}

function mountedValue(call: Call, arg: Expr): Value {
  const { evaluator } = call;
  const value = valueAt(call, arg);
  return value?.is === 'module' ? evaluator.settle(evaluator.member(value, 'default')) : value;
}

function makerOf({ evaluator, file }: Call, arg: Expr): Router | null {
  const fn = hasForm(arg, 'call') && evaluator.functionOf(evaluator.calleeAt(file, arg[1]));
  return fn && fn.is === 'function' ? makerKey(fn.file, fn.index) : null;
}

/** A cobra command that only groups others has no function, so its literal is no site. */
function nameCommandGroup(call: Call, value: Value): void {
  const written = value?.is === 'external' ? value.written : undefined;
  const usage = written?.entries.find(([key]) => key === 'Use')?.[1];
  const prefix = written && call.evaluator.text(written.file, usage)?.split(' ')[0];
  const child = prefix && routerOf(call, value, 'subcommand');
  if (child) mark(call, { is: 'attach', child, parent: null, prefix, own: true });
}
