import type { SiteRecord } from '../../operations/ask/graph/site.ts';
import { lazy } from '../../platform/collections.ts';
import { labelKey, meansLabel } from '../../records/documents/labels.ts';
import { splitRef } from '../../records/refs.ts';
import { governingAt, refAt, site } from './data.ts';
import type { View } from './parts.ts';
import {
  addressOf,
  andMore,
  element,
  link,
  list,
  nameOf,
  recordLink,
  recordList,
  section,
} from './parts.ts';

const ENTITIES: Record<string, string> = { lt: '<', gt: '>', quot: '"', amp: '&' };

const searchable = lazy(() =>
  site.records.map((record) => {
    const text = record.text
      .replace(/<[^>]*>/g, '')
      .replace(/&(lt|gt|quot|amp);/g, (_, name: string) => ENTITIES[name] ?? '');
    return {
      record,
      text,
      name: `${nameOf(record)} ${record.ref}`.toLowerCase(),
      rest: `${text} ${record.status} ${record.path} ${record.links.map(({ ref }) => ref).join(' ')}`.toLowerCase(),
    };
  }),
);

/** The records that a label, a code or an id names, as `show` takes them. A repository's own come before an upstream's. */
export function namedBy(query: string): SiteRecord[] {
  const [key, typed] = [labelKey(query), query.trim().toLowerCase()];
  return site.records
    .filter(
      ({ ref, label, path }) =>
        [ref, splitRef(ref).target, label, path].some((name) => name?.toLowerCase() === typed) ||
        (key && meansLabel(key, label?.replace(/^.*\//, ''))),
    )
    .sort((a, b) => Number(a.upstream !== undefined) - Number(b.upstream !== undefined));
}

/** Every word must occur. One in the title counts most, and a record in force comes before one that is not. */
export function searchView(query: string): View {
  const typed = query
    .toLowerCase()
    .trim()
    .replace(/^\.\//, '')
    .replace(/(?<=\.\w+)(:\d+)+$/, '');
  const words = [...typed.matchAll(/"([^"]+)"?|[^\s"]+/g)].map(([all, phrase]) => phrase ?? all);
  // A word matches from its start, so `stream` is not found in `upstream`.
  const patterns = words.map(
    (word) =>
      new RegExp(
        `${/^\w/.test(word) ? '(?<![a-z\\d])' : ''}${word.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&').replace(/\s+/g, '\\s+')}`,
      ),
  );
  const named = namedBy(query);
  const found = searchable()
    .filter(({ record }) => !named.includes(record))
    .filter(({ name, rest }) => patterns.every((word) => word.test(name) || word.test(rest)))
    .map((one) => {
      const scores = patterns.map(
        (word) => 5 * Number(word.test(one.name)) + Math.log(one.rest.split(word, 50).length),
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
  const fitting = <Item>(items: Item[], nameOfItem: (item: Item) => string) =>
    items
      .filter((item) => words.every((word) => nameOfItem(item).toLowerCase().includes(word)))
      .sort((a, b) => nameOfItem(a).length - nameOfItem(b).length);
  const code = [
    ...fitting(Object.entries(site.entries), ([, { label }]) => label).map(([ref, { label }]) => ({
      ref,
      name: label,
      governs: site.entries[ref]?.governs ?? [],
    })),
    ...fitting(site.folders, ({ path }) => `${path}/`).map(({ path, governs }) => ({
      ref: `package:${path}`,
      name: `${path}/`,
      governs: governs.map(refAt),
    })),
    ...fitting([...governingAt], ([path]) => path).map(([path, governs]) => ({
      ref: `file:${path}`,
      name: path,
      governs: governs.map(refAt),
    })),
  ];
  const isPath = /[./]/.test(typed);
  const isExact = ({ name }: { name: string }) => {
    const own = name.toLowerCase();
    return own === typed || own === `${typed}/` || (isPath && own.endsWith(`/${typed}`));
  };
  const placeLink = ({ ref, name }: (typeof code)[number]) => link(addressOf(ref), name);
  const exact = code
    .filter(isExact)
    .map((place) =>
      section('What governs it', [element('p', placeLink(place)), recordList(place.governs)]),
    );
  const records = section(
    'Records',
    list(found, ({ record, text }) => [
      recordLink(record.ref),
      element('div.quiet', excerpt(text)),
    ]),
  );
  const sections = [
    section(
      'Named so',
      list(named, ({ ref }) => recordLink(ref)),
    ),
    ...(isPath ? [...exact, records] : [records, ...exact]),
    section(
      'Routes, folders and files',
      list(
        code.filter((place) => !isExact(place)),
        placeLink,
      ),
    ),
  ];
  return {
    title: `Search: ${query}`,
    content: [
      sections.some(Boolean) ? sections : element('p', 'Nothing has all of these words.'),
      isPath &&
        andMore(site.omitted.files, 'files were not searched. recon why answers for those.'),
    ],
  };
}
