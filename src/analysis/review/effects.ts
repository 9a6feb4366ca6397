import { groupBy } from '../../platform/collections.ts';
import { counted, firstSentence } from '../../platform/wording.ts';
import { type Check, countOfKnown, describeCheck, ruleOf } from '../../records/evidence.ts';
import type { RecordName } from '../../records/record.ts';
import { reasonOf, recordNamed } from '../../records/record.ts';
import { describeRefState } from '../../records/refs.ts';
import type { Hit } from '../checks/check-type.ts';
import { followed } from '../checks/held-refs.ts';
import { describeResult } from '../checks/results.ts';
import type { BrokenFile } from '../records/load-records.ts';
import type { Finding } from './findings.ts';
import { sameNumbers, staleCitations } from './findings-of-documents.ts';
import type { Knowledge, KnownRecord } from './knowledge.ts';
import { successorOfCheck } from './knowledge.ts';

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
  /** For a failing check: its first violations, a new one first. */
  hits?: Hit[];
}

/** One record on one side of a change, where it may not exist. */
export interface Version {
  state: Knowledge;
  record: KnownRecord | undefined;
}

export function effectsOnFiles(
  before: Knowledge,
  after: Knowledge,
): { breaks: Effect[]; mends: Effect[] } {
  const onlyIn = (state: Knowledge, other: Knowledge) => {
    const shared = new Set(other.broken.map(({ path }) => path));
    return state.broken.filter(({ path }) => !shared.has(path));
  };
  const ofFile = ({ path, line }: BrokenFile, message: string): Effect => ({
    type: 'record',
    message,
    path,
    line,
    record: null,
  });
  return {
    breaks: onlyIn(after, before).map((file) => ofFile(file, `does not load: ${file.message}`)),
    mends: onlyIn(before, after)
      .filter(({ path }) => after.view.tree.files.has(path))
      .map((file) => ofFile(file, 'loads again')),
  };
}

/** Comments that the change leaves citing a record which does not govern, and numbers that it takes twice. */
export function effectsOnDocuments(before: Knowledge, after: Knowledge): Effect[] {
  const added = (type: Effect['type'], find: (state: Knowledge) => Finding[]) => {
    const known = new Set(find(before).map(({ subject }) => subject));
    return find(after)
      .filter(({ subject }) => !known.has(subject))
      .map(({ message, path, line, record }) => ({ type, message, path, line, record }));
  };
  return [...added('citation', staleCitations), ...added('number', sameNumbers)];
}

export function effectsOnRecord(
  before: Version,
  after: Version,
  worsened: ReadonlySet<string>,
): { breaks: Effect[]; mends: Effect[] } {
  const [old, now] = [troubles(before), troubles(after)];
  const isAsBefore = (subject: string, { type, message }: Effect) =>
    old.has(subject) &&
    (type === 'evidence' ? !worsened.has(subject) : old.get(subject)?.message === message);
  const worse = [...now].filter(([subject, trouble]) => !isAsBefore(subject, trouble));
  const gone = [...old].filter(([subject]) => !now.has(subject));
  return {
    breaks: [...worse.map(([, trouble]) => trouble), ...switchedOff(before, after)],
    mends: gone.flatMap(([subject, { type }]) => mended(after, subject, type) ?? []),
  };
}

function effect(record: KnownRecord, type: Effect['type'], line: number, message: string): Effect {
  return {
    type,
    message,
    path: record.path,
    line,
    record: recordNamed(record),
    reason: firstSentence(reasonOf(record)),
  };
}

/** A live record's refs that do not resolve and checks that fail, by what they are about. */
function troubles({ state, record }: Version): Map<string, Effect> {
  const found = new Map<string, Effect>();
  if (!record?.live) return found;
  for (const { ref, line, role, path = record.path } of record.mentions) {
    const { state: standing = 'resolved', target = ref } = state.refs.get(ref) ?? {};
    if (standing === 'resolved' || standing === 'unchecked') continue;
    // The check's own failure says it.
    if (role === 'check' && standing !== 'moved') continue;
    const type = standing === 'moved' ? 'moved' : 'ref';
    found.set(ref, {
      ...effect(record, type, line, describeRefState(ref, standing, target)),
      path,
    });
  }
  for (const { check, identity, line } of record.checks) {
    const result = state.checks.get(identity);
    if (!check || result?.state !== 'failed') continue;
    const message = describeResult(check, result.state, result.message);
    found.set(ruleOf(check), {
      ...effect(record, 'evidence', line, message),
      hits: result.hits.slice(0, 5),
    });
  }
  return found;
}

/** How a trouble ended, unless its record or its check simply went. */
function mended(
  { state, record }: Version,
  subject: string,
  type: Effect['type'],
): Effect | undefined {
  if (!record?.live) return undefined;
  if (type === 'evidence') {
    const {
      check,
      identity = '',
      line = 1,
    } = record.checks.find((one) => one.check && ruleOf(one.check) === subject) ?? {};
    if (!check || state.checks.get(identity)?.state !== 'passed') return undefined;
    return effect(record, type, line, `check ${describeCheck(check)} passes again`);
  }
  const held = record.mentions.find(({ ref }) => ref === subject);
  if (held) return effect(record, type, held.line, `${subject} resolves again`);
  return effect(record, type, 1, `${subject} was ${type === 'moved' ? 'healed' : 'unlinked'}`);
}

/** Checks that were in force and are no longer, or let more pass: deleted, rewritten, unreadable, weakened, or of a retired record. */
function switchedOff(before: Version, after: Version): Effect[] {
  const [old, now] = [before.record, after.record];
  if (!old?.governs) return [];
  return old.checks.flatMap(({ check, identity, line }) => {
    if (!check || before.state.checks.get(identity)?.state === 'unchecked') return [];
    const kept = now && successorOfCheck(after.state, check, now);
    const say = (type: Effect['type'], what: string) =>
      effect(now ?? old, type, kept?.line ?? line, `check ${describeCheck(check)} is ${what}`);
    if (!now) return say('check_off', 'switched off: its record was removed');
    if (!now.governs) return say('check_off', 'switched off: its record no longer governs');
    if (!kept?.check) return say('check_off', 'switched off: it was removed or rewritten');
    const result = after.state.checks.get(kept.identity);
    if (result?.state === 'unchecked') return say('check_off', `switched off: ${result.message}`);
    const more = weakening(after.state, check, kept.check);
    return more ? say('check_weakened', `weakened: ${more}`) : [];
  });
}

/** What a check lets pass that it did not before. */
function weakening({ refs }: Knowledge, before: Check, after: Check): string | undefined {
  const [old, now] = [before, after].map((check) => followed(check, (ref) => refs.get(ref))) as [
    Check,
    Check,
  ];
  const counts = ({ known = [] }: Check) =>
    new Map(
      [...groupBy(known, ({ at }) => at)].map(([at, same]) => [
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
