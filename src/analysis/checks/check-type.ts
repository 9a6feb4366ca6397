import type { Check, CheckKey } from '../../records/evidence.ts';
import type { RefState } from '../../records/refs.ts';
import type { Surroundings } from '../refs/ref-states.ts';
import type { Unread } from '../tree/gaps.ts';

/** A place that violates a check. */
export interface Hit {
  path: string;
  line: number;
  /** What that line does, as in `imports internal/db`. */
  violation: string;
}

export interface CheckResult {
  state: 'passed' | 'failed' | 'unchecked';
  message: string;
  hits: Hit[];
  /** What could have failed it and was not understood. A check that has any never passes. */
  unread: Unread[];
  /** Set where the fault is not in the code. */
  cause?: 'empty_scope' | 'out_of_time' | 'unknown_type';
}

export interface CheckContext extends Surroundings {
  check: Check;
  /** The state of its subject, if it has one. */
  subject: RefState | undefined;
}

/** Everything that sets one type of check apart. */
export interface CheckType {
  name: string;
  /** The key that it cannot do without, and the others that it has a use for. */
  needs: CheckKey;
  takes: CheckKey[];
  /** The ref that its `needs` key holds, which is resolved and healed like any other. */
  subject?(value: string): string | undefined;
  /** Its path may name a package from outside the repository. */
  pathMayBeOutside?: true;
  /** It forbids something, so its record governs the files in its scope. */
  forbids?: true;
  /** What makes a sync run it again: an edit in its scope, or files or manifests that come and go. */
  dependsOn: ('scope' | 'layout')[];
  run(context: CheckContext): Promise<CheckResult>;
}
