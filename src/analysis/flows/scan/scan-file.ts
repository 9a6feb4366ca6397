import { spell } from '../../../code/model/detail.ts';
import type { File, Sym } from '../../calls/program.ts';
import { entryFinding, type Mark } from '../marks.ts';
import { parameterKey } from '../router-keys.ts';
import type { Call } from './call.ts';
import { scanCommand, scanSubcommand } from './commands.ts';
import { type FlowEvaluator, nameOf } from './flow-evaluator.ts';
import { findHandler, refOf } from './handlers.ts';
import { scanConsumer, scanEvent, scanJob, scanReflection, scanVariable } from './keys.ts';
import { scanOutcome } from './outcomes.ts';
import { scanArguments, scanGroup, scanMount } from './routers.ts';
import { scanFiles, scanRoute } from './routes.ts';
import type { Rule } from './rules.ts';
import { rowsOf } from './table-rows.ts';

const SCANNERS: Record<Rule['role'], (call: Call, rule: Rule) => void> = {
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

/** Applies the rules to one file's calls. */
export function scanFile(evaluator: FlowEvaluator, file: File): Mark[] {
  const marks: Mark[] = [];
  for (const [index, site] of file.detail.sites.entries()) {
    const callee = evaluator.calleeAt(file, index);
    if (callee?.is !== 'symbol' && callee?.is !== 'external') continue;
    const call: Call = { evaluator, file, site, index, callee, name: nameOf(callee), marks };
    if (callee.is === 'symbol') scanArguments(call);
    for (const rule of evaluator.setting.rules.for(call.name)) apply(rule, call);
  }
  for (const symbol of file.symbols) {
    if (!symbol.shape.env && symbol.name !== 'main') continue;
    const spot = { file: file.path, line: symbol.shape.start, symbol: refOf(symbol) };
    if (isRunAsMain(symbol)) {
      const label = file.place === '.' ? file.path : file.place;
      marks.push({ ...spot, ...entryFinding('main', label, { ...spot, name: 'main' }) });
    }
    for (const name of symbol.shape.env ?? []) marks.push({ ...spot, is: 'env', name });
  }
  return [...marks, ...pluginOf(evaluator, file)];
}

function apply(rule: Rule, call: Call): void {
  if (call.site.form === 'literal' && rule.role !== 'command') return;
  const rows = TABULAR.test(rule.role) ? rowsOf(call) : undefined;
  const evaluators = rows?.map((row) => call.evaluator.withRow(row)) ?? [call.evaluator];
  for (const evaluator of evaluators) SCANNERS[rule.role]({ ...call, evaluator }, rule);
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
