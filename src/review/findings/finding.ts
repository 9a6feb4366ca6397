import type { KnownRecord } from '../../knowledge/records/knowledge.ts';
import { compareText } from '../../platform/collections.ts';
import { type RecordName, recordNamed } from '../../records/record.ts';
import type { Hit } from '../../rules/model/check-type.ts';
import type { Unread } from '../../snapshot/tree/gaps.ts';

/** Each remedy comes as a command, and as an edit for someone who does not have Recon. */
export interface Remedy {
  command?: string;
  edit: string;
}

/** Something that is wrong. Every command, hook and page shows a selection of these. */
export interface Finding {
  /** A note is for a reviewer alone, as when a change removes a rule. It never fails anything. */
  severity: 'error' | 'warning' | 'note';
  code: string;
  /** What is at fault: a record's file, a ref, a check, or a comment that cites a record. */
  type: 'record' | 'ref' | 'check' | 'citation';
  /** The same for as long as it is the same finding. */
  key: string;
  /** What it is about, within its record. */
  subject: string;
  /** The line of the record, document or comment. The places in the code are in `hits`. */
  path: string;
  line: number;
  message: string;
  record: RecordName | null;
  remedy: Remedy;
  /** Why the rule is there, in a sentence. */
  reason?: string;
  /** The rule, in short. */
  check?: string;
  check_type?: string;
  /** The first violations, and the number of all. */
  hits?: Hit[];
  hit_count?: number;
  unread?: Unread[];
  /** Where a ref's target is now, if it has moved. */
  moved_to?: string;
}

export type Draft = Omit<Finding, 'path' | 'record' | 'key' | 'type'> &
  Partial<Pick<Finding, 'path' | 'type'>>;

/** A finding about a record or, without one, about the file at its `path`. */
export function about(
  record: Pick<RecordName, 'ref' | 'title' | 'path'> | undefined,
  draft: Draft,
): Finding {
  const { type = 'record', path = record?.path ?? '', code, subject } = draft;
  return {
    ...draft,
    type,
    path,
    key: keyOf(code, record?.ref, subject),
    record: record ? recordNamed(record) : null,
  };
}

export function keyOf(code: string, record: string | undefined, subject: string): string {
  return `${code} ${record ?? ''} ${subject}`;
}

export function inOrder(findings: Finding[]): Finding[] {
  return findings.toSorted(
    (a, b) => compareText(a.severity, b.severity) || compareText(a.path, b.path) || a.line - b.line,
  );
}

export function shellWord(text: string): string {
  const isPlain = /^[\w@%+=:,./-]+$/.test(text) && !text.startsWith('-');
  return isPlain ? text : `'${text.replaceAll("'", `'\\''`)}'`;
}

export function archiving(record: KnownRecord, condition: string): Remedy {
  if (record.document && record.document.own?.status === undefined)
    return { edit: `${condition}, change the status in ${record.document.path}.` };
  const command = record.kind.name === 'decision' ? 'decide' : record.kind.name;
  const line = record.lines.status;
  const how = line ? `change line ${line} to` : 'give it the line';
  return {
    command: `recon ${command} --archive ${shellWord(record.id)}`,
    edit: `${condition}, ${how}: status: archived`,
  };
}

export function waiving({ id, origin }: KnownRecord): string {
  return `recon rule waive ${shellWord(id)}${origin ? ' --once' : ''} --reason <why>`;
}

export function unlinkCommand(from: string, relation: string, to: string): string {
  const edge = `--from ${shellWord(from)} --relation ${shellWord(relation)} --to ${shellWord(to)}`;
  return `recon edges --delete ${edge}`;
}
