import { groupBy, mapInTurn } from '../../platform/collections.ts';
import { badInput, named } from '../../platform/errors.ts';
import { hasWildcard } from '../../platform/glob.ts';
import { asRecord, parseJson } from '../../platform/json.ts';
import { didYouMean } from '../../platform/suggest.ts';
import { CHECK_KEYS, type Check, type CheckKey, type Exception } from '../../records/evidence.ts';
import { textsAt } from '../../records/fields.ts';
import { splitRef } from '../../records/refs.ts';
import { readDocument } from '../../records/yaml/read.ts';
import { CHECK_TYPE_NAMES, CHECK_TYPES, faultOf, findCheckType } from '../../rules/check-types.ts';
import type { CheckResult, CheckType } from '../../rules/model/check-type.ts';
import { widened } from '../../rules/model/variables.ts';
import { tryChecks } from '../../rules/run.ts';
import type { Snapshot } from '../../workspace/snapshot/snapshot.ts';
import { givenIn, splitList } from '../contract/check-input.ts';
import type { TypedRefs } from '../typed/typed-refs.ts';

/** A check's keys as they were typed. */
export type CheckInput = Partial<
  Record<CheckKey | 'type', string | string[] | number | boolean>
> & {
  /** The same keys as JSON. */
  spec?: string;
  /** Snippets for `examples`. */
  fails?: string[];
  passes?: string[];
};

function parseSpec(spec: string, input: string): Record<string, unknown> {
  const parsed = asRecord(parseJson(spec)) ?? { '': 0 };
  const keys = ['type', ...Object.keys(CHECK_KEYS)];
  if (Object.keys(parsed).every((key) => keys.includes(key))) return parsed;
  throw badInput(
    `${input} must be a JSON object with keys among ${keys.join(', ')}, such as {"type": "file_exists", "path": "go.mod"}.`,
  );
}

const SYNTAX_RULE =
  /^\s*\{?\s*"?(rule|pattern|kind|regex|all|any|not|has|inside|follows|precedes|nthChild)"?\s*:\s/;

/** A key that only one type has a use for says the type. */
const TELLING_KEYS = ['allow', 'match', 'lines', 'layers', 'components'] as const;

function typeOf(typed: Record<string, unknown>): CheckType | undefined {
  const key = TELLING_KEYS.find((one) => typed[one] !== undefined);
  if (typed.type !== undefined || !key) return findCheckType(String(typed.type));
  return CHECK_TYPES.find(({ needs, takes }) => [...needs, ...takes].includes(key));
}

/** One value stands alone, as it does in a file. */
function tidy(key: string, value: unknown, refs: TypedRefs): unknown {
  if (
    typeof value === 'string' &&
    (key === 'examples' || key === 'components' || (key === 'match' && SYNTAX_RULE.test(value)))
  ) {
    const parsed = readDocument({}, Buffer.from(value));
    if ('error' in parsed) throw badInput(`In the rule's ${key}, ${parsed.error.message}.`);
    return parsed.data;
  }
  const isList = /^(texts|list)$/.test(CHECK_KEYS[key as CheckKey]?.type ?? '') && key !== 'known';
  if (!isList) return value;
  // The rule may have come as JSON, whose lists no adapter has split.
  const items = [value]
    .flat()
    .flatMap((one) => (typeof one !== 'string' || refs.findPath(one) ? one : splitList(one)));
  return items.length === 1 ? items[0] : items;
}

/** The rule that the flags describe or make of `old`, with the paths and symbols that they give in their full form. */
export async function checkFrom(
  { spec, fails = [], passes = [], ...flags }: CheckInput,
  refs: TypedRefs,
  old?: Check,
): Promise<Check> {
  const places = await mapInTurn([flags.known ?? []].flat(), (typed) => refs.any(String(typed)));
  const known = [...groupBy(places, String)].map(([at, same]) => ({ at, count: same.length }));
  const written = {
    ...(spec === undefined ? {} : parseSpec(spec, named('spec'))),
    ...(fails.length + passes.length > 0 && { examples: { fails, passes } }),
    ...Object.fromEntries(
      givenIn(flags).map((key) => [key, key === 'known' ? known : flags[key as CheckKey]]),
    ),
  };
  const given = Object.entries(written).map(([key, value]) => [key, tidy(key, value, refs)]);
  const typed: Record<string, unknown> = { ...old, ...Object.fromEntries(given) };
  const type = typeOf(typed);
  if (!type)
    throw badInput(
      `${named('type')} must be one of ${CHECK_TYPE_NAMES.join(', ')}.${didYouMean(String(typed.type ?? ''), CHECK_TYPE_NAMES)}`,
    );
  // JSON is YAML, so the reader of records is the judge.
  const parsed = readDocument(
    { type: { type: 'name', about: '' }, ...CHECK_KEYS },
    Buffer.from(JSON.stringify({ ...typed, type: type.name })),
  );
  if ('error' in parsed) throw badInput(`In the rule, ${parsed.error.message}.`);
  const check = parsed.data as Check;
  const warned = refs.warnings.length;
  if ('except' in written)
    check.except &&= await mapInTurn(check.except, (value) => exceptionOf(refs, value));
  const fault = faultOf(check, type, named);
  if (fault) throw badInput(`${fault.replace(/^a /, 'A ')}.`);

  const target = (ref: string | undefined) => ref && splitRef(ref).target;
  // A bare name that is forbidden means all that has it. `os.Exit` is from outside, whatever the repository calls its own.
  const fullSymbol = async (symbol: string) =>
    type.name === 'no_call' && /^[\w$]+$/.test(symbol)
      ? undefined
      : target(type.mayBeOutside ? await refs.findSymbol(symbol) : await refs.symbol(symbol));
  const fullPath = (path: string) => {
    if (widened(check, path) !== path) return undefined;
    return target(type.name === 'file_exists' ? refs.path(path) : refs.findPath(path));
  };
  for (const [key, full] of Object.entries({
    symbol: fullSymbol,
    path: fullPath,
    allow: fullPath,
  })) {
    const values = await mapInTurn(
      key in written ? textsAt(check, key) : [],
      async (value) => (await full(value)) ?? value,
    );
    if (values.length > 0) check[key] = values.length > 1 ? values : values[0];
  }
  // The check's own result will say that its subject is missing.
  refs.warnings.length = warned;
  return check;
}

/** A path or a symbol is stored as a ref, so that it follows its code. */
export async function exceptionOf(refs: TypedRefs, typed: Exception): Promise<Exception> {
  if (typeof typed !== 'string') return typed;
  const [from, to] = typed.split(/ *-> */);
  if (from && to) return { from, to };
  return (
    refs.findPath(typed.replace(/^(file|package):/, '')) ??
    (hasWildcard(typed) ? undefined : await refs.findSymbol(typed)) ??
    typed
  );
}

/** Runs a check on the work tree. */
export async function tryCheck(snapshot: Snapshot, check: Check): Promise<CheckResult> {
  const [outcome] = await tryChecks(await snapshot.around(), [check]);
  return outcome as CheckResult;
}
