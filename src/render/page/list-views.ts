import type { SiteRecord } from '../../operations/ask/graph/site.ts';
import { groupBy } from '../../platform/collections.ts';
import { counted } from '../../platform/wording.ts';
import type { Finding } from '../../review/findings/finding.ts';
import { site } from './data.ts';
import {
  byName,
  type Content,
  code,
  element,
  inOrder,
  link,
  list,
  nameOf,
  places,
  recordLink,
  section,
  type View,
} from './parts.ts';

const PLURALS: Record<string, string> = {
  decision: 'Decisions',
  pattern: 'Patterns',
  entity: 'Entities',
  feature: 'Features',
};
const recordList = (records: SiteRecord[]) => list(records, ({ ref }) => recordLink(ref));

export function homeView(): View {
  const sorted = inOrder(site.records);
  const active = groupBy(
    sorted.filter(({ status }) => status === 'active'),
    ({ kind }) => kind,
  );
  const count = site.problems.length;
  return {
    title: `Why ${site.name} is the way it is`,
    content: [
      count > 0 &&
        element(
          'p.notice',
          link('#health', `${count} ${count > 1 ? 'things need' : 'thing needs'} attention`),
        ),
      sorted.length === 0 &&
        element('p', 'Nothing is recorded yet. Start with recon adopt or recon decide.'),
      [...active].sort().map(([kind, own]) => section(PLURALS[kind] ?? kind, recordList(own))),
      section('Not in force', recordList(sorted.filter(({ status }) => status !== 'active'))),
    ],
  };
}

export function timelineView(): View {
  const newestFirst = site.records.toSorted(
    (a, b) =>
      byName.compare(b.created ?? '', a.created ?? '') || byName.compare(nameOf(b), nameOf(a)),
  );
  const replaced = ({ links }: SiteRecord) =>
    links.filter(({ relation, direction }) => relation === 'supersedes' && direction === 'out');
  const row = (record: SiteRecord): Content => [
    element('span.quiet', record.created?.slice(0, 10), ' '),
    recordLink(record.ref),
    replaced(record).map(({ ref }) => element('div.quiet', 'Replaces ', recordLink(ref))),
  ];
  return {
    title: 'Timeline',
    content: [...groupBy(newestFirst, ({ created }) => created?.slice(0, 4) || 'Undated')].map(
      ([year, own]) => section(year, list(own, row)),
    ),
  };
}

export function healthView(): View {
  const place = ({ path, line, hits, hit_count }: Finding): Content =>
    places(hits, hit_count) || element('div.quiet', code(path, line));
  /** Findings that differ only in their place. */
  const row = (same: Finding[]): Content => {
    const [{ record, message, remedy }] = same as [Finding];
    const records = new Set(same.map((one) => one.record?.ref));
    const named = (one: Finding['record']) => one && recordLink(one.ref, one.title);
    return [
      records.size === 1 && named(record),
      element('div', message, same.length > 1 && ` (${counted(same.length, 'place')})`),
      same.length > 1
        ? list(same, (one) => [records.size > 1 && named(one.record), place(one)], 'ul.quiet')
        : same.map(place),
      element(
        'div.quiet',
        remedy?.edit,
        remedy?.command && records.size === 1 && [' ', element('code', remedy.command)],
      ),
    ];
  };
  const those = (wanted: Finding['severity']) =>
    site.problems.filter(({ severity }) => severity === wanted);
  const problems = (wanted: Finding['severity']) =>
    list([...groupBy(those(wanted), ({ message }) => message).values()], row);
  const totals = [
    counted(those('error').length, 'error'),
    counted(those('warning').length, 'warning'),
    counted(
      site.debts.reduce((sum, { remaining }) => sum + remaining, 0),
      'known violation',
    ),
  ];
  const sections = [
    section('Errors', problems('error')),
    section('Warnings', problems('warning')),
    section(
      'Known violations',
      list(site.debts, ({ record, check, remaining, listed, hits }) => [
        recordLink(record.ref),
        ` ${remaining} of ${listed} left`,
        element('div', element('code', check)),
        places(hits, remaining),
      ]),
      'They were there before their rule, and may not grow.',
    ),
    section(
      'Records to read again',
      list(site.stale, ({ ref, title, since }) => [
        recordLink(ref, title),
        element('span.quiet', ` since ${since.slice(0, 10)}`),
      ]),
      'Their code has changed most since they were written or confirmed.',
    ),
  ];
  return {
    title: 'Health',
    content: sections.some(Boolean)
      ? [element('p', `${totals.join(', ')}.`), sections]
      : element('p', 'recon verify finds nothing.'),
  };
}
