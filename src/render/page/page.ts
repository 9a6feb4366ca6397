/** The script of the page: it shows the view that the address names. */

import { splitRef } from '../../records/refs.ts';
import { folderAt, recordAt, site } from './data.ts';
import { entryView, flowsView } from './flow-views.ts';
import { fileView, foldersView, folderView } from './folder-views.ts';
import { graphView, neighboursView } from './graph-view.ts';
import { healthView, homeView, timelineView } from './list-views.ts';
import { addressOf, element, type View, withCode } from './parts.ts';
import { recordView } from './record-view.ts';
import { namedBy, searchView } from './search-view.ts';

const VIEWS = new Map([
  ['', homeView],
  ['folders', foldersView],
  ['timeline', timelineView],
  ['health', healthView],
  ['flows', flowsView],
  ['graph', graphView],
]);
const SEARCH = 'search:';

const main = document.querySelector('main') as HTMLElement;
const search = document.querySelector('input') as HTMLInputElement;

function currentPlace(): string {
  try {
    return decodeURIComponent(location.hash.slice(1));
  } catch {
    return location.hash.slice(1);
  }
}

function viewAt(place: string): View | undefined {
  const { type, target } = splitRef(place);
  const [record, folder] = [recordAt.get(place), type === 'package' && folderAt.get(target)];
  if (record) return recordView(record);
  if (folder) return folderView(folder);
  if (type === 'file') return fileView(target);
  if (type === 'graph' && place !== type) return neighboursView(target);
  if (place.startsWith(SEARCH)) return searchView(target);
  const [named] = namedBy(place);
  return VIEWS.get(place)?.() ?? entryView(place) ?? (named && recordView(named));
}

/** Returns the part that the address points at: a heading or a footnote of a record, or else the title. */
function show(): HTMLElement {
  const whole = currentPlace();
  const [, before = '', anchor] = /^(.*)#(.*)$/s.exec(whole) ?? [];
  const place = recordAt.has(before) ? before : whole;
  const { title, content } = viewAt(place) ?? {
    title: 'Not on this page',
    content: element('p', `There is no ${place} here. It may have been renamed.`),
  };
  const heading = element('h1', withCode(title));
  document.title = `${title.replaceAll('`', '')} · ${site.name}`;
  main.className = place.startsWith('graph:') ? 'wide' : '';
  main.replaceChildren(element('div', heading, content));
  for (const one of document.querySelectorAll('header a'))
    one.ariaCurrent = one.getAttribute('href') === `#${place}` ? 'page' : null;
  if (document.activeElement !== search)
    search.value = place.startsWith(SEARCH) ? place.slice(SEARCH.length) : '';
  const parts = [...main.querySelectorAll<HTMLElement>('.prose [data-anchor], .prose [id]')];
  const part =
    place === whole
      ? undefined
      : parts.find(({ id, dataset }) => (dataset.anchor ?? id) === anchor?.toLowerCase());
  return Object.assign(part ?? heading, { tabIndex: -1 });
}

/** A sandboxed page, as some CI hosts serve one, may not use the browser's storage. It then forgets at a reload. */
const storage: Pick<Storage, 'getItem' | 'setItem'> = (() => {
  try {
    return sessionStorage;
  } catch {
    const items = new Map<string, string>();
    return {
      getItem: (key) => items.get(key) ?? null,
      setItem: (key, value) => void items.set(key, value),
    };
  }
})();

/** One step of the history. A search has `isPushed` if the step before it is this page too. */
let visit = { id: 0, isPushed: false };
const links = () => [...main.querySelectorAll('a')];
const buttons = () => [...main.querySelectorAll<HTMLElement>('button.more')];

/** A view that is come back to, or loaded again, starts where it was left, with its lists as long and the same link in focus. */
function leave(): void {
  const lengths = buttons().map((button) => button.previousElementSibling?.childElementCount);
  const focus = links().findIndex((one) => one.matches(':focus'));
  storage.setItem(`visit ${visit.id}`, JSON.stringify({ top: scrollY, lengths, focus }));
}

function arrive(): void {
  if (visit.id) leave();
  visit = history.state?.id ? history.state : { id: Math.random(), isPushed: false };
  history.replaceState(visit, '');
  if (search.value !== '') search.blur();
  const part = show();
  if (document.activeElement !== search) part.focus({ preventScroll: true });
  const left: { top: number; lengths: number[]; focus: number } | null = JSON.parse(
    storage.getItem(`visit ${visit.id}`) ?? 'null',
  );
  for (const [at, button] of buttons().entries())
    while (
      !button.hidden &&
      (button.previousElementSibling?.childElementCount ?? 0) < (left?.lengths[at] ?? 0)
    )
      button.click();
  if (left && document.activeElement !== search)
    links()[left.focus]?.focus({ preventScroll: true });
  if (!left && part.tagName !== 'H1') part.scrollIntoView();
  else scrollTo(0, left?.top ?? 0);
}

history.scrollRestoration = 'manual';
addEventListener('hashchange', arrive);
addEventListener('pagehide', leave);

// A link to the address that is shown already changes no address.
main.addEventListener('click', ({ target }) => {
  if ((target as Element).closest('a')?.href !== location.href) return;
  const part = show();
  part.focus({ preventScroll: true });
  part.scrollIntoView();
});

// The browser scrolls to the box as a letter goes in, so the place is noted just before.
search.addEventListener('beforeinput', leave);

search.addEventListener('input', () => {
  const [query, isSearching] = [search.value.trim(), currentPlace().startsWith(SEARCH)];
  if (query === '' && !isSearching) return;
  if (query === '' && visit.isPushed) return history.back();
  const address = addressOf(query && SEARCH + search.value);
  // All the letters of one search are one step in the history.
  if (isSearching) history.replaceState(visit, '', address);
  else {
    visit = { id: Math.random(), isPushed: true };
    history.pushState(visit, '', address);
  }
  show();
  scrollTo(0, 0);
});

search.addEventListener('keydown', ({ key }) => {
  if (key === 'Enter' && currentPlace().startsWith(SEARCH))
    main.querySelector<HTMLElement>('section a')?.click();
});

addEventListener('keydown', (event) => {
  if (event.key !== '/' || event.ctrlKey || event.metaKey || document.activeElement === search)
    return;
  event.preventDefault();
  search.focus({ preventScroll: true });
});

arrive();
