import type { Problem } from '../../code/model/outline.ts';
import { compareText, groupBy } from '../../platform/collections.ts';
import { counted } from '../../platform/wording.ts';

/** Something that Recon could not read, and on which an answer might have rested. */
export type Gap = {
  path: string;
  /** Of a file that was not read: the text that could matter. While that stays the same, so does the gap. */
  basis?: string;
} & (
  | { language: string }
  /** Its language is read, but has no flows. */
  | { untraced: string }
  | Problem
  | { line: number; specifier: string }
  | { line: number; callee: string }
  /** The rule itself is at fault, in these words. */
  | { fault: string }
);

/** The gaps that have one cause. */
export interface Unread {
  message: string;
  count: number;
  /** The first of them. */
  files: string[];
}

const FIRST_FILES = 3;

function messageOf(gap: Gap, count: number): string {
  const are = count === 1 ? 'is' : 'are';
  if ('fault' in gap) return gap.fault;
  if ('language' in gap) return `${counted(count, `${gap.language} file`)} ${are} not read`;
  if ('untraced' in gap) return `${counted(count, `${gap.untraced} file`)} ${are} not traced`;
  if ('callee' in gap) return `${counted(count, 'use')} of that name cannot be resolved`;
  if ('specifier' in gap) return `${counted(count, 'import')} cannot be followed`;
  return `${counted(count, 'file')} ${are} not fully read (${gap.reason})`;
}

function placeOf(gap: Gap): string {
  if ('specifier' in gap) return `${gap.path}:${gap.line} "${gap.specifier}"`;
  if ('callee' in gap) return `${gap.path}:${gap.line} ${gap.callee}`;
  const line = 'line' in gap && gap.line;
  return line ? `${gap.path}:${line}` : gap.path;
}

/** Completes "This line …" or "This file …". */
export function whatGapIs(gap: Gap): string {
  if ('specifier' in gap) return `imports "${gap.specifier}", which cannot be followed`;
  if ('callee' in gap) return `uses ${gap.callee}, which cannot be resolved`;
  if ('language' in gap) return `is ${gap.language}, which is not read`;
  return `is not fully read${'reason' in gap ? ` (${gap.reason})` : ''}`;
}

/** Groups gaps by their cause, the commonest first. */
export function summarise(gaps: Gap[]): Unread[] {
  const sorted = gaps.toSorted((a, b) => compareText(a.path, b.path));
  return [...groupBy(sorted, (gap) => messageOf(gap, 0)).values()]
    .flatMap((same) => {
      const [first] = same;
      const files = same.slice(0, FIRST_FILES).map(placeOf).filter(Boolean);
      return first ? [{ message: messageOf(first, same.length), count: same.length, files }] : [];
    })
    .sort((a, b) => b.count - a.count);
}

export function describeUnread({ message, count, files }: Unread): string {
  if (files.length === 0) return message;
  return `${message}: ${files.join(', ')}${count > files.length ? ', …' : ''}`;
}

/** For the end of a message that says that something was not found. */
export function caveat(unread: Unread[]): string {
  return unread.length > 0 ? ` ${unread.map(({ message }) => message).join('; ')}.` : '';
}
