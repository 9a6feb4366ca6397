import type { Hit } from '../../analysis/checks/model/check-type.ts';
import type { Finding } from '../../analysis/findings/finding.ts';
import type { SiteRecord } from '../../operations/ask/graph/site.ts';
import { groupBy, lazy } from '../../platform/collections.ts';
import { site } from './data.ts';
import {
  addressOf,
  type Content,
  code,
  element,
  link,
  list,
  nameOf,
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
  const places = (hits: Hit[] = []) =>
    list(
      hits,
      ({ path, line, excerpt }) => [
        code(path, line),
        excerpt && [' ', element('code', excerpt.trim())],
      ],
      'ul.quiet',
    );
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
    content: sections.some(Boolean)
      ? sections
      : element('p', 'No ref is broken, and no rule fails.'),
  };
}

const ENTITIES: Record<string, string> = { lt: '<', gt: '>', quot: '"', amp: '&' };

const searchable = lazy(() =>
  site.records.map((record) => {
    const text = record.text
      .replace(/<[^>]*>/g, '')
      .replace(/&(lt|gt|quot|amp);/g, (_, name: string) => ENTITIES[name] ?? '');
    return {
      record,
      text,
      name: nameOf(record).toLowerCase(),
      rest: `${text} ${record.links.map(({ ref }) => ref).join(' ')}`.toLowerCase(),
    };
  }),
);

/** Every word must occur. One in the title counts most, and a record in force comes before one that is not. */
export function searchView(query: string): View {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  const found = searchable()
    .filter(({ name, rest }) => words.every((word) => name.includes(word) || rest.includes(word)))
    .map((one) => {
      const scores = words.map(
        (word) => 5 * Number(one.name.includes(word)) + Math.log(one.rest.split(word, 50).length),
      );
      return {
        ...one,
        score: scores.reduce((sum, score) => sum + score, Number(one.record.status === 'active')),
      };
    })
    .sort((a, b) => b.score - a.score);
  const excerpt = (text: string) => {
    const at = Math.max(0, text.toLowerCase().indexOf(words[0] ?? '') - 60);
    return text && `${at > 0 ? '…' : ''}${text.slice(at, at + 180)}…`;
  };
  const folders = site.folders.filter(({ path }) =>
    words.every((word) => path.toLowerCase().includes(word)),
  );
  return {
    title: `Search: ${query}`,
    content: [
      section(
        'Records',
        list(found, ({ record, text }) => [
          recordLink(record.ref),
          element('div.quiet', excerpt(text)),
        ]),
      ) ?? element('p', 'No record has all of these words.'),
      section(
        'Folders',
        list(folders.slice(0, 20), ({ path }) => link(addressOf(`package:${path}`), `${path}/`)),
      ),
    ],
  };
}
