import { type Check, describeCheck, rootOfScope } from '../../records/evidence.ts';
import { canonical } from '../../records/fields.ts';
import type { RecordName } from '../../records/record.ts';
import { recordNamed } from '../../records/record.ts';
import { splitRef } from '../../records/refs.ts';
import { describeResult } from '../checks/results.ts';
import { refOfCheck } from '../checks/types.ts';
import { describeRefState } from '../refs/ref-states.ts';
import type { BrokenFile } from '../tree/load-records.ts';
import type { Knowledge, KnownRecord } from './knowledge.ts';

/** Something that a change breaks or mends, at a line of a record's file. */
export interface Effect {
  type: 'record' | 'ref' | 'moved' | 'evidence' | 'check_off';
  message: string;
  path: string;
  line: number;
  record: RecordName | null;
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

export function effectsOnRecord(
  before: Version,
  after: Version,
  worsened: ReadonlySet<string>,
): { breaks: Effect[]; mends: Effect[] } {
  const [old, now] = [troubles(before), troubles(after)];
  const isAsBefore = (subject: string, { message }: Effect) => {
    const results = [before, after].map(({ state }) => state.checks.get(subject));
    if (!old.has(subject)) return false;
    if (results.includes(undefined)) return old.get(subject)?.message === message;
    return !worsened.has(subject);
  };
  const worse = [...now].filter(([subject, trouble]) => !isAsBefore(subject, trouble));
  const gone = [...old].filter(([subject]) => !now.has(subject));
  return {
    breaks: [...worse.map(([, trouble]) => trouble), ...switchedOff(before, after)],
    mends: gone.flatMap(([subject, { type }]) => mended(after, subject, type) ?? []),
  };
}

function effect(record: KnownRecord, type: Effect['type'], line: number, message: string): Effect {
  return { type, message, path: record.path, line, record: recordNamed(record) };
}

/** A live record's refs that do not resolve and checks that fail, by what they are about. */
function troubles({ state, record }: Version): Map<string, Effect> {
  const found = new Map<string, Effect>();
  if (!record?.live) return found;
  for (const { ref, line, role } of record.mentions) {
    const { state: standing = 'resolved', target = ref } = state.refs.get(ref) ?? {};
    if (standing === 'resolved' || standing === 'unchecked') continue;
    // The check's own failure says it.
    if (role === 'check' && standing !== 'moved') continue;
    const type = standing === 'moved' ? 'moved' : 'ref';
    found.set(ref, effect(record, type, line, describeRefState(ref, standing, target)));
  }
  for (const { check, identity, line } of record.checks) {
    const result = state.checks.get(identity);
    if (!check || result?.state !== 'failed') continue;
    const message = describeResult(check, result.state, result.message);
    found.set(identity, effect(record, 'evidence', line, message));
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
    const { check, line = 1 } = record.checks.find(({ identity }) => identity === subject) ?? {};
    if (!check || state.checks.get(subject)?.state !== 'passed') return undefined;
    return effect(record, type, line, `check ${describeCheck(check)} passes again`);
  }
  const held = record.mentions.find(({ ref }) => ref === subject);
  if (held) return effect(record, type, held.line, `${subject} resolves again`);
  return effect(record, type, 1, `${subject} was ${type === 'moved' ? 'healed' : 'unlinked'}`);
}

/** Checks that were in force and are no longer: deleted, rewritten, unreadable, or of a retired record. */
function switchedOff(before: Version, after: Version): Effect[] {
  const [old, now] = [before.record, after.record];
  if (!old?.governs) return [];
  const known = new Set(old.checks.map(({ identity }) => identity));
  const kept = new Map(now?.checks.map(({ identity, line }) => [identity, line]));
  const added = (now?.checks ?? []).flatMap(({ identity, check }) =>
    check && !known.has(identity) ? [check] : [],
  );
  const reasonFor = (check: Check, identity: string) => {
    if (!now) return 'its record was removed';
    if (!now.governs) return 'its record no longer governs';
    if (!kept.has(identity)) {
      return isHealed(after.state, check, added) ? undefined : 'it was removed or rewritten';
    }
    const result = after.state.checks.get(identity);
    return result?.state === 'unchecked' ? result.message : undefined;
  };
  return old.checks.flatMap(({ check, identity, line }) => {
    if (!check || before.state.checks.get(identity)?.state === 'unchecked') return [];
    const reason = reasonFor(check, identity);
    if (!reason) return [];
    const message = `check ${describeCheck(check)} is switched off: ${reason}`;
    return effect(now ?? old, 'check_off', kept.get(identity) ?? line, message);
  });
}

/** Whether a new check is the same but for a symbol, or for a path or scope that is gone. */
function isHealed({ view }: Knowledge, check: Check, added: Check[]): boolean {
  const isGone = (path = '') => path !== '' && !view.tree.files.has(path) && !view.hasFolder(path);
  const held = refOfCheck(check);
  const free: string[] = [];
  if (held && (held.key === 'symbol' || isGone(splitRef(held.ref).target))) free.push(held.key);
  if (isGone(rootOfScope(check.scope))) free.push('scope');
  const blanks = Object.fromEntries(free.map((key) => [key, '']));
  const wanted = canonical({ ...check, ...blanks });
  return free.length > 0 && added.some((other) => canonical({ ...other, ...blanks }) === wanted);
}
