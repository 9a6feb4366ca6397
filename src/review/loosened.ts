import {
  type Knowledge,
  type KnownRecord,
  successorOfCheck,
} from '../knowledge/records/knowledge.ts';
import { counted, firstSentence } from '../platform/wording.ts';
import {
  type Check,
  countOfKnown,
  describeCheck,
  exceptionTexts,
  isReasoned,
  type Known,
  knownIdentity,
  ruleOf,
} from '../records/evidence.ts';
import { canonical, sameValue } from '../records/fields.ts';
import { reasonOf, statusOf } from '../records/record.ts';
import { CONFIG_PATH } from '../records/record-paths.ts';
import { folderOfCopy, upstreamOfRef } from '../records/upstream-paths.ts';
import { findCheckType } from '../rules/check-types.ts';
import { followed, refsOfCheck } from '../rules/held-refs.ts';
import type { Rule } from '../rules/model/check-type.ts';
import { isShared } from '../rules/model/scope.ts';
import type { LoadedConfig } from '../snapshot/tree/tree-view.ts';
import { sightOf } from '../snapshot/tree/tree-view.ts';
import { gainsOf } from './added-hits.ts';
import type { Base } from './between-trees.ts';
import { about, type Finding } from './findings/finding.ts';
import type { Judged } from './judge.ts';

/** What a change does to a rule of its base, if it may now let more pass. */
export interface Loosening {
  /** Completes "This change …". */
  how: string;
  /** For the reviewer. It is absent where the change only tidies, or where another finding says it. */
  note?: Finding;
  /** The rule can no longer fail here, whatever the code does. */
  isIdled?: boolean;
  /** The entries of `known` that it adds with a reason. */
  allowed?: Known[];
}

/** The one answer to "was this rule weakened?". */
export function looseningOf(
  base: Base,
  after: Judged,
  { owner, check, line }: Rule,
): Loosening | undefined {
  const old = base.records.get(owner) as KnownRecord;
  const now = after.records.get(base.renamed.get(owner) ?? owner);
  const kept = now && successorOfCheck(after, check, now);
  const isNews =
    findCheckType(check.type) && !isUpstreamsDoing(after, old, now, kept !== undefined);
  const noted = (how: string, code = 'rule_off'): Loosening => ({
    how,
    note: isNews
      ? about(now ?? old, {
          type: 'check',
          severity: 'note',
          code,
          line: kept?.line ?? line,
          subject: ruleOf(check),
          check: describeCheck(check),
          message: `this change ${how}: ${describeCheck(check)}`,
          reason: firstSentence(reasonOf(old)) || undefined,
          remedy: { edit: 'Undo that, unless the team agrees.' },
        })
      : undefined,
  });
  // A file that does not load is not a record that is gone.
  if (!now) return after.recordAt(owner) ? undefined : noted('removes the record of a rule');
  if (now.supersededBy.length > 0 && !now.live) return noted('supersedes the record of a rule');
  if (!now.live) return noted(`makes the record of a rule ${statusOf(now)}`);
  if (now.origin?.opted_out.length) return noted('opts out of a rule');
  if (!kept) return noted('removes or rewrites a rule');
  const isAlike = sightOf(base.view.config) === sightOf(after.view.config);
  if (isAlike && !isShared(after.view, check) && sameValue(check, kept.check)) return undefined;
  const [was, is] = [check, kept.check].map((one) =>
    followed(one, (ref) => after.refs.get(ref)),
  ) as [Check, Check];
  const gains = gainsOf(after, check, kept.check);
  const grown = (is.known ?? []).flatMap((entry, at) =>
    gains[at] ? { ...entry, count: gains[at] } : [],
  );
  const allowed = grown.filter(isReasoned);
  const more = whatPassesNow(
    was,
    is,
    grown.filter((entry) => !isReasoned(entry)),
  );
  if (more) return { ...noted(more, 'rule_loosened'), allowed };
  if (canonical({ ...was, known: undefined }) !== canonical({ ...is, known: undefined }))
    return { how: 'narrows the rule', allowed };
  // An upstream's rule does not follow a move, so that leaves it with nothing to find.
  const hasMoved = refsOfCheck(check).some(
    ({ ref, at: [key] }) =>
      key !== 'known' &&
      key !== 'except' &&
      after.refs.get(ref)?.state === 'moved' &&
      base.refs.get(ref)?.state !== 'moved',
  );
  if (check.upstream && hasMoved)
    return { how: 'moves the code that a rule of an upstream names', allowed, isIdled: true };
  const isIdle = after.rulings.some((one) => one.check === kept.check && one.cause === 'idle');
  if (isIdle)
    return { how: 'leaves a rule without the files that it is about', allowed, isIdled: true };
  return isAlike ? undefined : { how: 'hides the code from the rules', allowed };
}

/** What an upstream did to its own rule is in the report's list of records. */
function isUpstreamsDoing(
  { view }: Knowledge,
  { origin }: KnownRecord,
  now: KnownRecord | undefined,
  isKept: boolean,
): boolean {
  return (
    origin !== undefined &&
    origin.commit !== now?.origin?.commit &&
    (!isKept || now?.supersededBy.some((ref) => upstreamOfRef(ref) === origin.name) === true) &&
    !now?.origin?.opted_out.length &&
    view.hasFolder(folderOfCopy(origin.name))
  );
}

function whatPassesNow(old: Check, now: Check, grown: Known[]): string {
  const added = countOfKnown({ type: '', known: grown });
  const excepted = exceptionTexts(now).filter((value) => !exceptionTexts(old).includes(value));
  const places = grown.slice(0, 3).map(knownIdentity);
  return [
    excepted.length > 0 && `exempts ${excepted.slice(0, 5).join(', ')} from a rule`,
    added > 0 && `accepts ${counted(added, 'more violation')} of a rule, at ${places.join(', ')}`,
  ]
    .filter(Boolean)
    .join(', and ');
}

export function loosenedConfig(before: LoadedConfig, after: LoadedConfig): Finding[] {
  const hiddenBy = ({ exclude, marks, filled }: LoadedConfig) => [
    ...exclude,
    ...marks.flatMap(([glob, , isSet]) => (isSet ? glob : [])),
    ...filled,
  ];
  const excluded = hiddenBy(after).filter((glob) => !hiddenBy(before).includes(glob));
  return [
    before.data.shared !== true &&
      after.data.shared === true &&
      'now lets rules that match no file pass',
    excluded.length > 0 && `now hides ${excluded.slice(0, 5).join(', ')} from the rules`,
  ].flatMap((message) =>
    message
      ? about(undefined, {
          severity: 'note',
          code: 'rule_loosened',
          path: CONFIG_PATH,
          line: 1,
          subject: message,
          message,
          remedy: { edit: 'Undo that, unless the team agrees.' },
        })
      : [],
  );
}
