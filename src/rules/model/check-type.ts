import type { Declaration } from '../../code/model/outline.ts';
import type { FileChange } from '../../git/tree.ts';
import type { Check, CheckKey } from '../../records/evidence.ts';
import type { RefState } from '../../records/refs.ts';
import type { Surroundings } from '../../refs/ref-states.ts';
import type { Gap, Unread } from '../../snapshot/tree/gaps.ts';

/** A place that violates a check, as the check's own code finds it. */
export interface Violation {
  path: string;
  /** 0 stands for the whole file. */
  line: number;
  /** What that line does, as in `imports internal/db`. */
  violation: string;
  /** What tells it from another in the same place: the import's target, the callee or the matched text. */
  what: string;
  /** Where it starts in the line, and how long it is. */
  column?: number;
  length?: number;
  /** Without a column: a text to look for in the line. */
  mark?: string;
  /** The declaration that is at fault, where several may share the line. */
  symbol?: Pick<Declaration, 'name' | 'receiver'>;
  /** Recon could not read this place, so it may or may not be a violation. Its `what` starts with `?`. */
  unexplained?: true;
  /** How large it is, where it may not grow. */
  size?: number;
  /** The files, folders or functions on the way that breaks the rule. */
  via?: string[];
}

/** A violation as it is stored and shown. It is known by `at` and `what`, whatever its line. */
export interface Hit extends Omit<Violation, 'mark' | 'symbol'> {
  /** The symbol or the file that has it, as a ref. */
  at: string;
  column: number;
  length: number;
  /** The offending line. It is empty where the whole file is at fault. */
  excerpt: string;
  /** The column at which the excerpt starts, if the line is too long to be shown whole. */
  excerpt_column?: number;
  /** Where `known` lets fewer of its kind pass than there are: that entry, and its count. */
  exceeds?: { entry: string; count: number };
  /** Where `known` lets it pass: the position of that entry. */
  known_by?: number;
}

/** What a rule found, before `except` and `known` are applied. */
export interface Found {
  hits: Violation[];
  gaps: Gap[];
}

/** Where a change can alter a rule's hits: nowhere, in the changed files, or anywhere in its scope. */
export type Reach = 'nowhere' | 'changed' | 'anywhere';

export interface Change extends FileChange {
  /** Set where an edit is known to leave alone what the file declares for others: how it alters the file's own imports. */
  alters?: 'nothing' | 'lines' | 'imports';
}

export interface CheckResult {
  /** `deferred` is one that has not been run yet. */
  state: 'passed' | 'failed' | 'unchecked' | 'deferred';
  message: string;
  /** The violations, and then the unexplained places. With only those, the rule is `unchecked`. */
  hits: Hit[];
  /** The unexplained places by their cause, and what is wrong with the rule itself. A check that has any never passes. */
  unread: Unread[];
  /** Set where the fault is not in the code. An upstream's rule that matches no file here is `idle`. */
  cause?: 'idle' | 'empty_scope' | 'unknown_type' | 'bad_rule' | 'bad_example';
  /** Where it was run for a change: how far that reached. Only `anywhere` is a verdict on its whole scope. */
  reach?: Reach;
  /** The hits that `known` covers. */
  tolerated?: Hit[];
  /** For each item of `known`, how many of its violations are left. Absent while that is not certain. */
  left?: number[];
}

export interface Rule {
  /** The ref of its record. */
  owner: string;
  line: number;
  check: Check;
}

/** A rule with how it went. */
export type Ruling = Rule & CheckResult;

export interface CheckContext extends Surroundings {
  /** With every path and symbol where it is now. */
  check: Check;
  type: CheckType;
  /** The state of the ref that its `path` or `symbol` holds. */
  subject: RefState | undefined;
  /** The same for each value of a list. */
  subjects: (RefState | undefined)[];
  /** The only files whose hits are wanted. A rule may look further. */
  focus?: ReadonlySet<string>;
  /** Where the focus is what a change touched. A rule that finds it to reach further has to look there too. */
  changes?: Change[];
  /** The files of all the hits before those changes, where they are known. The focus has them, so the run gives the whole verdict. */
  earlier?: string[];
  /** Whether the rule does not apply to a file. */
  isExempt(path: string): boolean;
  /** Collects why a part of its scope is empty. The rest is checked all the same. */
  emptyParts: string[];
}

/** Everything that sets one type of check apart. */
export interface CheckType {
  name: string;
  /** The keys that it cannot do without, and the others that it has a use for. */
  needs: CheckKey[];
  takes: CheckKey[];
  /** The keys that may have several values, beside those that always may. */
  lists?: CheckKey[];
  /** The words that its `ignore` and `kind` take. */
  words?: readonly string[];
  /** The ref that its `path` or `symbol` holds, which is resolved and healed like any other. */
  subject?(value: string): string | undefined;
  /** Its path or symbol may be one from outside the repository. */
  mayBeOutside?: true;
  /** It is a rule for every file in its scope, so its record governs those. This is the remedy for a violation. */
  mend?: string;
  /**
   * What a violation's `what` is. An `import` follows its target when that moves, and belongs to its
   * file. A `symbol` is the very place of the violation. The default is a text that belongs to a symbol.
   */
  what?: 'import' | 'symbol';
  /** A violation's `what` is whatever a pattern matched. */
  matchesText?: true;
  /** It is about its scope as a whole, and has no hits. */
  isWhole?: true;
  /** Given a change, it tells by itself when it has to look beyond the changed files. */
  looksFurther?: true;
  /** One new line can make violations of old ones, which are then not to blame. */
  spreads?: true;
  /** What can change its verdict: an edit in its scope, a change of imports, files that come and go, or any code. */
  dependsOn: 'scope' | 'imports' | 'layout' | 'calls';
  run(context: CheckContext): Promise<CheckResult | Found>;
  /** For a rule about changes, which no single tree breaks. */
  judge?(context: CheckContext, changes: FileChange[]): Promise<Violation[]>;
}
