import { groupBy, uniqueBy } from '../../platform/collections.ts';
import { counted, firstSentence } from '../../platform/wording.ts';
import {
  type Check,
  countOfKnown,
  describeCheck,
  knownIdentity,
  ruleOf,
} from '../../records/evidence.ts';
import { canonical } from '../../records/fields.ts';
import { type RecordName, reasonOf, recordNamed } from '../../records/record.ts';
import { CONFIG_PATH } from '../../records/record-paths.ts';
import { folderOfCopy, upstreamOfRef } from '../../records/upstream-paths.ts';
import { followed } from '../checks/held-refs.ts';
import type { Hit } from '../checks/model/check-type.ts';
import type { Finding } from '../findings/finding.ts';
import { type Knowledge, type KnownRecord, successorOfCheck } from '../records/knowledge.ts';
import type { LoadedConfig } from '../tree/tree-view.ts';
import type { Base, Judged } from './between-trees.ts';

/** Something that a change breaks or mends, at a line of a record's file. */
export interface Effect {
  type:
    | 'record'
    | 'ref'
    | 'moved'
    | 'evidence'
    | 'check_off'
    | 'check_weakened'
    | 'citation'
    | 'number';
  message: string;
  path: string;
  line: number;
  record: RecordName | null;
  /** Why the record is there, in a sentence. */
  reason?: string;
  /** For a failing check: the first of the violations that the change adds. */
  hits?: Hit[];
  hit_count?: number;
  /** For a finding: its code, and the rule in short. */
  code?: string;
  check?: string;
}

/** The gravest first. */
export const EFFECT_TYPES: Effect['type'][] = [
  'evidence',
  'check_off',
  'check_weakened',
  'record',
  'ref',
  'citation',
  'number',
  'moved',
];

/** The findings that call for a reviewer, beside all errors. */
const REPORTED: Record<string, Effect['type']> = {
  failing_evidence: 'evidence',
  weakened_rule: 'evidence',
  missing_ref: 'ref',
  ambiguous_ref: 'ref',
  broken_auto_link: 'ref',
  broken_declared_link: 'ref',
  moved_ref: 'moved',
  stale_citation: 'citation',
  stale_mention: 'ref',
  duplicate_number: 'number',
  upstream_retired: 'record',
};

const reasonIn = (record: KnownRecord | undefined) => record && firstSentence(reasonOf(record));

export function breaksOf(findings: Finding[], { records }: Knowledge): Effect[] {
  return uniqueBy(findings, ({ key }) => key).flatMap(
    ({ severity, code, message, path, line, record, reason, check, hits, hit_count }) => {
      const type = REPORTED[code] ?? (severity === 'error' ? 'record' : undefined);
      const why =
        reason ??
        (type === 'citation' || type === 'number' || code === 'stale_mention'
          ? undefined
          : reasonIn(records.get(record?.ref ?? '')));
      return type
        ? {
            type,
            code,
            message,
            path,
            line,
            record,
            reason: why,
            check,
            hits: hits?.slice(0, 5),
            hit_count,
          }
        : [];
    },
  );
}

/** How each finding of the base ended, unless its record or its check simply went. */
export function mendsOf(base: Base, after: Judged): Effect[] {
  const left = new Set(
    after.findings
      .filter(({ code }) => REPORTED[code])
      .map(({ record, subject }) => `${record?.ref} ${subject}`),
  );
  const broken = new Set(after.broken.map(({ path }) => path));
  return uniqueBy(base.findings, ({ key }) => key).flatMap(
    ({ code, path, line, subject, record: old }): Effect | [] => {
      if (code === 'invalid_record' || code === 'upstream_edited') {
        const loads = after.view.tree.files.has(path) && !broken.has(path);
        return loads ? { type: 'record', message: 'loads again', path, line, record: null } : [];
      }
      const record = after.records.get(base.renamed.get(old?.ref ?? '') ?? old?.ref ?? '');
      const type = REPORTED[code];
      if (!record?.live || left.has(`${record.ref} ${subject}`)) return [];
      if (type === 'evidence') {
        const now = after.rulings.find(
          ({ owner, check }) => owner === record.ref && ruleOf(check) === subject,
        );
        return now?.state === 'passed'
          ? effect(record, type, now.line, `rule ${describeCheck(now.check)} passes again`)
          : [];
      }
      if (type !== 'ref' && type !== 'moved') return [];
      const held = record.mentions.find(({ ref }) => ref === subject);
      if (held) return effect(record, type, held.line, `${subject} resolves again`);
      return effect(record, type, 1, `${subject} was ${type === 'moved' ? 'healed' : 'unlinked'}`);
    },
  );
}

function effect(record: KnownRecord, type: Effect['type'], line: number, message: string): Effect {
  return {
    type,
    message,
    path: record.path,
    line,
    record: recordNamed(record),
    reason: reasonIn(record),
  };
}

/** Checks that were in force and are no longer, or let more pass: deleted, rewritten, unreadable, weakened, or of a retired record. */
export function switchedOff(base: Base, after: Judged): Effect[] {
  const rulings = new Map(
    after.rulings.map((ruling) => [`${ruling.owner} ${canonical(ruling.check)}`, ruling]),
  );
  const effects = base.rulings.flatMap(({ owner, check, line, state, cause }) => {
    const [old, now] = [
      base.records.get(owner),
      after.records.get(base.renamed.get(owner) ?? owner),
    ];
    // A file that does not load is not a record that is gone.
    if (!old?.governs || cause === 'unknown_type' || after.recordAt(owner) === 'broken') return [];
    const kept = now && successorOfCheck(after, check, now);
    const say = (type: Effect['type'], what: string) => ({
      ...effect(now ?? old, type, kept?.line ?? line, `rule ${describeCheck(check)} is ${what}`),
      check: describeCheck(check),
    });
    // What an upstream did to its own rule is in the report's list of records.
    const isUpstreamsDoing =
      old.origin &&
      old.origin.commit !== now?.origin?.commit &&
      (!kept || now.supersededBy.some((ref) => upstreamOfRef(ref) === old.origin?.name)) &&
      !now?.origin?.opted_out.length;
    if (isUpstreamsDoing && after.view.hasFolder(folderOfCopy(old.origin?.name ?? ''))) return [];
    if (now?.origin?.opted_out.length)
      return say('check_off', 'switched off: this repository opts out');
    if (!now) return say('check_off', 'switched off: its record was removed');
    if (!now.governs) return say('check_off', 'switched off: its record no longer governs');
    if (!kept) return say('check_off', 'switched off: it was removed or rewritten');
    const result = rulings.get(`${now.ref} ${canonical(kept.check)}`);
    if (result?.state === 'unchecked' && state !== 'unchecked')
      return say('check_off', `switched off: ${result.message}`);
    const more = weakening(after, check, kept.check);
    return more ? say('check_weakened', `weakened: ${more}`) : [];
  });
  return base.rulings.length > 0
    ? [...effects, ...loosenedConfig(base.view.config, after.view.config)]
    : [];
}

function loosenedConfig(before: LoadedConfig, after: LoadedConfig): Effect[] {
  const excluded = after.exclude.filter((glob) => !before.exclude.includes(glob));
  return [
    before.data.protect === true &&
      after.data.protect !== true &&
      !after.error &&
      'no longer protects the rules',
    before.data.shared !== true &&
      after.data.shared === true &&
      'now lets rules that match no file pass',
    excluded.length > 0 && `now hides ${excluded.slice(0, 5).join(', ')} from the rules`,
  ].flatMap((message) =>
    message
      ? { type: 'check_weakened' as const, message, path: CONFIG_PATH, line: 1, record: null }
      : [],
  );
}

/** What a check lets pass that it did not before. */
function weakening({ refs }: Knowledge, before: Check, after: Check): string | undefined {
  const [old, now] = [before, after].map((check) => followed(check, (ref) => refs.get(ref))) as [
    Check,
    Check,
  ];
  const counts = ({ known = [] }: Check) =>
    new Map(
      [...groupBy(known, knownIdentity)].map(([at, same]) => [
        at,
        countOfKnown({ type: '', known: same }),
      ]),
    );
  const had = counts(old);
  const grown = [...counts(now)].filter(([at, count]) => count > (had.get(at) ?? 0));
  const added = grown.reduce((sum, [at, count]) => sum + count - (had.get(at) ?? 0), 0);
  const excepted = (now.except ?? []).filter((value) => !old.except?.includes(value));
  return (
    [
      excepted.length > 0 && `it no longer applies to ${excepted.slice(0, 5).join(', ')}`,
      added > 0 &&
        `it accepts ${counted(added, 'more violation')}, at ${grown
          .slice(0, 3)
          .map(([at]) => at)
          .join(', ')}`,
    ]
      .filter(Boolean)
      .join('; ') || undefined
  );
}
