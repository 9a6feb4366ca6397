import type { CheckResult } from '../../analysis/checks/check-type.ts';
import { runCheck } from '../../analysis/checks/run.ts';
import {
  CHECK_TYPE_NAMES,
  findCheckType,
  moduleOf,
  refOfCheck,
} from '../../analysis/checks/types.ts';
import { lookUp } from '../../analysis/refs/ref-states.ts';
import type { Db } from '../../db/sqlite.ts';
import { badInput, named } from '../../platform/errors.ts';
import { hasWildcard } from '../../platform/glob.ts';
import { didYouMean } from '../../platform/suggest.ts';
import type { Check } from '../../records/evidence.ts';
import { splitRef } from '../../records/refs.ts';
import { indexSurroundings } from '../../tables/state-tables.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import type { TypedRefs } from '../lookup/typed-refs.ts';

export interface CheckInput {
  type?: string;
  path?: string;
  symbol?: string;
  pattern?: string;
  scope?: string;
  /** The same keys as JSON. `name` is another word for `symbol`. */
  spec?: string;
}

const KEYS = ['type', 'path', 'symbol', 'pattern', 'scope'] as const;

function inputOf(key: string): string {
  return named(`check${key.replace(/^./, (letter) => letter.toUpperCase())}`);
}

function parseSpec(spec: string): CheckInput {
  const example = 'such as {"type": "file_exists", "path": "go.mod"}';
  let parsed: unknown;
  try {
    parsed = JSON.parse(spec);
  } catch {
    throw badInput(`${named('checkSpec')} must be JSON, ${example}.`);
  }
  const entries = Object.entries(typeof parsed === 'object' ? (parsed ?? {}) : { '': 0 });
  const pairs = entries.map(([key, value]) => [key === 'name' ? 'symbol' : key, value] as const);
  if (
    pairs.some(([key, value]) => typeof value !== 'string' || !KEYS.some((known) => known === key))
  ) {
    throw badInput(
      `${named('checkSpec')} must be an object with text for ${KEYS.join(', ')}, ${example}.`,
    );
  }
  return Object.fromEntries(pairs);
}

/** The check that the flags describe, with its path and symbol in their full form. */
export function checkFrom(input: CheckInput, refs: TypedRefs): Check | undefined {
  const spec = input.spec === undefined ? {} : parseSpec(input.spec);
  const [type, path, symbol, pattern, scope] = KEYS.map((key) => input[key] ?? spec[key]);
  if ([type, path, symbol, pattern, scope, input.spec].every((value) => value === undefined)) {
    return undefined;
  }
  const declared = findCheckType(type);
  if (!type || !declared) {
    throw badInput(
      `${named('checkType')} must be one of ${CHECK_TYPE_NAMES.join(', ')}.${didYouMean(type ?? '', CHECK_TYPE_NAMES)}`,
    );
  }
  const { needs, takes, pathMayBeOutside } = declared;
  const given = { path, symbol, pattern, scope };
  if (!given[needs]?.trim()) throw badInput(`A ${type} check needs ${inputOf(needs)}.`);
  const stray = Object.entries(given).find(
    ([key, value]) => value !== undefined && ![needs, ...takes].some((known) => known === key),
  );
  if (stray) throw badInput(`A ${type} check has no use for ${inputOf(stray[0])}.`);

  const target = (ref: string | undefined) => ref && splitRef(ref).target;
  const warned = refs.warnings.length;
  const check: Check = { type, pattern, scope: scope?.trim() || undefined };
  if (symbol) check.symbol = target(refs.symbol(symbol));
  if (path) {
    check.path = target(pathMayBeOutside ? refs.findPath(path) : refs.path(path)) ?? path.trim();
  }
  // The check's own result will say that its subject is missing.
  refs.warnings.length = warned;
  const [top = '', below] = check.path?.split('/') ?? [];
  if (
    pathMayBeOutside &&
    below !== undefined &&
    !refs.findPath(moduleOf(path ?? '')) &&
    !hasWildcard(moduleOf(path ?? '')) &&
    refs.typeOfPath(top)
  ) {
    refs.warnings.push(
      `${path} is not in this repository, so it is taken for a package from outside.`,
    );
  }
  return check;
}

export async function tryCheck(workspace: Workspace, db: Db, check: Check): Promise<CheckResult> {
  const around = indexSurroundings(db, await workspace.view());
  const ref = refOfCheck(check)?.ref;
  const state = ref === undefined ? undefined : await lookUp(around, ref);
  return runCheck(around, check, () => state);
}
