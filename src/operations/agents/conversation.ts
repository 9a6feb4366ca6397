import { join } from 'node:path';
import {
  lstatIfPresent,
  namesIn,
  readIfPresent,
  removeFile,
  writeAtomically,
} from '../../platform/files.ts';
import { asRecord, parseJson } from '../../platform/json.ts';
import type { Places } from '../../sqlite/places.ts';
import type { Baseline } from '../../workspace/news.ts';

/** The work tree at one moment: its commit, and its uncommitted files. Null stands for a deleted one. */
export interface Look {
  head: string | null;
  fingerprint: string;
  dirty: Record<string, string | null>;
  time: number;
  /** Whether a merge, a rebase or a cherry-pick is waiting to be finished. */
  isMerging?: boolean;
  /** The size of HEAD's reflog, whose times are only whole seconds. */
  logSize?: number;
}

/** What Recon remembers of one conversation with an agent, in one work tree. */
export interface Conversation {
  /** When the work began: the tree, what was wrong already, and the rules. */
  start?: Look & {
    baseline?: Baseline;
    /** The text of each uncommitted record. */
    records?: Record<string, string>;
    rules?: string[];
  };
  /** The tree after its latest tool, and what was wrong then. */
  look?: Look;
  told?: Baseline;
  /** The files that it changed, with what it left in each. */
  files: Record<string, string | null>;
  /** Files that changed while it ran no tool that Recon heard of. */
  unclaimed: string[];
  /** The findings that it caused, and those that came with somebody else's change. */
  caused: string[];
  foreign: string[];
  /** The records that each agent has in its context. */
  shown: Record<string, string[]>;
  /** What is said only once, and has been. */
  reviewed: string[];
}

const KEPT_MS = 14 * 24 * 3600 * 1000;

export const folderOfConversations = ({ own }: Places) => join(own, 'conversations');
export const fileNameOf = (id: string) => id.replace(/[^\w-]/g, '_').slice(0, 100);

function parsed(text: string): Conversation {
  return {
    files: {},
    unclaimed: [],
    caused: [],
    foreign: [],
    shown: {},
    reviewed: [],
    ...asRecord(parseJson(text)),
  };
}

/** Lets `work` change a conversation, and keeps the result. It may ask for the other conversations that were at work since a time. */
export async function inConversation<T>(
  places: Places,
  id: string,
  work: (conversation: Conversation, others: (since: number) => Conversation[]) => Promise<T>,
): Promise<T> {
  const folder = folderOfConversations(places);
  const file = join(folder, `${fileNameOf(id)}.json`);
  const before = readIfPresent(file) ?? '';
  const conversation = parsed(before);
  const result = await work(conversation, (since) =>
    filesIn(folder)
      .filter((other) => other !== file && (lstatIfPresent(other)?.mtimeMs ?? 0) >= since - 2000)
      .map((other) => parsed(readIfPresent(other) ?? '')),
  );
  if (JSON.stringify(conversation) !== before)
    writeAtomically(file, JSON.stringify(conversation), { durable: false });
  return result;
}

function filesIn(folder: string): string[] {
  return namesIn(folder).map((name) => join(folder, name));
}

export function forgetOld(folder: string): void {
  for (const file of filesIn(folder))
    if (Date.now() - (lstatIfPresent(file)?.mtimeMs ?? 0) > KEPT_MS) removeFile(file);
}
