import type { File } from '../../calls/model/program.ts';
import { exportOf } from '../../calls/scoped/scopes.ts';
import { remember } from '../../platform/collections.ts';
import { compileGlob } from '../../platform/glob.ts';
import { baseName, isWithin } from '../../platform/paths.ts';
import type { Rule } from '../frameworks/rules.ts';
import { entryFinding, type Handler, type MarkContent, spotOf } from '../marks.ts';
import type { FlowEvaluator } from './flow-evaluator.ts';
import { findHandler, functionHandler, namedHandler } from './handlers.ts';
import { verbIn } from './routes.ts';

const globs = new WeakMap<Rule, (path: string) => boolean>();

/** A file's path from the package that depends on the rule's module, if the rule covers it. */
function coveredBy(rule: Rule, { setting }: FlowEvaluator, path: string): string | undefined {
  const homes = rule.module === '*' ? ['.'] : (setting.homes[rule.module] ?? []);
  const home = homes.findLast((folder) => isWithin(path, folder));
  const inside = home === '.' ? path : home && path.slice(home.length + 1);
  const matches = remember(globs, rule, () => compileGlob(rule.files ?? '**').matches);
  return inside && matches(inside) ? inside : undefined;
}

/** Finds the routes, commands and actions that a file is by its place. Of the rules for routes, the first counts. */
export function scanPlace(evaluator: FlowEvaluator, file: File): void {
  let isRoute = false;
  for (const rule of evaluator.rules.forFiles) {
    const inside = coveredBy(rule, evaluator, file.path);
    if (inside === undefined || (isRoute && rule.role === 'route')) continue;
    isRoute ||= rule.role === 'route';
    const stem = baseName(inside).replace(/\.\w+$/, '');
    const names: Partial<Record<Rule['role'], string>> = {
      command: stem,
      action: inside.replace(/\.\w+$/, ''),
    };
    const path = names[rule.role] ?? urlOf(inside, rule);
    if (path === undefined || (rule.role === 'command' && stem.startsWith('_'))) continue;
    for (const [name, handler] of handlersOf(evaluator, file, rule)) {
      evaluator.matched.add(rule);
      const spot =
        handler?.file === file.path ? spotOf(handler) : { file: file.path, line: 1, symbol: null };
      evaluator.marks.push({ ...spot, ...entryOf(rule, path, name, handler) });
    }
  }
}

function entryOf(
  { role, category }: Rule,
  path: string,
  name: string,
  handler: Handler | null,
): MarkContent {
  if (role === 'action') return entryFinding('server_action', `${path} ${name}`, handler);
  if (role === 'command') return entryFinding('cli_command', path, handler);
  return {
    ...entryFinding('http_route', path, handler),
    method: category ?? verbIn(name) ?? 'ANY',
    responds: true,
  };
}

/** `(groups)` and `@slots` are no part of an address. `_private` and `(.)intercepting` files have none of their own. */
function urlOf(inside: string, { root = '', files = '' }: Rule): string | undefined {
  const parts = `/${inside}`
    .slice(`/${inside}`.indexOf(`/${root}/`) + 1)
    .slice(root.length)
    .replace(/\.\w+$/, '')
    .split('/');
  const isFixed = !/\*[^/]*$/.test(files);
  const kept = isFixed || parts.at(-1) === 'index' ? parts.slice(0, -1) : parts;
  if (kept.some((part) => /^(_|\(\.)|\.d$/.test(part))) return undefined;
  return kept.filter((part) => !/^(\(.*\)|@.*)$/.test(part)).join('/');
}

function handlersOf(
  evaluator: FlowEvaluator,
  file: File,
  { call, on }: Rule,
): [name: string, Handler | null][] {
  const { directives = [] } = file.detail;
  const isWhole =
    on === undefined || directives.some(([text, within]) => text === on && within < 0);
  const exported = call === '*' ? [...file.exports.keys()] : call.split('|');
  const named = (isWhole ? exported : []).flatMap((name): [string, Handler | null][] => {
    const expr = file.exports.get(name);
    const handler = findHandler(evaluator, file, expr)?.handler;
    if (expr !== undefined) return handler || call !== '*' ? [[name, handler ?? null]] : [];
    // `export * from` passes on another file's handlers.
    if (file.language.linking.exports === 'marked') {
      const passed = exportOf(evaluator, file.module, name, new Set())?.value;
      return passed ? [[name, passed.is === 'symbol' ? namedHandler(passed.symbol) : null]] : [];
    }
    // In a language without exports, a class runs its `handle`.
    const own = file.module.symbols.get(name)?.[0];
    const run = own && evaluator.member({ is: 'symbol', symbol: own }, 'handle');
    return own ? [[name, namedHandler(run?.is === 'symbol' ? run.symbol : own)]] : [];
  });
  const inline = directives
    .filter(([text, within]) => text === on && within >= 0)
    .map(([, within, name]): [string, Handler] => [name, functionHandler(file, within).handler]);
  return [...named, ...inline];
}
