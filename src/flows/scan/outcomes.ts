import type { File } from '../../calls/model/program.ts';
import { type Expr, hasForm, type Site, siteOf, spell, UNKNOWN } from '../../code/model/detail.ts';
import { namesFailure } from '../failure.ts';
import { lastName, type Rule } from '../frameworks/rules.ts';
import { tableIn } from '../sql-text.ts';
import { type Call, mark, option, textOf, valueAt } from './call.ts';
import { nameOf } from './flow-evaluator.ts';

/** Calls whose result starts with their first argument. */
const FORMATS = /^(fmt\.Sprintf|(sqlalchemy|sqlmodel)(\.\w+)*\.text|.*\.Rebind)$/;
const BUILDS_WRITE = /(^|\.)(insert|update|delete)\(\)/;
const MAX_TARGET = 80;

export function scanOutcome(call: Call, { category = 'other', needs }: Rule): void {
  const texts = call.site.args.flatMap((arg) => startOf(call, arg) ?? []);
  const table = texts.map((text) => tableIn(text)).find((name) => name !== undefined);
  if (needs === 'sql' && table === undefined && !writesUnseenSql(call, texts)) return;
  if (needs === 'mode' && !opensForWriting(call)) return;
  if (needs === 'writer' && !writesToResponse(call)) return;

  let target = category === 'http_response' ? '' : (texts[0] ?? '');
  if (category === 'db_write') target = table ?? modelOf(call);
  const name = lastName(call.name);
  const statuses = call.site.args
    .map((arg) => nameOf(valueAt(call, arg)))
    .filter((one) => /\.Status\w+$/.test(one));
  const fails =
    (category === 'http_response' && [name, ...statuses].some(namesFailure)) || undefined;
  mark(call, { is: 'outcome', category, call: name, target: target.slice(0, MAX_TARGET), fails });
}

/** How a text begins, even if the rest of it is only known at run time. */
function startOf(call: Call, expr: Expr | undefined, depth = 6): string | undefined {
  const { evaluator, file } = call;
  const whole = textOf(call, expr);
  if (whole !== undefined || depth === 0) return whole;
  if (hasForm(expr, 'local')) return startOf(call, file.detail.locals[expr[1]]?.[1], depth - 1);
  if (hasForm(expr, 'of')) return startOf(call, expr[2], depth - 1);
  if (hasForm(expr, 'concat') || hasForm(expr, 'varying')) return startOf(call, expr[1], depth - 1);
  if (!hasForm(expr, 'call') || !FORMATS.test(nameOf(evaluator.calleeAt(file, expr[1])))) {
    return undefined;
  }
  return startOf(call, file.detail.sites[expr[1]]?.args[0], depth - 1);
}

/** Go's `Exec` returns no rows, so it is there to write. SQLAlchemy builds statements as objects. */
function writesUnseenSql(call: Call, texts: string[]): boolean {
  const isReassigned = (arg: Expr) =>
    hasForm(arg, 'local') && hasForm(call.file.detail.locals[arg[1]]?.[1], 'varying');
  if (lastName(call.name).includes('Exec'))
    return texts.length === 0 || call.site.args.slice(0, 2).some(isReassigned);
  const [statement = UNKNOWN] = call.site.args;
  const built = nameOf(valueAt(call, statement)) || spell(call.file.detail, statement);
  return BUILDS_WRITE.test(built);
}

function opensForWriting(call: Call): boolean {
  return /[wax+]/.test(textOf(call, option(call, 'mode') ?? call.site.args[1]) ?? '');
}

function writesToResponse(call: Call): boolean {
  return /(ResponseWriter\(\)|gin\.Context\(\)\.Writer)$/.test(
    nameOf(valueAt(call, call.site.args[0])),
  );
}

function modelOf(call: Call): string {
  const { site, file, name, callee } = call;
  const named =
    /PrismaClient\(\).*\.(\w+)\.\w+$/.exec(name) ??
    /(\w+)\.objects\b/.exec(spell(file.detail, site.callee));
  const model = operandsOf(file, site, 4)
    .map((expr) => valueAt(call, expr))
    .find((value) => value?.is === 'instance');
  const owner = callee?.is === 'external' ? callee.owner : undefined;
  // A database's context is no table.
  return (
    [named?.[1], owner?.name, model?.of.name].find((one) => one && !one.endsWith('Context')) ?? ''
  );
}

/** A call's arguments and its receiver, or else those of the call that it is chained to. */
function operandsOf(file: File, { args, callee }: Site, links: number): Expr[] {
  const receiver = hasForm(callee, 'member') ? callee[1] : UNKNOWN;
  const earlier = links > 0 && siteOf(file.detail, receiver);
  return [...args, ...(earlier ? operandsOf(file, earlier, links - 1) : [receiver])];
}
