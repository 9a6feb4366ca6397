import { listAt, textAt } from '../../records/fields.ts';
import type { RecordName } from '../../records/record.ts';
import { recordNamed } from '../../records/record.ts';
import type { Ruling } from '../../rules/model/check-type.ts';
import type { Knowledge } from '../records/knowledge.ts';
import { optsOut } from './join.ts';

/** How a repository stands with one upstream's rules. */
export interface Standing {
  records: number;
  rules: { passed: number; failed: number; unchecked: number; idle: number; opted_out: number };
  /** The violations that fail, and those that are known and still there. */
  violations: number;
  debt: number;
  waivers: { record: RecordName; reason: string; opts_out: boolean }[];
}

export function standingWith(
  { records, rulings }: Pick<Knowledge, 'records'> & { rulings: Ruling[] },
  name: string,
): Standing {
  const theirs = [...records.values()].filter(({ origin }) => origin?.name === name);
  const own = rulings.filter(({ check }) => check.upstream === name);
  const count = (wanted: string) =>
    own.filter(({ state, cause }) => (cause === 'idle' ? cause : state) === wanted).length;
  return {
    records: theirs.length,
    rules: {
      passed: count('passed'),
      failed: count('failed'),
      unchecked: count('unchecked'),
      idle: count('idle'),
      opted_out: theirs.flatMap(({ governs, origin }) =>
        governs && origin ? origin.opted_out : [],
      ).length,
    },
    violations: own.flatMap(({ hits }) => hits).length,
    debt: own.flatMap(({ tolerated = [] }) => tolerated).length,
    waivers: theirs.flatMap((record) =>
      listAt(record.data, 'waivers').map((waiver) => ({
        record: recordNamed(record),
        reason: textAt(waiver, 'reason') ?? '',
        opts_out: optsOut(waiver),
      })),
    ),
  };
}
