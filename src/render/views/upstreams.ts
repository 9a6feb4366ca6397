import type { Standing } from '../../knowledge/upstreams/standing.ts';
import type { ResultOf } from '../../operations/catalogue.ts';
import type { Surveyed } from '../../operations/upstreams/survey.ts';
import type { Taken } from '../../operations/upstreams/take.ts';
import { groupBy } from '../../platform/collections.ts';
import { oneLine } from '../../platform/markup.ts';
import { counted, shortened } from '../../platform/wording.ts';
import type { RecordChange } from '../../review/record-changes.ts';
import { describeHit } from '../../rules/model/results.ts';
import { changeLines, shortCommit, upstreamChangeText } from '../parts/diff-text.ts';
import { findingList } from '../parts/finding-text.ts';
import type { Lines } from '../parts/lines.ts';
import { ALL, columns, firstOf, flatten, indent, paragraphs, section } from '../parts/lines.ts';
import { bold, dim, green, red, yellow } from '../parts/terminal.ts';
import type { Views } from './view.ts';

const MOST_RECORDS = 15;

function takenLines(taken: Taken, isDry: boolean): Lines {
  const { name, records, titles, findings, accepted, from, to } = taken;
  if (from === to && records.length + findings.length + accepted.length === 0)
    return `${name} is up to date, at ${shortCommit(to)}.`;
  const counts = [...groupBy(records, ({ change }) => change)].map(
    ([change, same]) => `${same.length} ${change}`,
  );
  // A whole log that comes or goes is listed by its titles.
  const line = (change: RecordChange) =>
    from && to ? changeLines(change, titles) : oneLine(change.title);
  const fails = findings.some(({ code }) => code === 'failing_evidence');
  return paragraphs(
    [
      bold(`${isDry ? 'Dry run. ' : ''}${upstreamChangeText(taken)}`),
      indent([
        records.length > 0 ? `Records: ${counts.join(', ')}.` : 'No record changed.',
        firstOf(records, MOST_RECORDS, line, ALL),
      ]),
    ],
    accepted.map(
      ({ record, known }) =>
        `${isDry ? 'Would take' : 'Took'} on ${counted(known, 'known violation')} of "${oneLine(record.title)}".`,
    ),
    findings.length > 0 && [
      bold(isDry ? 'What would be wrong here' : 'What is now wrong here'),
      findingList(findings),
    ],
    fails &&
      `\`recon upstream update ${name} --accept-existing\` lets these pass, and fails on any new one.`,
  );
}

function allTaken({ upstreams, dry_run }: ResultOf<'upstream add'>): Lines {
  if (upstreams.length === 0) return NONE;
  const hasChanged = upstreams.some(({ from, to, accepted }) => from !== to || accepted.length > 0);
  return paragraphs(
    ...upstreams.map((one) => takenLines(one, dry_run)),
    hasChanged && !dry_run && 'Commit .recon/ to share this.',
  );
}

const NONE =
  "No upstreams. `recon upstream add <name> <url>` takes another repository's decisions.";

function rulesText({ rules, debt, waivers }: Standing): string {
  const states = Object.entries(rules).flatMap(([state, count]) =>
    count > 0 ? `${count} ${state.replace('_', ' ')}` : [],
  );
  return flatten([
    states.length > 0 ? `Rules: ${states.join(', ')}.` : 'No rules.',
    debt > 0 && `${counted(debt, 'known violation')} left.`,
    waivers.length > 0 && `${counted(waivers.length, 'waiver')}.`,
  ]).join(' ');
}

function lagText({
  commits_behind: behind,
  files_changed: files,
  newer_tags: tags,
}: NonNullable<ResultOf<'upstream list'>['upstreams'][number]['remote']>): Lines {
  const lag =
    behind === null
      ? 'Its commit is not in the history that the upstream has'
      : `${counted(behind, 'commit')} behind`;
  return [
    behind === 0 && files === 0
      ? green('Up to date.')
      : yellow(
          `${lag}; ${files > 0 ? `${counted(files, 'file')} of the copy would change` : 'no record would change'}.`,
        ),
    tags.length > 0 && yellow(oneLine(`Newer tags: ${tags.join(', ')}.`)),
  ];
}

function surveyRow({
  path,
  error,
  ref,
  commit,
  commits_behind: behind,
  today,
  would_break,
}: Surveyed): string[] {
  if (error) return [oneLine(path), red('not read')];
  const hits = would_break.reduce(
    (sum, { severity, hit_count = 1 }) => sum + (severity === 'error' ? hit_count : 0),
    0,
  );
  const unchecked = would_break.filter(({ severity }) => severity === 'warning').length;
  const counts = today
    ? [today.violations, today.debt, today.waivers.length].map(String)
    : ['-', '-', '-'];
  const effect = flatten([
    hits > 0 && red(String(hits)),
    unchecked > 0 && yellow(`${unchecked} unchecked`),
  ]);
  return [
    oneLine(path),
    commit ? oneLine(ref ?? shortCommit(commit)) : 'none',
    String(behind ?? '-'),
    ...counts,
    effect.join(', ') || '0',
  ];
}

export const views = {
  'upstream add': allTaken,
  'upstream update': allTaken,
  'upstream remove': allTaken,
  'upstream list': ({ upstreams }) =>
    upstreams.length === 0
      ? NONE
      : paragraphs(
          ...upstreams.map((one) => [
            oneLine(
              `${bold(one.name)} ${one.url ?? ''} ${dim(`${one.ref ? `${one.ref} ` : ''}at ${shortCommit(one.commit)}`)}`,
            ),
            indent([
              one.fault && red(oneLine(one.fault)),
              `${counted(one.records, 'record')}. ${rulesText(one)}`,
              one.remote && lagText(one.remote),
            ]),
          ]),
        ),
  'upstream survey': ({ clones }) =>
    paragraphs(
      columns([
        ['Clone', 'Version', 'Behind', 'Failing', 'Debt', 'Waivers', 'Would break'].map(bold),
        ...clones.map(surveyRow),
      ]),
      ...clones.map(({ path, error, would_break, today }) =>
        section(bold(oneLine(path)), [
          error && oneLine(error),
          firstOf(would_break, 5, ({ record, hits, hit_count = 0, message }) =>
            oneLine(
              `${record?.title}: ${hits?.[0] ? describeHit(hits[0]) + (hit_count > 1 ? ` (and ${hit_count - 1} more)` : '') : message}`,
            ),
          ),
          today?.waivers.map(({ record, reason, opts_out }) =>
            oneLine(
              `${opts_out ? 'Opts out of' : 'Waived'} "${record.title}": ${shortened(reason, 200)}`,
            ),
          ),
        ]),
      ),
    ),
} satisfies Views;
