import type { File } from '../../calls/model/program.ts';
import type { Value } from '../../calls/model/value.ts';
import {
  type Entries,
  type Expr,
  hasForm,
  type Site,
  siteOf,
  spell,
} from '../../code/model/detail.ts';
import type { Rule } from '../frameworks/rules.ts';
import type { Handler, MarkContent, Router } from '../marks.ts';
import { literalKey, parameterKey, siteKey } from '../router-keys.ts';
import { type FlowEvaluator, nameOf } from './flow-evaluator.ts';
import { findHandler, functionHandler, refOf } from './handlers.ts';

/** One call that a rule matched. */
export interface Call {
  evaluator: FlowEvaluator;
  file: File;
  site: Site;
  index: number;
  callee: Value;
  /** The callee as rules see it. */
  name: string;
  /** Set inside a helper: the call that led there, which is where its routes are declared. */
  caller?: Call;
}

export function mark(call: Call, finding: MarkContent): void {
  const { file, site } = call.caller ?? call;
  const symbol = refOf(file.symbols[site.symbol]);
  call.evaluator.marks.push({ file: file.path, line: site.line, symbol, ...finding });
}

/** Middleware that holds for a whole router, wherever in the file its routes stand. */
export function useThroughout(
  { evaluator, file }: Call,
  router: Router,
  middleware: Handler,
): void {
  const spot = { file: file.path, line: 0, symbol: null };
  evaluator.marks.push({ ...spot, is: 'use', router, path: '', middleware });
}

export function ask(call: Call, type: string, about: Expr): void {
  mark(call, { is: 'question', type, key: spell(call.file.detail, about) });
}

export function valueAt({ evaluator, file }: Call, expr: Expr | undefined): Value {
  return evaluator.at(file, expr);
}

export function textOf({ evaluator, file }: Call, expr: Expr | undefined): string | undefined {
  return evaluator.text(file, expr);
}

/** One text, or a list of them. */
export function textsOf(call: Call, expr: Expr | undefined): string[] {
  const one = textOf(call, expr);
  if (one !== undefined) return [one];
  const value = valueAt(call, expr);
  const written = value?.is === 'collection' ? value.written : undefined;
  return (
    written?.entries.flatMap(([, item]) => call.evaluator.text(written.file, item) ?? []) ?? []
  );
}

export function entriesWritten({ detail }: File, expr: Expr | undefined): Entries {
  const literal = siteOf(detail, expr)?.callee ?? expr;
  return hasForm(literal, 'literal') ? literal[2] : [];
}

/** A keyword argument, or a key of an options object. */
export function option({ site, file }: Call, ...names: string[]): Expr | undefined {
  const written = [site.callee, ...site.args].flatMap((expr) => entriesWritten(file, expr));
  return [...(site.named ?? []), ...written].find(([key]) => names.includes(key))?.[1];
}

/** Chained calls such as `app.get(…).post(…)` stay on one router; a group starts another. */
export function routerOf({ evaluator }: Call, value: Value, role: Rule['role']): Router | null {
  let made: Router | null = null;
  for (let at = value?.is === 'external' ? value : undefined; at; at = at.parent) {
    if (at.parameter) return parameterKey(...at.parameter);
    if (at.written) return literalKey(at.written);
    if (!at.site) continue;
    made = siteKey(...at.site);
    if (evaluator.rules.for(nameOf(at.parent)).some((rule) => rule.role === role)) break;
  }
  return made;
}

export function receiverOf(call: Call, role: Rule['role']): Router | null {
  return routerOf(call, call.callee, role);
}

/** The function that a call decorates or is given. Its parameters become what the rule gives. */
export function handlerOf(call: Call, expr: Expr | undefined, rule?: Rule): Handler | null {
  const { evaluator, file, site, callee } = call;
  const found =
    site.decorates === undefined
      ? findHandler(evaluator, file, expr)
      : functionHandler(file, site.decorates);
  if (found?.fn && callee?.is === 'external') {
    for (const [position, chain] of rule?.gives?.entries() ?? []) {
      const parameter = parameterKey(...found.fn, position);
      mark(call, { is: 'bind', parameter, value: [callee.module, chain] });
    }
  }
  return found?.handler ?? null;
}

/** Middleware from a library has a name, but no code here. */
export function outsideHandler(file: File, line: number, name: string): Handler {
  return { file: file.path, line, symbol: null, name };
}

export function middlewareOf({ evaluator, file, site }: Call, expr: Expr): Handler {
  const found = findHandler(evaluator, file, expr);
  return found?.handler ?? outsideHandler(file, site.line, spell(file.detail, expr));
}

/** A part of a path that cannot be worked out leaves a question, and stands in the path as `{?what is written}`. */
export function prefixOf(call: Call, expr: Expr | undefined): string {
  const text = expr === undefined ? '' : textOf(call, expr);
  if (text !== undefined || expr === undefined) return text ?? '';
  ask(call, 'dynamic_route', expr);
  return `{?${spell(call.file.detail, expr)}}`;
}

export const effectOf = ({ opens }: Rule): Pick<Handler, 'guards' | 'opens'> =>
  opens ? { opens } : { guards: true };
