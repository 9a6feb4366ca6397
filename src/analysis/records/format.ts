import { edgesOf } from '../../records/edges.ts';
import { CHECK_KEYS, type Check, evidenceOf } from '../../records/evidence.ts';
import { type Data, listAt, textAt } from '../../records/fields.ts';
import { findCheckType } from '../checks/check-types.ts';
import { hasVariables } from '../checks/model/variables.ts';

function formatOfCheck(check: Check): number {
  const keys = Object.entries(CHECK_KEYS).filter(([key]) => check[key] !== undefined);
  const isWide =
    keys.some(([key]) => Array.isArray(check[key])) ||
    /\*/.test(check.type === 'no_import' ? String(check.path) : '');
  const isOfFiles = check.type === 'no_cycles' && check.kind !== undefined;
  const isNewCall = check.type === 'no_call' && (Array.isArray(check.symbol) || check.transitive);
  return Math.max(
    findCheckType(check.type)?.since ?? 1,
    ...keys.map(([, { since }]) => since),
    isWide ? 2 : 1,
    isOfFiles ||
      isNewCall ||
      hasVariables(check) ||
      check.known?.some(({ what }) => what !== undefined)
      ? 3
      : 1,
  );
}

/** The oldest format whose readers would not misread a record or a config. */
export function formatNeededBy(data: Data): number {
  const needsSecond =
    data.document !== undefined ||
    (data.end !== undefined && data.label !== undefined) ||
    data.documents !== undefined ||
    (data.name !== undefined && /^(team|service)$/.test(textAt(data, 'type') ?? '')) ||
    edgesOf(data).some(({ to }) => to.startsWith('glob:'));
  const needsThird =
    data.waivers !== undefined ||
    data.upstream !== undefined ||
    data.protect === true ||
    data.shared === true ||
    textAt(data, 'document')?.includes('#') ||
    listAt(data, 'documents').some((log) => textAt(log, 'kind') === 'guide');
  return evidenceOf(data).reduce(
    (most, { check }) => Math.max(most, check ? formatOfCheck(check) : 1),
    needsThird ? 3 : 1 + Number(needsSecond),
  );
}
