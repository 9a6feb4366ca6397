import type { Connection, Question } from './connections.ts';
import type { EntryPoint } from './entries.ts';
import type { Rule } from './frameworks/rules.ts';
import type { Mark } from './marks.ts';
import type { Outcome } from './outcomes.ts';

/** All that is known of a tree's flows before any pathway is traced. */
export interface Survey {
  marks: Mark[];
  entries: EntryPoint[];
  outcomes: Outcome[];
  connections: Connection[];
  questions: Question[];
  /** Frameworks that the project uses and Recon has no rules for. */
  unknownFrameworks: string[];
  /** The project's own rules that find nothing. */
  idleRules: Rule[];
}
