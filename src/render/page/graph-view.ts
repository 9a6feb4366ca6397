import cytoscape from 'cytoscape';
import type { GraphNode } from '../../operations/ask/graph/graph.ts';
import { unique } from '../../platform/collections.ts';
import { folderAt, site } from './data.ts';
import { positionsOf } from './graph-layout.ts';
import { GRAPH_STYLE } from './graph-style.ts';
import { addressOf, element, type View } from './parts.ts';

const COLOURS: Record<string, string> = {
  decision: '#2f5bd3',
  pattern: '#0b8461',
  entity: '#9a4dbf',
  feature: '#b86200',
};
const MOST_EDGES = 250;
/** With more nodes than this, code is drawn only where it is broken. */
const MOST_NODES = 1500;

const shortened = (text: string, most: number) =>
  text.length > most ? `${text.slice(0, most - 1)}…` : text;
const isCard = (node: GraphNode | undefined) => node?.text !== undefined;

let drawing: cytoscape.Core | undefined;

function draw(container: HTMLElement): void {
  const { nodes, edges } = site.graph;
  // A package that resolves is drawn as its module's box.
  const shown = nodes.filter(
    (node) =>
      isCard(node) || node.broken || (node.kind !== 'package' && nodes.length <= MOST_NODES),
  );
  const byId = new Map(shown.map((node) => [node.id, node]));
  const positions = positionsOf(shown, container.clientWidth / container.clientHeight || 1);
  // A line to code in another module would seem to come from each card that it passes behind.
  const clear = edges.filter(
    ({ from, to, broken }) =>
      byId.has(from) &&
      byId.has(to) &&
      (broken || isCard(byId.get(to)) || byId.get(to)?.module === byId.get(from)?.module),
  );
  const drawn =
    clear.length > MOST_EDGES ? clear.filter(({ broken }) => broken).slice(0, MOST_EDGES) : clear;
  const widths = new Map<string, number[]>();
  for (const { id, module } of shown)
    widths.set(module, [...new Set([...(widths.get(module) ?? []), positions.get(id)?.x ?? 0])]);
  const boxes = unique(shown.map(({ module }) => module)).map((module) => {
    // Its name must be no wider than its columns.
    const most = 19 * (widths.get(module)?.length ?? 1);
    return {
      data: {
        id: `module ${module}`,
        label: module.length > most ? `…${module.slice(1 - most)}` : module || 'in no module',
      },
      classes: 'module',
    };
  });
  drawing?.destroy();
  drawing = cytoscape({
    container,
    style: GRAPH_STYLE,
    maxZoom: 1.5,
    autoungrabify: true,
    textureOnViewport: shown.length > 1000,
    layout: { name: 'preset' },
    elements: [
      ...boxes,
      ...shown.map((node) => ({
        data: {
          id: node.id,
          parent: `module ${node.module}`,
          label: shortened(node.label, isCard(node) ? 72 : 21),
          colour: COLOURS[node.kind] ?? '#66707f',
        },
        position: positions.get(node.id),
        classes: [
          isCard(node) ? 'card' : 'chip',
          isCard(node) && node.status !== 'active' ? 'retired' : '',
          node.broken ? 'broken' : '',
        ].join(' '),
      })),
      ...drawn.map(({ from, to, broken }) => ({
        data: { source: from, target: to },
        classes: broken ? 'broken' : '',
      })),
    ],
  });
  drawing.on('tap', 'node', ({ target }) => {
    const id = String(target.id());
    const folder = byId.get(id)?.module ?? id.replace(/^module /, '');
    if (isCard(byId.get(id))) location.hash = addressOf(id);
    else if (folderAt.has(folder)) location.hash = addressOf(`package:${folder}`);
  });
}

export function graphView(): View {
  const container = element('div.graph');
  Object.assign(container, {
    role: 'img',
    ariaLabel: 'The records by module. The other views have the same as text.',
  });
  // It needs its size, which it has once it is on the page.
  queueMicrotask(() => draw(container));
  return {
    title: 'Graph',
    content: [
      element('p.quiet', 'Scroll to zoom, and click a record or a module to read it.'),
      container,
    ],
  };
}
