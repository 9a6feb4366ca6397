import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Places } from '../../db/places.ts';
import {
  lstatIfPresent,
  readIfPresent,
  removeFile,
  unlessAbsent,
  writeAtomically,
} from '../../platform/files.ts';
import { asRecord, parseJson } from '../../platform/json.ts';
import type { Baseline } from '../../workspace/news.ts';

/** What Recon remembers of one conversation with an agent. */
export interface Conversation {
  /** The work tree when the work began: its commit, its uncommitted files, and what was wrong already. */
  start?: {
    head: string | null;
    fingerprint: string;
    dirty: Record<string, string | null>;
    baseline?: Baseline;
  };
  /** The records that each agent has in its context. */
  shown: Record<string, string[]>;
  /** What was wrong after the latest edit, and what was said at an end. */
  told?: Baseline;
  reviewed: string[];
}

const KEPT_MS = 14 * 24 * 3600 * 1000;

const homeOf = ({ own }: Places) => join(own, 'conversations');

/** Lets `work` change a conversation, and keeps the result. */
export async function inConversation<T>(
  places: Places,
  id: string,
  work: (conversation: Conversation) => Promise<T>,
): Promise<T> {
  const file = join(homeOf(places), `${id.replace(/[^\w-]/g, '_').slice(0, 100)}.json`);
  const before = readIfPresent(file) ?? '';
  const conversation: Conversation = {
    shown: {},
    reviewed: [],
    ...asRecord(parseJson(before)),
  };
  const result = await work(conversation);
  if (JSON.stringify(conversation) !== before)
    writeAtomically(file, JSON.stringify(conversation), { durable: false });
  return result;
}

export function forgetOldConversations(places: Places): void {
  for (const name of unlessAbsent(() => readdirSync(homeOf(places))) ?? []) {
    const file = join(homeOf(places), name);
    if (Date.now() - (lstatIfPresent(file)?.mtimeMs ?? 0) > KEPT_MS) removeFile(file);
  }
}
