import type { Connection, Question } from './connections.ts';
import type { EntryPoint } from './entries.ts';
import type { Mark } from './marks.ts';
import type { Outcome } from './outcomes.ts';

/** All that is known of a tree's flows before any pathway is traced. */
export interface Survey {
  marks: Mark[];
  entries: EntryPoint[];
  outcomes: Outcome[];
  connections: Connection[];
  questions: Question[];
}
