import { carryBack, namesOfRule, upstreamRules } from '../../knowledge/upstreams/join.ts';
import { mapInTurn, unique } from '../../platform/collections.ts';
import { badInput } from '../../platform/errors.ts';
import type { Check } from '../../records/evidence.ts';
import { countOfKnown, describeCheck } from '../../records/evidence.ts';
import type { Data } from '../../records/fields.ts';
import { textsAt } from '../../records/fields.ts';
import { findCheckType } from '../../rules/check-types.ts';
import { knownOf } from '../../rules/known.ts';
import type { Ruling } from '../../rules/model/check-type.ts';
import { tryChecks } from '../../rules/run.ts';
import type { TreeView } from '../../snapshot/tree/tree-view.ts';
import { dataOf } from '../../store/queries/summary.ts';
import type { RecordEdit } from '../record/record.ts';
import type { Proven } from './prove.ts';
import { exceptionOf } from './typed-rule.ts';

/** Lists what breaks an upstream's rules today in the local record, and returns how many violations that is. */
export function acceptUpstreamDebt(
  view: TreeView,
  results: Pick<Ruling, 'check' | 'hits' | 'tolerated'>[],
  local: Data,
): number {
  const rules = results.filter(
    ({ check }) => check.upstream && findCheckType(check.type)?.takes.includes('known'),
  );
  const checks = rules.map(({ check, hits, tolerated = [] }) => ({
    ...check,
    known: knownOf(view, check, [...hits, ...tolerated]).map((item) => ({
      ...item,
      rule: namesOfRule(check)[0],
    })),
  }));
  carryBack({ evidence: checks.map((check) => ({ check })) }, local);
  return checks.reduce((sum, check) => sum + countOfKnown(check), 0);
}

/** For `--except` and `--accept-existing` alone: they apply to the rules that the record has from its upstream. */
export async function editUpstreamPart(
  { snapshot, ref, data: local, refs }: RecordEdit,
  typed: string[],
  acceptExisting: boolean,
): Promise<Proven> {
  const rules = upstreamRules(dataOf(snapshot, ref));
  const [first] = rules;
  if (!first) throw badInput(`${ref} has no rule that applies here.`);
  const places = await mapInTurn(typed, (one) => exceptionOf(refs, one));
  const except = places.filter((one) => typeof one === 'string');
  if (except.length < places.length)
    throw badInput("An upstream's rule takes globs, files and symbols as exceptions.");
  const checks = rules.map((check) => ({
    ...check,
    except: unique([...(check.except ?? []), ...except]),
  }));
  const results = (await tryChecks(await snapshot.around(), checks)).map((outcome, at) => ({
    ...outcome,
    check: rules[at] as Check,
  }));
  const known = acceptExisting
    ? acceptUpstreamDebt(await snapshot.view(), results, local)
    : undefined;
  if (except.length > 0) local.except = unique([...textsAt(local, 'except'), ...except]);
  const open = results.find(
    ({ state, hits }) => state !== 'passed' && !(acceptExisting && hits.length > 0),
  );
  return {
    check: describeCheck(open?.check ?? checks[0] ?? first),
    state: open?.state ?? 'passed',
    message: open?.message ?? '',
    known,
  };
}
