import type { SiteLink } from '../../operations/ask/graph/site.ts';
import { groupBy } from '../../platform/collections.ts';
import { counted } from '../../platform/wording.ts';
import { folderAt, recordAt, site } from './data.ts';
import type { Content, View } from './parts.ts';
import { addressOf, badge, element, link, list, nameOf, withCode } from './parts.ts';
import { target } from './record-view.ts';

/** One record or folder with all its edges. A whole log would not be readable, so a reader walks from one to the next. */

const graphAt = (ref: string) => addressOf(`graph:${ref}`);

function edgesOfFolder(path: string): SiteLink[] {
  const { governs = [], inside = [], rejected = [] } = folderAt.get(path) ?? {};
  return Object.entries({
    governs,
    'is about a part': inside,
    'was rejected for': rejected,
  }).flatMap(([relation, positions]) =>
    positions.map((at) => ({
      relation,
      direction: 'in',
      ref: site.records[at]?.ref ?? '',
      state: 'resolved',
    })),
  );
}

function neighbour(edge: SiteLink): Content {
  const record = recordAt.get(edge.ref);
  const isFolder =
    edge.ref.startsWith('package:') && folderAt.has(edge.ref.slice('package:'.length));
  if (record)
    return [
      link(graphAt(edge.ref), withCode(nameOf(record))),
      record.status !== 'active' && [' ', badge(record.status)],
    ];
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
      element('div.bundle', element('p.arrow', `${relation} →`), list(same, neighbour, 'ul.nodes')),
    ),
  );
}

export function neighboursView(ref: string): View | undefined {
  const [record, path] = [recordAt.get(ref), ref.slice('package:'.length)];
  if (!record && !folderAt.has(path)) return undefined;
  const edges = record?.links ?? edgesOfFolder(path);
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
