import { markedTitle } from '../../records/record.ts';
import { splitRef } from '../../records/refs.ts';
import type { Finding } from '../../review/findings/finding.ts';
import { hitsOfKind } from '../../review/findings/of-rules.ts';
import type { Hit } from '../../rules/model/check-type.ts';
import { describeHit, whatHitDoes } from '../../rules/model/results.ts';
import { nameOfRecord } from '../../store/queries/records.ts';
import { readRefState } from '../../store/queries/ref-states.ts';
import { rulingsSoFar } from '../../store/queries/results.ts';
import type { Topic } from '../../workspace/snapshot/findings.ts';
import { TOPICS } from '../../workspace/snapshot/findings.ts';
import type { Snapshot } from '../../workspace/snapshot/snapshot.ts';

/** A stretch of one line. Lines and columns count from 1, and without a column it is the whole line. */
export interface Spot {
  path: string;
  line: number;
  column?: number;
  length?: number;
}

/** A finding, or one of its violations, at the place where an editor shows it. */
export interface Mark extends Spot {
  severity: Finding['severity'] | 'hint';
  code: string;
  message: string;
  /** The text that it is about. It stands at that line or just below. */
  word?: string;
  /** What may be written in place of that, and whether the first is certain. */
  successors: string[];
  isCertain: boolean;
  /** The record whose rule it breaks. */
  rule?: Spot;
  record?: string;
}

/** What a key can change at once. The other topics look at all records, or at history. */
const QUICK: Topic[] = ['files', 'rules', 'refs'];
const MOST_OF_A_RULE = 500;

function markOf(snapshot: Snapshot, finding: Finding): Mark {
  const { path, line, severity, code, type, subject, message, moved_to, remedy } = finding;
  const isRef = type === 'ref' && code !== 'stale_mention';
  const written = (ref: string) => (isRef ? splitRef(ref).target : ref);
  const candidates = isRef ? (readRefState(snapshot, subject)?.candidates ?? []) : [];
  const cited = type === 'citation' ? subject.slice(subject.indexOf(' ') + 1) : undefined;
  const successors = (moved_to ? [moved_to] : candidates.slice(0, 5)).map(written);
  return {
    path,
    line,
    severity,
    code,
    message: `${message.replace(/^./, (first) => (isRef ? first : first.toUpperCase()))}${successors.length > 0 ? '' : `\n${remedy.edit}`}`,
    word: type === 'ref' ? written(subject) : cited,
    successors,
    isCertain: moved_to !== undefined,
  };
}

function marksOfHits(
  hits: Hit[],
  rule: Spot,
  shared: Pick<Mark, 'severity' | 'code' | 'record'>,
  say: (hit: Hit) => string,
): Mark[] {
  return hits.slice(0, MOST_OF_A_RULE).map((hit) => {
    const { path, line, column, length } = hit;
    return {
      ...shared,
      path,
      line: Math.max(line, 1),
      ...(length > 0 && { column, length }),
      message: say(hit),
      successors: [],
      isCertain: false,
      rule,
    };
  });
}

/**
 * The findings as marks. `quick` has what is known without waiting. `rest` has all the others, and
 * completes the verdicts that `quick` then gives. Known violations are hints, in the `open` files only.
 */
export async function marksOf(
  snapshot: Snapshot,
  part: 'quick' | 'rest',
  open: string[],
): Promise<Mark[]> {
  if (part === 'rest') {
    await snapshot.judge();
    const findings = await snapshot.findings({
      topics: TOPICS.filter((topic) => !QUICK.includes(topic)),
    });
    return findings.map((finding) => markOf(snapshot, finding));
  }
  const findings = await snapshot.findings({ topics: QUICK, pace: 'ready' });
  const rules = rulingsSoFar(snapshot, 'with hits');
  const violations = rules.flatMap(({ owner, line, hits, tolerated = [] }) => {
    const record = nameOfRecord(snapshot, owner);
    const own = findings.filter(
      (one) => one.hit_count && one.record?.ref === owner && one.line === line,
    );
    const rule = { path: record.path, line };
    const what = (hit: Hit) => (hit.violation === 'matches' ? '' : ` This ${whatHitDoes(hit)}.`);
    const title = markedTitle(record).replace(/[^.!?]$/, '$&.');
    // A finding has only the first of many, and only the newest where some are known.
    const failing = own.every((one) => one.hits?.length === one.hit_count)
      ? own.flatMap((one) => one.hits ?? [])
      : hits;
    const known = [
      ...tolerated,
      ...hits.filter((hit) => !failing.some((one) => describeHit(one) === describeHit(hit))),
    ];
    return [
      ...own.flatMap(({ code, reason }) =>
        marksOfHits(
          hitsOfKind(failing, { code }),
          rule,
          { severity: 'error', code, record: owner },
          (hit) => `${title}${what(hit)}${reason ? `\n${reason}` : ''}`,
        ),
      ),
      ...marksOfHits(
        known.filter(({ path }) => open.includes(path)),
        rule,
        { severity: 'hint', code: 'known_violation' },
        (hit) => `Known violation: ${title}${what(hit)}`,
      ),
    ];
  });
  return [
    ...violations,
    ...findings.filter(({ hit_count }) => !hit_count).map((finding) => markOf(snapshot, finding)),
  ];
}
