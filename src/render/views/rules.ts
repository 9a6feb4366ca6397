import type { ResultOf } from '../../operations/catalogue.ts';
import type { Recorded } from '../../operations/record/record.ts';
import type { Proven } from '../../operations/rules/prove.ts';
import { groupBy } from '../../platform/collections.ts';
import { oneLine } from '../../platform/markup.ts';
import { counted, shortened } from '../../platform/wording.ts';
import type { Proposal } from '../../rules/discovery/discover.ts';
import type { Hit } from '../../rules/model/check-type.ts';
import { describeHit, whatHitDoes } from '../../rules/model/results.ts';
import { describeUnread } from '../../snapshot/tree/gaps.ts';
import { sourceLines } from '../parts/finding-text.ts';
import type { Lines } from '../parts/lines.ts';
import { andMore, indent, paragraphs } from '../parts/lines.ts';
import { nameOf } from '../parts/record-text.ts';
import { nameOfRecorded } from '../parts/recorded-text.ts';
import { bold, dim, green, red, yellow } from '../parts/terminal.ts';
import type { Views } from './view.ts';

const STATES: Record<string, (text: string) => string> = {
  passed: green,
  failed: red,
  unchecked: yellow,
};

const stateText = (state: string) => (STATES[state] ?? String)(state);

function hitLines(hit: Hit): Lines {
  const what = hit.violation === 'matches' ? '' : `: ${whatHitDoes(hit)}`;
  return [oneLine(`${hit.path}:${hit.line}:${hit.column}${what}`), indent(sourceLines(hit))];
}

function triedLines(tried: ResultOf<'rule try'>): Lines {
  const { state, message, hits, hit_count, unread, scope, examples } = tried;
  const verdict =
    {
      passed: tried.judges_changes
        ? 'The rule can run. It judges changes, so `recon diff` and `recon verify --since` apply it.'
        : 'The rule holds.',
      failed:
        hit_count > 0
          ? `The rule has ${counted(hit_count, 'violation')}.`
          : `The rule fails: ${message}.`,
    }[state as string] ?? 'The rule is unchecked.';
  const more = scope && scope.count > scope.files.length ? ', …' : '';
  return paragraphs(
    [hits.map(hitLines), andMore(hit_count - hits.length, '--limit')],
    [
      (STATES[state] ?? String)(oneLine(verdict)),
      indent([
        unread.map((one) => oneLine(`Not checked: ${describeUnread(one)}`)),
        scope?.count &&
          dim(
            oneLine(`In scope: ${counted(scope.count, 'file')}: ${scope.files.join(', ')}${more}`),
          ),
        examples > 0 &&
          state === 'passed' &&
          dim(`${counted(examples, 'example')} behaved as stated.`),
      ]),
    ],
    (state !== 'failed' || hit_count > 0) &&
      `To keep it, run \`recon rule add "<title>"\` with the same flags${hit_count > 0 ? ' and --accept-existing' : ''}.`,
  );
}

function proposalLines({ number, title, evidence, held, exceptions }: Proposal): Lines {
  const age = held ? `It held ${held.commits} commits ago too, on ${held.since}.` : 'It is new.';
  return [
    `${String(number).padStart(2)}. ${bold(oneLine(title))}`,
    indent(
      [dim(`${evidence} ${age}`), exceptions.map((hit) => oneLine(`except ${describeHit(hit)}`))],
      2,
    ),
  ];
}

function provenLine({ state, check, message, known }: Proven): string {
  return `${state}: ${check}${message && `: ${message}`}${known ? `, with ${counted(known, 'known violation')}` : ''}`;
}

function ruleLines(result: Recorded, verbs: [done: string, dry: string], rule: string): Lines {
  const { action, dry_run, title, path, yaml } = result;
  const verb = action === 'unchanged' ? 'No change to' : verbs[Number(dry_run)];
  return [
    `${verb} ${action === 'created' ? 'the new ' : ''}${nameOfRecorded(result)}: ${title}`,
    indent([dim(path), rule]),
    yaml && ['', yaml.trimEnd()],
  ];
}

export const views = {
  'rule try': triedLines,

  'rule add': (result) =>
    ruleLines(result, ['Added a rule to', 'Would add a rule to'], provenLine(result.check)),

  'rule edit': (result) =>
    ruleLines(result, ['Changed a rule of', 'Would change a rule of'], provenLine(result.check)),

  'rule remove': (result) =>
    ruleLines(result, ['Removed a rule from', 'Would remove a rule from'], result.removed_check),

  'rule allow': (result) =>
    ruleLines(
      result,
      ['Allowed one place in', 'Would allow one place in'],
      shortened(
        result.allowed
          .map(({ path, line, violation }) => `${path}:${line} ${violation}`)
          .join('; '),
        400,
      ),
    ),

  'rule list'({ rules, opted_out }) {
    if (rules.length + opted_out.length === 0)
      return 'No rules. `recon rule discover` proposes some.';
    const counts = [...groupBy(rules, ({ state }) => state)].map(
      ([state, same]) => `${same.length} ${state}`,
    );
    const debt = rules.reduce((sum, { known }) => sum + known.remaining, 0);
    return paragraphs(
      rules.map(({ record, rule, state, message, known }) => [
        `${stateText(state)}${' '.repeat(10 - state.length)}${nameOf(record)}: ${bold(oneLine(record.title))}`,
        indent(
          [
            dim(oneLine(shortened(rule, 1000))),
            message !== '' && oneLine(shortened(message, 300)),
            known.listed > 0 &&
              `${known.remaining} of ${counted(known.listed, 'known violation')} left`,
          ],
          5,
        ),
      ]),
      opted_out.map(({ label, title, rule }) => [
        `${yellow('opted out')} ${label}: ${bold(oneLine(title))}`,
        indent(dim(oneLine(shortened(rule, 200))), 5),
      ]),
      rules.length > 0 &&
        `${counted(rules.length, 'rule')}: ${counts.join(', ')}.${debt > 0 ? ` ${counted(debt, 'known violation')} left.` : ''}`,
    );
  },

  'rule discover'(result) {
    if ('records' in result)
      return result.records.map(({ title, path }) => [
        `${result.dry_run ? 'Would store' : 'Stored'}: ${oneLine(title)}`,
        indent(dim(path)),
      ]);
    if (result.proposals.length === 0)
      return 'No rule stands out in this code. `recon rule try` runs one of your own.';
    return paragraphs(
      result.proposals.map(proposalLines),
      'Keep the ones that you would mind losing, as in `recon rule discover --write 1`. --json shows each rule.',
    );
  },

  'rule import'({ rules, dry_run }) {
    const kept = rules.filter(({ ref }) => ref).length;
    return paragraphs(
      ...[...groupBy(rules, ({ tool, config }) => `${config} (${tool})`)].map(([config, own]) => [
        bold(oneLine(config)),
        indent(
          own.map(({ name, reason, known }) =>
            reason
              ? `${yellow('not carried')}: ${oneLine(name)}, since ${oneLine(reason)}`
              : `${green('carried')}: ${oneLine(name)}${known > 0 ? `, with ${counted(known, 'known violation')}` : ''}`,
          ),
        ),
      ]),
      `${dry_run ? 'Would carry' : 'Carried'} over ${kept} of ${counted(rules.length, 'rule')}.${kept < rules.length ? ' Keep the old tool for the rest.' : ''}`,
    );
  },

  'rule waive': (result) => [
    `${result.dry_run ? 'Would add' : 'Added'} a waiver to ${nameOf(result)}: ${result.title}`,
    indent([
      result.path && dim(result.path),
      result.opts_out
        ? 'This repository now opts out of its rules, until that waiver is deleted.'
        : 'Commit it with the change. It counts for that change alone, and leads its report.',
    ]),
  ],
} satisfies Views;
