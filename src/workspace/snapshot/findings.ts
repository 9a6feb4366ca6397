import type { RefState } from '../../records/refs.ts';
import type { Finding } from '../../review/findings/finding.ts';
import { refStates } from '../../store/queries/ref-states.ts';
import { rulingsSoFar } from '../../store/queries/results.ts';
import { brokenFiles } from '../../store/queries/surroundings.ts';
import { HURRIED_MS } from '../../store/sync/state-tables.ts';
import type { Snapshot } from './snapshot.ts';

/** What a finding can be about. Each has its own cost. `history` is what only older commits show, such as a stale mention. */
export const TOPICS = ['files', 'rules', 'refs', 'records', 'citations', 'history'] as const;
export type Topic = (typeof TOPICS)[number];

export interface Selection {
  /** Without this, all. */
  topics?: readonly Topic[];
  /**
   * How long it may take. `patient`, the default, waits for every verdict. `hurried` gives the
   * rules a hook's time, and traces no entry point. `ready` runs nothing.
   */
  pace?: 'patient' | 'hurried' | 'ready';
}

/** The one answer to "what is wrong?". The code that words a finding loads only if there is one. */
export async function selectFindings(
  snapshot: Snapshot,
  { topics = TOPICS, pace = 'patient' }: Selection,
): Promise<Finding[]> {
  const wants = (topic: Topic) => topics.includes(topic);
  const knowledge =
    wants('records') || wants('citations') || wants('history')
      ? await snapshot.knowledge(wants('citations') ? undefined : [])
      : undefined;
  if (wants('refs') && pace === 'patient') await snapshot.with('entry states');
  const refs = wants('refs') ? refStates(snapshot, 'open') : new Map<string, RefState>();
  if (wants('rules') && pace !== 'ready')
    await snapshot.judge(pace === 'hurried' ? HURRIED_MS : undefined);
  const open = wants('rules') ? rulingsSoFar(snapshot, 'open') : [];
  const rules = open.filter(({ state }) => state !== 'deferred');
  const broken = wants('files') ? brokenFiles(snapshot) : [];
  if (!knowledge && refs.size + rules.length + broken.length === 0) return [];

  const [{ findingsOf }, { recordsAround }] = await Promise.all([
    import('../../review/findings/all.ts'),
    import('../../store/queries/knowledge.ts'),
  ]);
  const records =
    knowledge?.records ??
    recordsAround(
      snapshot,
      rules.map(({ owner }) => owner),
      [...refs.keys()],
    );
  const hasDocuments = [...records.values()].some(({ document }) => document);
  const ofHistory =
    wants('history') && knowledge && hasDocuments
      ? await (await import('../../review/findings/of-history.ts')).findingsOfHistory(knowledge)
      : [];
  return findingsOf(await snapshot.view(), {
    ofHistory,
    broken,
    records,
    refs,
    rules,
    whole: wants('records') ? knowledge : undefined,
    cited: wants('citations') ? knowledge : undefined,
  });
}
