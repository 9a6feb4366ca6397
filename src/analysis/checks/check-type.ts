import type { Check, CheckKey } from '../../records/evidence.ts';
import type { RefState } from '../../records/refs.ts';
import type { Surroundings } from '../refs/ref-states.ts';
import type { Gap, Unread } from '../tree/gaps.ts';

/** A place that violates a check. */
export interface Hit {
  path: string;
  line: number;
  /** What that line does, as in `imports internal/db`. */
  violation: string;
  /** The files, folders or functions on the way that breaks the rule. */
  via?: string[];
}

/** What a rule found, before `except` and `known` are applied. */
export interface Found {
  hits: Hit[];
  gaps: Gap[];
}

export interface CheckResult {
  /** A sync defers the checks that need calls. */
  state: 'passed' | 'failed' | 'unchecked' | 'deferred';
  message: string;
  hits: Hit[];
  /** What could have failed it and was not understood. A check that has any never passes. */
  unread: Unread[];
  /** Set where the fault is not in the code. */
  cause?: 'empty_scope' | 'out_of_time' | 'unknown_type' | 'bad_rule';
  /** The violations that `known` covers. */
  tolerated?: Hit[];
  /** For each item of `known`, how many of its violations are left. Absent while that is not certain. */
  left?: number[];
}

export interface CheckContext extends Surroundings {
  /** With every path and symbol where it is now. */
  check: Check;
  /** The state of the ref that its `path` or `symbol` holds. */
  subject: RefState | undefined;
  /** Whether the rule does not apply to a file. */
  isExempt(path: string): boolean;
  /** Only violations in these files are asked for. */
  only?: ReadonlySet<string>;
}

/** Everything that sets one type of check apart. */
export interface CheckType {
  name: string;
  /** The keys that it cannot do without, and the others that it has a use for. */
  needs: CheckKey[];
  takes: CheckKey[];
  /** The words that its `ignore` and `kind` take. */
  words?: readonly string[];
  /** The ref that its `path` or `symbol` holds, which is resolved and healed like any other. */
  subject?(value: string): string | undefined;
  /** Its path or symbol may be one from outside the repository. */
  mayBeOutside?: true;
  /** It is a rule for every file in its scope, so its record governs those. Completes "To mend the code, …". */
  mend?: string;
  /** What makes a sync run it again: an edit in its scope, a change of imports, or files that come and go. One that needs calls is never run by a sync. */
  dependsOn: 'scope' | 'imports' | 'layout' | 'calls';
  run(context: CheckContext): Promise<CheckResult | Found>;
}
