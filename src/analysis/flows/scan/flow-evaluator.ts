import { type Expr, hasForm, UNKNOWN } from '../../../code/model/detail.ts';
import { Evaluator } from '../../calls/evaluator.ts';
import type { File, Program } from '../../calls/program.ts';
import type { Trace } from '../../calls/scopes.ts';
import { external, type Value, type Written } from '../../calls/value.ts';
import { parameterKey } from '../router-keys.ts';
import { TYPED_FUNCTIONS } from './built-in-rules.ts';
import type { Rules } from './rules.ts';

/** Parameter → what other files pass to it, as [module, chain]. */
export type Bindings = Record<string, [string, string]>;

export interface Setting {
  program: Program;
  rules: Rules;
  bindings: Bindings;
}

/** One turn of a loop over a table: its variables, by their index among the file's locals. */
export type Row = Map<number, { file: File; expr: Expr }>;

/** An evaluator that also knows what other files pass to a parameter, and one row of a table. */
export class FlowEvaluator extends Evaluator {
  constructor(
    readonly setting: Setting,
    file: File,
    trace?: Trace,
    private readonly row?: Row,
  ) {
    super(setting.program, file, trace);
  }

  withRow(row: Row): FlowEvaluator {
    return new FlowEvaluator(this.setting, this.current, this.trace, row);
  }

  protected override parameter(file: File, index: number, position: number, type: Expr): Value {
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
    const name = type?.is === 'external' ? nameOf(type) : '';
    const [, module, gives] = TYPED_FUNCTIONS.find(([pattern]) => pattern.test(name)) ?? [];
    const chain = gives?.[position];
    return module && chain ? [module, chain] : undefined;
  }

  override evaluate(file: File, expr: Expr): Value {
    if (this.row && file === this.current && hasForm(expr, 'local')) {
      const cell = this.row.get(expr[1]);
      if (cell) return this.evaluate(cell.file, cell.expr);
    }
    const value = super.evaluate(file, expr);
    if (value || !hasForm(expr, 'agree')) return value;
    // `globalThis.client || new Client()` is a client either way.
    const last = this.at(file, expr.at(-1) as Expr);
    return last?.is === 'external' && last.site ? last : undefined;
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
    const isMethod = value?.is === 'external' && value.module === 'net/http';
    return isMethod ? /^\.Method([A-Z]\w+)$/.exec(value.chain)?.[1]?.toUpperCase() : undefined;
  }

  calleeAt(file: File, site: number): Value {
    return this.settle(this.calleeOf(file, file.detail.sites[site]));
  }
}

/** A callee as rules see it. One in the repository goes by its place. */
export function nameOf(value: Value): string {
  if (value?.is === 'symbol') return `${value.symbol.file.place}.${value.symbol.name}`;
  return value?.is === 'external' ? value.module + value.chain : '';
}
