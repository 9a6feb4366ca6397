import { edgesOf } from './edges.ts';
import { evidenceOf } from './evidence.ts';
import type { Data } from './fields.ts';
import { textAt } from './fields.ts';

/** The newest layout of `.recon/` that this version reads. */
export const FORMAT = 2;

/** What a release that knows only format 1 would misread. */
const SINCE_2 = {
  checkTypes: /^(grep_each|layers|no_cycles|no_call|must_call|naming)$/,
  checkKeys: /^(except|known|ignore|transitive|depth)$/,
  entityTypes: /^(team|service)$/,
};

/** The oldest format that can hold a record or a config. */
export function formatNeededBy(data: Data): number {
  const checks = evidenceOf(data).flatMap(({ check }) => check ?? []);
  const isNewer =
    data.document !== undefined ||
    (data.end !== undefined && data.label !== undefined) ||
    data.documents !== undefined ||
    (data.name !== undefined && SINCE_2.entityTypes.test(textAt(data, 'type') ?? '')) ||
    edgesOf(data).some(({ to }) => to.startsWith('glob:')) ||
    checks.some(
      (check) =>
        SINCE_2.checkTypes.test(check.type) ||
        /\*/.test(check.type === 'no_import' ? String(check.path) : '') ||
        Object.entries(check).some(
          ([key, value]) =>
            value !== undefined && (SINCE_2.checkKeys.test(key) || Array.isArray(value)),
        ),
    );
  return isNewer ? 2 : 1;
}
