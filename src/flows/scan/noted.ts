import type { Sym } from '../../calls/model/program.ts';
import {
  argumentsOf,
  type Expr,
  functionIn,
  type Shape,
  type Site,
  siteOf,
  spell,
} from '../../code/model/detail.ts';
import { lastName, type Rule } from '../frameworks/rules.ts';
import type { Handler } from '../marks.ts';
import { type Call, effectOf, middlewareOf, outsideHandler, textsOf } from './call.ts';
import { type FlowEvaluator, nameOf } from './flow-evaluator.ts';
import { namedHandler } from './handlers.ts';

/** An annotation, an attribute or a decorator, with the rules that it matches. */
export interface Noted {
  call: Call;
  rules: Rule[];
}

export const having = (all: Noted[], role: Rule['role']) =>
  all.flatMap(({ call, rules }) =>
    rules.filter((rule) => rule.role === role).map((rule) => ({ call, rule })),
  );

/** A symbol, or a function literal in one. */
type Annotated = Pick<Sym, 'file' | 'ordinal'> & {
  shape: Pick<Shape, 'annotations' | 'decorators'>;
};

export function notedOn(evaluator: FlowEvaluator, { file, shape, ordinal }: Annotated): Noted[] {
  const decorators = (shape.decorators ?? []).flatMap((one) => siteOf(file.detail, one) ?? []);
  return [...(shape.annotations ?? []), ...decorators].map((written) => {
    const site: Site = { ...written, symbol: ordinal, within: -1 };
    const callee = evaluator.at(file, site.callee);
    const name = nameOf(callee).replace(/(Attribute)?(\(\))?$/, '');
    const rules = evaluator.rules.for(name).filter(({ by }) => by === 'annotation');
    return { call: { evaluator, file, site, index: -1, callee, name }, rules };
  });
}

/** Each class that it names, or else the annotation itself with its condition. */
function guardsOf({ call, rule }: { call: Call; rule: Rule }): Handler[] {
  const { evaluator, file, site, name } = call;
  const texts = argumentsOf(site).flatMap((arg) => textsOf(call, arg));
  if (texts.length > 0 || site.args.length === 0) {
    const written = `${lastName(name)} ${texts.join(', ')}`.trim();
    return [{ ...outsideHandler(file, site.line, written), ...effectOf(rule) }];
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

export const guardsAmong = (all: Noted[]) => having(all, 'guard').flatMap(guardsOf);

/** As in `MapGet("/", [Authorize] () => …)`. */
export function guardsOfLiteral(
  { evaluator, file, site }: Call,
  expr: Expr | undefined,
): Handler[] {
  const shape = functionIn(file.detail, expr);
  return shape ? guardsAmong(notedOn(evaluator, { file, shape, ordinal: site.symbol })) : [];
}
