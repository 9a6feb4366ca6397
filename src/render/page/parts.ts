import type { SiteRecord } from '../../operations/ask/graph/site.ts';
import type { Hit } from '../../rules/model/check-type.ts';
import { recordAt, site } from './data.ts';

/** What the views are made of. A string is always a text node. */
export type Content = Node | string | false | null | undefined | 0 | Content[];

export interface View {
  title: string;
  content: Content;
}

const AT_ONCE = 100;

function flat(content: Content): (Node | string)[] {
  if (Array.isArray(content)) return content.flatMap(flat);
  return content ? [content] : [];
}

/** `name` is a tag with any classes, as in `p.quiet`. */
export function element(name: string, ...content: Content[]): HTMLElement {
  const [tag = 'span', ...classes] = name.split('.');
  const made = document.createElement(tag);
  made.classList.add(...classes);
  made.append(...flat(content));
  return made;
}

export function link(href: string, ...content: Content[]): HTMLElement {
  return Object.assign(element('a', content), { href });
}

export function addressOf(place: string): string {
  return `#${encodeURI(place)}`;
}

/** A place in the code, linked to the repository's host if that is known. */
export function code(
  path: string,
  line?: number,
  text = line ? `${path}:${line}` : path,
): HTMLElement {
  const address = `${site.source}${path.split('/').map(encodeURIComponent).join('/')}${line ? `#L${line}` : ''}`;
  return site.source ? link(address, element('code', text)) : element('code', text);
}

export function badge(state: string): HTMLElement {
  const isBad = /^(failed|missing|ambiguous)$/.test(state);
  return element(
    `span.badge${isBad ? '.bad' : ''}${/^(active|passed)$/.test(state) ? '.good' : ''}`,
    state,
  );
}

export function nameOf({ ref, label, title, upstream }: SiteRecord): string {
  return label && !ref.endsWith(`:${label}`)
    ? `${label}: ${title}`
    : `${title}${upstream ? ` (from ${upstream.name})` : ''}`;
}

export const byName = new Intl.Collator(undefined, { numeric: true });

/** By their labels or codes, and else their titles. */
export const inOrder = (records: SiteRecord[]) =>
  records.toSorted((a, b) => byName.compare(nameOf(a), nameOf(b)));

/** A title with what stands between its backticks as code. */
export function withCode(text: string): Content {
  return text.split(/`([^`]+)`/).map((part, at) => (at % 2 === 1 ? element('code', part) : part));
}

/** Each violation with its place and its line. */
export function places(hits: Hit[] = [], total = hits.length, note?: string): Content {
  const shown = list(
    hits,
    ({ path, line, excerpt }) => [
      note,
      code(path, line),
      excerpt && [' ', element('code', excerpt.trim())],
    ],
    'ul.quiet',
  );
  return shown && [shown, andMore(total - hits.length)];
}

/** For what the page does not have. */
export function andMore(count: number, what = ''): Content {
  return count > 0 && element('p.quiet', `and ${count} more ${what}`.trim());
}

/** A link with a record's name, and its status unless it is in force. */
export function namedLink(record: SiteRecord, address: string): Content {
  return [
    link(address, withCode(nameOf(record))),
    record.status !== 'active' && [' ', badge(record.status)],
  ];
}

export function recordLink(ref: string, otherwise = ref): Content {
  const record = recordAt.get(ref);
  return record ? namedLink(record, addressOf(ref)) : otherwise;
}

export const recordList = (refs: string[]) => list(refs, (ref) => recordLink(ref));

/** A long list shows its start, and more on request. */
export function list<Item>(
  items: Item[],
  render: (item: Item) => Content,
  name = 'ul.list',
): Content {
  const shown = element(name);
  const more = element('button.more');
  const extend = () => {
    const from = shown.childElementCount;
    shown.append(...items.slice(from, from + AT_ONCE).map((item) => element('li', render(item))));
    more.textContent = `Show more (${items.length - shown.childElementCount} left)`;
    more.hidden = shown.childElementCount === items.length;
  };
  more.addEventListener('click', extend);
  extend();
  return items.length > 0 && [shown, items.length > AT_ONCE && more];
}

/** Nothing, if it has no content. */
export function section(title: string, content: Content, about?: string): Content {
  return content
    ? element('section', element('h2', title), about && element('p.quiet', about), content)
    : undefined;
}
