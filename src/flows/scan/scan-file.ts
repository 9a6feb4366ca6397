import type { File, Sym } from '../../calls/model/program.ts';
import { spell } from '../../code/model/detail.ts';
import type { Rule } from '../frameworks/rules.ts';
import { entryFinding, type Mark } from '../marks.ts';
import { parameterKey } from '../router-keys.ts';
import { scanAnnotations } from './by-annotation.ts';
import { scanPlace } from './by-file.ts';
import { helperBehind } from './by-helper.ts';
import { scanResource, scanRow } from './by-table.ts';
import type { Call } from './call.ts';
import { scanCommand, scanSubcommand } from './commands.ts';
import { type FlowEvaluator, nameOf } from './flow-evaluator.ts';
import { findHandler, spotOfSymbol } from './handlers.ts';
import {
  scanConsumer,
  scanEvent,
  scanHandlerTypes,
  scanJob,
  scanReflection,
  scanVariable,
} from './keys.ts';
import { scanOutcome } from './outcomes.ts';
import {
  scanArguments,
  scanGroup,
  scanGuard,
  scanModulePaths,
  scanMount,
  scanPrefix,
  scanVersioning,
} from './routers.ts';
import { scanFiles, scanRoute } from './routes.ts';
import { rowsOf } from './table-rows.ts';

const SCANNERS: Partial<Record<Rule['role'], (call: Call, rule: Rule) => void>> = {
  guard: scanGuard,
  prefix: scanPrefix,
  versions: scanVersioning,
  modules: (call) => scanModulePaths(call),
  resource: scanResource,
  route: scanRoute,
  files: scanFiles,
  group: scanGroup,
  mount: scanMount,
  command: scanCommand,
  subcommand: scanSubcommand,
  job: scanJob,
  consumer: scanConsumer,
  emit: scanEvent,
  listen: scanEvent,
  env: scanVariable,
  reflect: scanReflection,
  outcome: scanOutcome,
};

/** Roles whose calls are often made in a loop over a table. */
const TABULAR = /^(route|mount|listen|job|consumer)$/;

const MOST_HELPERS = 2;

/** Applies the rules to one file's calls. */
export function scanFile(evaluator: FlowEvaluator, file: File): Mark[] {
  const { marks } = evaluator;
  for (const index of file.detail.sites.keys()) scanSite(evaluator, file, index);
  scanAnnotations(evaluator, file);
  scanPlace(evaluator, file);
  scanHandlerTypes(evaluator, file);
  for (const symbol of file.symbols) {
    if (!symbol.shape.env && symbol.name !== 'main') continue;
    const spot = spotOfSymbol(symbol);
    if (isRunAsMain(symbol)) {
      const label = file.place === '.' ? file.path : file.place;
      marks.push({ ...spot, ...entryFinding('main', label, { ...spot, name: 'main' }) });
    }
    for (const name of symbol.shape.env ?? []) marks.push({ ...spot, is: 'env', name });
  }
  return [...marks, ...pluginOf(evaluator, file)];
}

/** Inside a helper only routes count, since all else is found where the helper itself is scanned. */
function scanSite(evaluator: FlowEvaluator, file: File, index: number, callers: Call[] = []): void {
  const site = file.detail.sites[index];
  const found = evaluator.calleeAt(file, index);
  if (!site || (found?.is !== 'symbol' && found?.is !== 'external')) return;
  const callee = evaluator.filledIn(found) ?? found;
  const [caller] = callers;
  const call: Call = { evaluator, file, site, index, callee, name: nameOf(callee), caller };
  if (callee.is === 'symbol' && !caller) scanArguments(call);
  const rules = evaluator.rules
    .for(call.name)
    .filter(
      ({ by, role }) => by !== 'annotation' && by !== 'base' && (!caller || role === 'route'),
    );
  for (const rule of rules) apply(rule, call);
  const helper =
    callee.is === 'symbol' && rules.length === 0 && callers.length < MOST_HELPERS
      ? helperBehind(call)
      : undefined;
  if (!helper) return;
  const inside = evaluator.withRow(helper.row);
  for (const [at, { within }] of helper.file.detail.sites.entries()) {
    if (within === helper.within) scanSite(inside, helper.file, at, [...callers, call]);
  }
}

function apply(rule: Rule, call: Call): void {
  call.evaluator.matched.add(rule);
  if (rule.by === 'table') {
    if (rule.role === 'route') scanRow(call, rule);
    return;
  }
  if (call.site.form === 'literal' && rule.role !== 'command') return;
  const rows = TABULAR.test(rule.role) ? rowsOf(call) : undefined;
  const evaluators = rows?.map((row) => call.evaluator.withRow(row)) ?? [call.evaluator];
  for (const evaluator of evaluators) SCANNERS[rule.role]?.({ ...call, evaluator }, rule);
}

function isRunAsMain({ name, shape, file }: Sym): boolean {
  if (name !== 'main' || shape.kind !== 'func') return false;
  return (
    file.package === 'main' ||
    file.detail.sites.some(
      ({ symbol, callee }) => symbol < 0 && spell(file.detail, callee) === 'main',
    )
  );
}

/** A file whose whole export is a function may be loaded as a plugin. */
function pluginOf(evaluator: FlowEvaluator, file: File): Mark[] {
  const exported = file.exports.get('default') ?? file.exports.get('=');
  const { handler, fn } = findHandler(evaluator, file, exported) ?? {};
  if (!handler || fn?.[0] !== file) return [];
  const { line, symbol } = handler;
  return [{ file: file.path, line, symbol, is: 'plugin', parameter: parameterKey(...fn, 0) }];
}
