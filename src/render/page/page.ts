/** The script of the page: it shows the view that the address names. */
import { folderAt, recordAt, site } from './data.ts';
import { entryView, flowsView } from './flow-views.ts';
import { foldersView, folderView } from './folder-views.ts';
import { graphView } from './graph-view.ts';
import { healthView, homeView, searchView, timelineView } from './list-views.ts';
import { addressOf, element, type View } from './parts.ts';
import { recordView } from './record-view.ts';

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

function viewAt(place: string): View {
  const record = recordAt.get(place);
  const folder = place.startsWith('package:') && folderAt.get(place.slice('package:'.length));
  if (record) return recordView(record);
  if (folder) return folderView(folder);
  if (place.startsWith(SEARCH)) return searchView(place.slice(SEARCH.length));
  return (
    VIEWS.get(place)?.() ??
    entryView(place) ?? {
      title: 'Not on this page',
      content: element('p', `There is no ${place} here. It may have been renamed.`),
    }
  );
}

function show(): HTMLElement {
  const place = currentPlace();
  const { title, content } = viewAt(place);
  const heading = Object.assign(element('h1', title), { tabIndex: -1 });
  document.title = `${title} · ${site.name}`;
  main.className = place === 'graph' ? 'wide' : '';
  main.replaceChildren(element('div', heading, content));
  for (const one of document.querySelectorAll('nav a'))
    one.ariaCurrent = one.getAttribute('href') === `#${place}` ? 'page' : null;
  if (document.activeElement !== search)
    search.value = place.startsWith(SEARCH) ? place.slice(SEARCH.length) : '';
  return heading;
}

/** A new view starts at its top, and one that is come back to starts where it was left. */
const positions = new Map<number, number>();
let visit = 0;

function arrive(): void {
  positions.set(visit, scrollY);
  visit = Number(history.state) || Math.random();
  history.replaceState(visit, '');
  search.blur();
  show().focus({ preventScroll: true });
  scrollTo(0, positions.get(visit) ?? 0);
}

history.scrollRestoration = 'manual';
addEventListener('hashchange', arrive);
search.addEventListener('input', () => {
  const address = addressOf(search.value.trim() && SEARCH + search.value);
  // All the letters of one search are one step in the history.
  if (currentPlace().startsWith(SEARCH)) {
    history.replaceState(visit, '', address);
  } else {
    positions.set(visit, scrollY);
    visit = Math.random();
    history.pushState(visit, '', address);
  }
  show();
  scrollTo(0, 0);
});
search.addEventListener('keydown', ({ key }) => {
  if (key === 'Enter') main.querySelector<HTMLElement>('li a')?.click();
});
addEventListener('keydown', (event) => {
  if (event.key !== '/' || event.ctrlKey || event.metaKey || document.activeElement === search)
    return;
  event.preventDefault();
  search.focus();
});
arrive();
