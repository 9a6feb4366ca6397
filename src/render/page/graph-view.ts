import type { SiteLink, SiteRecord } from '../../operations/ask/graph/site.ts';
import { groupBy } from '../../platform/collections.ts';
import { folderOf } from '../../platform/paths.ts';
import { counted } from '../../platform/wording.ts';
import { wordingOf } from '../../records/edges.ts';
import { folderAt, recordAt, refAt, site } from './data.ts';
import type { Content, View } from './parts.ts';
import { addressOf, element, link, list, namedLink, nameOf, withCode } from './parts.ts';
import { target } from './record-view.ts';

/** One record or folder with all its edges. A whole log would not be readable, so a reader walks from one to the next. */

const graphAt = (ref: string) => addressOf(`graph:${ref}`);

function edgesOfFolder(path: string): SiteLink[] {
  const { governs = [], inside = [], rejected = [] } = folderAt.get(path) ?? {};
  const derived = Object.entries({
    'governed by': governs,
    'in part governed by': inside,
    'rejected here': rejected,
  }).flatMap(([relation, positions]) => positions.map((at) => ({ relation, ref: refAt(at) })));
  const stated = site.records.flatMap(({ ref, links }) =>
    links
      .filter((edge) => edge.ref === `package:${path}` && edge.relation !== 'affects')
      .map(({ relation }) => ({ relation: wordingOf(relation, 'in'), ref })),
  );
  return [...derived, ...stated].map((edge) => ({ ...edge, direction: 'in', state: 'resolved' }));
}

/** Its links, worded from its own side. A rule's scope is no link, so the folders that have it stand in. */
function edgesOfRecord(record: SiteRecord): SiteLink[] {
  const at = record.rules.length > 0 ? site.records.indexOf(record) : -1;
  const has = (key: 'governs' | 'inside') =>
    site.folders.filter((folder) => folder[key].includes(at)).map(({ path }) => path);
  const [whole, parts] = [new Set(has('governs')), has('inside')];
  const holders = new Set(parts.filter((path) => path !== '.').map(folderOf));
  const folders =
    whole.size > 0
      ? [...whole].filter((path) => path === '.' || !whole.has(folderOf(path)))
      : parts.filter((path) => !holders.has(path));
  return [
    ...record.links.map((edge) => ({
      ...edge,
      relation: wordingOf(edge.relation, edge.direction),
    })),
    ...folders
      .filter((path) => !record.links.some(({ ref }) => ref === `package:${path}`))
      .map(
        (path): SiteLink => ({
          relation: 'checks',
          direction: 'out',
          ref: `package:${path}`,
          state: 'resolved',
          path,
        }),
      ),
  ];
}

function neighbour(edge: SiteLink): Content {
  const record = recordAt.get(edge.ref);
  const isFolder =
    edge.ref.startsWith('package:') && folderAt.has(edge.ref.slice('package:'.length));
  if (record) return namedLink(record, graphAt(edge.ref));
  return isFolder && edge.state === 'resolved'
    ? link(graphAt(edge.ref), element('code', `${edge.path}/`))
    : target(edge);
}

function side(edges: SiteLink[], direction: SiteLink['direction']): HTMLElement {
  const groups = groupBy(
    edges.filter((edge) => edge.direction === direction),
    ({ relation }) => relation.replaceAll('_', ' '),
  );
  return element(
    `div.side.${direction}`,
    [...groups].map(([relation, same]) =>
      element(
        'div.bundle',
        element('p.arrow', direction === 'in' ? `← ${relation}` : `${relation} →`),
        list(same, neighbour, 'ul.nodes'),
      ),
    ),
  );
}

export function neighboursView(ref: string): View | undefined {
  const [record, path] = [recordAt.get(ref), ref.slice('package:'.length)];
  if (!record && !folderAt.has(path)) return undefined;
  const edges = record ? edgesOfRecord(record) : edgesOfFolder(path);
  const name = record ? nameOf(record) : `${path}/`;
  return {
    title: `Around ${name}`,
    content: [
      element(
        'p.quiet',
        `It has ${counted(edges.length, 'edge')}. Choose a neighbour to go on from there, or the middle to read it.`,
      ),
      element(
        'div.graph',
        side(edges, 'in'),
        element('div.middle', link(addressOf(ref), withCode(name))),
        side(edges, 'out'),
      ),
    ],
  };
}

export function graphView(): View {
  const linked = site.records
    .map((record) => ({ ...record, links: edgesOfRecord(record) }))
    .filter(({ links }) => links.length > 0)
    .sort((a, b) => b.links.length - a.links.length);
  return {
    title: 'Graph',
    content: [
      element('p.quiet', 'Choose a record to see all its edges. Those with the most come first.'),
      list(linked, (record) => [
        link(graphAt(record.ref), withCode(nameOf(record))),
        element('span.quiet', ` ${counted(record.links.length, 'edge')}`),
      ]) || element('p', 'No record has an edge yet.'),
    ],
  };
}
