import { Evaluator, type Trace } from '../../calls/model/evaluator.ts';
import type { File, Program } from '../../calls/model/program.ts';
import {
  external,
  ownerOf,
  signatureOf,
  type Value,
  type Written,
} from '../../calls/model/value.ts';
import { lookupOf } from '../../calls/open.ts';
import { type Expr, hasForm, UNKNOWN } from '../../code/model/detail.ts';
import { lastName, type Rule, type Rules } from '../frameworks/rules.ts';
import type { Mark } from '../marks.ts';
import { parameterKey } from '../router-keys.ts';

/** Parameter → what other files pass to it, as [module, chain]. */
export type Bindings = Record<string, [string, string]>;

export interface Setting {
  program: Program;
  rulesOf(file: File): Rules;
  bindings: Bindings;
  /** A dependency → the folders whose package.json has it, outermost first. */
  homes: Record<string, string[]>;
}

/** What some locals stand for, in one turn of a loop over a table or in one call of a helper. */
export type Row = Map<object | undefined, { file: File; expr: Expr }>;

/** The position of the value that an extension method is called on. */
export const RECEIVER = -1;

/** An evaluator that also knows what other files pass to a parameter, and one row. */
export class FlowEvaluator extends Evaluator {
  readonly rules: Rules;

  constructor(
    readonly setting: Setting,
    file: File,
    trace?: Trace,
    private readonly row?: Row,
    /** The rules that have found something in this file. */
    readonly matched = new Set<Rule>(),
    /** What they have found. */
    readonly marks: Mark[] = [],
  ) {
    super(setting.program, file, lookupOf(file), trace);
    this.rules = setting.rulesOf(file);
  }

  withRow(row: Row): FlowEvaluator {
    const rows = new Map([...(this.row ?? []), ...row]);
    return new FlowEvaluator(
      this.setting,
      this.current,
      this.trace,
      rows,
      this.matched,
      this.marks,
    );
  }

  override parameter(file: File, index: number, position: number, type: Expr): Value {
    const own = super.parameter(file, index, position, type);
    if (own || file !== this.current) return own;
    const given =
      this.setting.bindings[parameterKey(file, index, position)] ??
      this.#fromFunctionType(file, index, position);
    return given && { ...external(...given), parameter: [file, index, position] };
  }

  #fromFunctionType(file: File, index: number, position: number): [string, string] | undefined {
    const expected = file.detail.functions[index]?.expected ?? UNKNOWN;
    const type = hasForm(expected, 'argument')
      ? this.calleeOf(file, file.detail.sites[expected[1]])
      : this.evaluate(file, expected);
    const name = nameOf(type?.is === 'external' ? type : this.#passedOn(type, expected));
    const [, module, gives] =
      this.rules.typedFunctions.find(([pattern]) => pattern.test(name)) ?? [];
    const chain = gives?.[position];
    return module && chain ? [module, chain] : undefined;
  }

  /** The callee that a function of the repository hands one of its arguments to. */
  #passedOn(callee: Value, argument: Expr): Value {
    const fn = hasForm(argument, 'argument') ? this.functionOf(callee) : undefined;
    if (fn?.is !== 'function' || !hasForm(argument, 'argument')) return undefined;
    const { functions, sites } = fn.file.detail;
    const local = functions[fn.index]?.parameters[argument[2]];
    const site = sites.find(
      ({ within, args: [first] }) =>
        within === fn.index && hasForm(first, 'local') && first[1] === local,
    );
    return site && this.calleeOf(fn.file, site);
  }

  /** Where an expression is written, if a row has it from elsewhere. */
  origin(file: File, expr: Expr | undefined): [File, Expr | undefined] {
    const cell = hasForm(expr, 'local') ? this.row?.get(file.detail.locals[expr[1]]) : undefined;
    return cell ? [cell.file, cell.expr] : [file, expr];
  }

  override evaluate(file: File, expr: Expr): Value {
    if (typeof expr === 'number') return undefined;
    if (expr[0] === 'local') return this.#local(file, expr);
    // A generated client may be anywhere, and in the repository or not.
    if (expr[0] === 'name' && expr[1] === 'PrismaClient')
      return external('@prisma/client', '.PrismaClient');
    // Java and C# keep a literal's text beside its type.
    if (expr[0] === 'of' && (hasForm(expr[2], 'text') || hasForm(expr[2], 'concat')))
      return super.evaluate(file, expr[2]);
    const value = super.evaluate(file, expr);
    if (value || expr[0] !== 'agree') return value;
    // `globalThis.client || new Client()` is a client either way.
    const last = this.at(file, expr.at(-1) as Expr);
    return last?.is === 'external' && last.site ? last : undefined;
  }

  #local(file: File, expr: ['local', number]): Value {
    const cell = this.row?.get(file.detail.locals[expr[1]]);
    // Through `agree`, so that a helper which calls itself meets the limit on depth.
    if (cell) return super.evaluate(cell.file, ['agree', cell.expr]);
    const value = super.evaluate(file, expr);
    if (value?.is !== 'external' || value.site || !file.language.linking.extensionMethods)
      return value;
    const index = file.detail.functions.findIndex(
      (fn) => hasForm(fn.extends, 'local') && fn.extends[1] === expr[1],
    );
    return index < 0 ? value : { ...value, parameter: [file, index, RECEIVER] };
  }

  /** In a table's row, a field is what was written there, whatever its type says. */
  override member(value: Value, name: string): Value {
    const written = this.row && value && 'written' in value ? value.written : undefined;
    const expr = written && this.#writtenField(value, written, name);
    return written && expr ? this.evaluate(written.file, expr) : super.member(value, name);
  }

  #writtenField(value: Value, { entries }: Written, name: string): Expr | undefined {
    const shape = this.underlying(value);
    if (shape?.is !== 'object') return undefined;
    const isPositional = entries.length === shape.fields.length && entries[0]?.[0] === '';
    const named = isPositional ? shape.fields : entries;
    return entries[named.findIndex(([key]) => key === name)]?.[1];
  }

  at(file: File, expr: Expr | undefined): Value {
    return expr === undefined ? undefined : this.settle(this.evaluate(file, expr));
  }

  text(file: File, expr: Expr | undefined): string | undefined {
    const value = this.at(file, expr);
    if (value?.is === 'text') return value.text;
    if (value?.is !== 'external') return undefined;
    const name = nameOf(value);
    if (/\bRequestMethod\.[A-Z]+$/.test(name)) return lastName(name);
    return /^net\/http\.Method([A-Z]\w+)$/.exec(name)?.[1]?.toUpperCase();
  }

  calleeAt(file: File, site: number): Value {
    return this.settle(this.calleeOf(file, file.detail.sites[site]));
  }

  /** The rules that match a site's callee. */
  rulesAt(file: File, site: number): Rule[] {
    return this.rules.for(nameOf(this.calleeAt(file, site)));
  }

  /** A method without a body, in an interface that extends one from outside, is the framework's to fill in. */
  filledIn(callee: Value): Value {
    if (callee?.is !== 'symbol') return undefined;
    const { symbol } = callee;
    const owner =
      signatureOf(symbol)?.bodiless && !symbol.shape.annotations?.length && ownerOf(symbol);
    const outside = owner && this.lineageOfType(owner).find((base) => base?.is === 'external');
    return outside ? this.member(outside, symbol.shape.name) : undefined;
  }
}

/** A callee as rules see it. One in the repository goes by its place. */
export function nameOf(value: Value): string {
  if (value?.is === 'symbol') return `${value.symbol.file.place}.${value.symbol.name}`;
  return value?.is === 'external' ? value.module + value.chain : '';
}
