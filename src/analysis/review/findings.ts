import type { RecordName } from '../../records/record.ts';
import { recordNamed } from '../../records/record.ts';
import type { Hit } from '../checks/check-type.ts';
import type { Unread } from '../tree/gaps.ts';
import type { KnownRecord } from './knowledge.ts';

/** Each remedy comes as a command, and as an edit for someone who does not have Recon. */
export interface Remedy {
  command?: string;
  edit: string;
}

export interface Finding {
  severity: 'error' | 'warning';
  code: string;
  path: string;
  line: number;
  message: string;
  record: RecordName | null;
  remedy: Remedy;
  /** Why the rule is there, in a sentence. */
  reason?: string;
  hits?: Hit[];
  unread?: Unread[];
  /** What it is about. With `code` and the record, it identifies the finding across trees. */
  subject: string;
}

export type Draft = Omit<Finding, 'path' | 'record'> & { path?: string };

export function about(record: KnownRecord, draft: Draft): Finding {
  return { ...draft, path: draft.path ?? record.path, record: recordNamed(record) };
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

export function unlinkCommand(from: string, relation: string, to: string): string {
  const edge = `--from ${shellWord(from)} --relation ${shellWord(relation)} --to ${shellWord(to)}`;
  return `recon edges --delete ${edge}`;
}
