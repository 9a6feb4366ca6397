import type { SiteRecord } from '../../operations/ask/graph/site.ts';
import { groupBy } from '../../platform/collections.ts';
import type { Finding } from '../../review/findings/finding.ts';
import { site } from './data.ts';
import {
  type Content,
  code,
  element,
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
const byName = new Intl.Collator(undefined, { numeric: true });
const recordList = (records: SiteRecord[]) => list(records, ({ ref }) => recordLink(ref));

export function homeView(): View {
  const sorted = site.records.toSorted((a, b) => byName.compare(nameOf(a), nameOf(b)));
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
  const row = ({ record, message, path, line, hits }: Finding): Content => [
    record && recordLink(record.ref, record.title),
    element('div', message),
    places(hits),
    element('div.quiet', code(path, line)),
  ];
  const problems = (wanted: Finding['severity']) =>
    list(
      site.problems.filter(({ severity }) => severity === wanted),
      row,
    );
  const sections = [
    section('Errors', problems('error')),
    section('Warnings', problems('warning'), 'recon verify gives a remedy for each.'),
    section(
      'Known violations',
      list(site.debts, ({ record, remaining, listed, hits }) => [
        recordLink(record.ref),
        ` ${remaining} of ${listed} left`,
        places(hits),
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
    content: sections.some(Boolean) ? sections : element('p', 'recon verify finds nothing.'),
  };
}
