/// <reference lib="dom" />
/** The script of the HTML graph. Records' text only ever reaches the page as text nodes. */
import cytoscape from 'cytoscape';
import type { Graph, GraphNode } from '../../operations/ask/graph.ts';
import { groupBy, unique } from '../../platform/collections.ts';
import { wordingOf } from '../../records/edges.ts';
import { CARD, CHIP, positionsOf } from './page-layout.ts';

const COLOURS: Record<string, string> = {
  decision: '#2f5bd3',
  pattern: '#0b8461',
  entity: '#9a4dbf',
  feature: '#b86200',
  thought: '#66707f',
};
const RED = '#c62828';
const MOST_LISTED = 200;
/** With more edges than this, only the selected node's are drawn. */
const MOST_DRAWN_EDGES = 250;

const part = (id: string) => document.getElementById(id) as HTMLElement;
const { nodes, edges } = JSON.parse(part('data').textContent ?? '') as Graph;
const byId = new Map(nodes.map((node) => [node.id, node]));
const [outgoing, incoming] = [groupBy(edges, ({ from }) => from), groupBy(edges, ({ to }) => to)];
const records = nodes.filter(({ text }) => text !== undefined);
const search = part('search') as HTMLInputElement;
const hidden = new Set<string>();

function element(tag: string, text: string, className = ''): HTMLElement {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

/** A package that resolves is drawn as its module's box. */
const isBox = ({ kind, broken }: GraphNode) => kind === 'package' && !broken;
const drawnId = (id: string) =>
  [byId.get(id)].map((node) => (node && isBox(node) ? `module ${node.module}` : id))[0] ?? id;
const shortened = (text: string, most: number) =>
  text.length > most ? `${text.slice(0, most - 1)}…` : text;

const cy = cytoscape({
  container: part('graph'),
  maxZoom: 1.5,
  autoungrabify: true,
  boxSelectionEnabled: false,
  textureOnViewport: nodes.length > 1000,
  style: [
    {
      selector: 'node',
      style: {
        shape: 'round-rectangle',
        label: 'data(label)',
        'font-family': 'system-ui, sans-serif',
        'font-size': 12,
        'text-valign': 'center',
        'min-zoomed-font-size': 5,
        color: '#1d2433',
      },
    },
    {
      selector: '.card',
      style: {
        ...CARD,
        'text-wrap': 'wrap',
        'text-max-width': `${CARD.width - 16}px`,
        'background-color': 'data(colour)',
        color: '#fff',
      },
    },
    {
      selector: '.retired',
      style: {
        'background-opacity': 0.12,
        color: '#4a5465',
        'border-width': 1,
        'border-style': 'dashed',
        'border-color': 'data(colour)',
      },
    },
    {
      selector: '.chip',
      style: {
        ...CHIP,
        'font-family': 'ui-monospace, monospace',
        'font-size': 11,
        'background-color': '#eef1f6',
        'border-width': 1,
        'border-color': '#c9cfda',
      },
    },
    {
      selector: '.module',
      style: {
        'background-color': '#fff',
        'border-width': 1,
        'border-color': '#d5dae3',
        'text-valign': 'top',
        'text-margin-y': -5,
        'font-size': 14,
        'font-weight': 'bold',
        color: '#4a5465',
        padding: '12px',
      },
    },
    {
      selector: 'edge',
      style: {
        width: 1.2,
        'curve-style': 'bezier',
        'line-color': '#aab2c0',
        'target-arrow-color': '#aab2c0',
        'target-arrow-shape': 'triangle',
        'arrow-scale': 0.8,
      },
    },
    { selector: 'node.broken', style: { 'border-width': 3, 'border-color': RED } },
    {
      selector: '.chip.broken',
      style: { color: RED, 'border-width': 1.5, 'background-color': '#fdecec' },
    },
    {
      selector: 'node.current',
      style: { 'underlay-color': '#f2b705', 'underlay-opacity': 0.6, 'underlay-padding': 6 },
    },
    {
      selector: 'edge.current',
      style: { width: 2, 'line-color': '#1d2433', 'target-arrow-color': '#1d2433' },
    },
    {
      selector: 'edge.broken',
      style: { 'line-color': RED, 'target-arrow-color': RED, 'line-style': 'dashed' },
    },
  ],
});

function drawEdges(list: Graph['edges']): cytoscape.CollectionReturnValue {
  const drawable = list.filter(
    ({ from, to }) =>
      cy.hasElementWithId(from) &&
      cy.hasElementWithId(drawnId(to)) &&
      drawnId(to) !== `module ${byId.get(from)?.module}`,
  );
  return cy.add(
    drawable.map(({ from, to, broken }) => ({
      data: { source: from, target: drawnId(to) },
      classes: broken ? 'broken' : '',
    })),
  );
}

function button(node: GraphNode, prefix = ''): HTMLElement {
  const control = element(
    'button',
    node.text === undefined ? `${node.id}${node.broken ? ` (${node.status})` : ''}` : node.label,
    node.broken ? 'broken' : '',
  );
  control.prepend(element('span', prefix, 'quiet'));
  control.style.setProperty('--kind', COLOURS[node.kind] ?? '#b9c0cc');
  control.addEventListener('click', () => select(node, control));
  const item = element('li', '');
  item.append(control);
  return item;
}

function select(node: GraphNode, control?: HTMLElement): void {
  const [out, into] = [outgoing.get(node.id) ?? [], incoming.get(node.id) ?? []];
  const fromPanel = control !== undefined && part('details').contains(control);
  cy.edges('.current').remove();
  cy.nodes('.current').removeClass('current');
  const drawn = cy.getElementById(drawnId(node.id)).addClass('current');
  drawEdges([...out, ...into]).addClass('current');
  if (cy.zoom() < 0.6 && drawn.nonempty()) cy.zoom(0.9).center(drawn);
  document.querySelector('[aria-current]')?.removeAttribute('aria-current');
  control?.setAttribute('aria-current', 'true');

  const list = element('ul', '');
  for (const [side, direction] of [
    [out, 'out'],
    [into, 'in'],
  ] as const) {
    for (const edge of side.slice(0, MOST_LISTED)) {
      const other = byId.get(direction === 'out' ? edge.to : edge.from);
      if (other) list.append(button(other, `${wordingOf(edge.relation, direction)} `));
    }
  }
  const evidence = (node.evidence ?? []).map(({ text, state }) =>
    element('p', `${state ? `${state}: ` : ''}${text}`, state === 'failed' ? 'broken' : ''),
  );
  const titled = (title: string, parts: HTMLElement[], any: boolean) =>
    any ? [element('h3', title), ...parts] : [];
  part('details').replaceChildren(
    element('p', `${node.kind} · ${node.status}`, 'quiet'),
    element('h2', node.label),
    element('p', node.text ?? ''),
    ...titled('Evidence', evidence, evidence.length > 0),
    ...titled('Edges', [list], list.childElementCount > 0),
    element('p', node.id, 'quiet'),
  );
  if (fromPanel) list.querySelector('button')?.focus();
}

function refresh(): void {
  const words = search.value.toLowerCase().split(/\s+/);
  const shown = records.filter((node) => {
    const text = [node.label, node.text, ...(outgoing.get(node.id) ?? []).map(({ to }) => to)]
      .join(' ')
      .toLowerCase();
    return (
      !hidden.has(node.kind) &&
      !hidden.has(node.status) &&
      words.every((word) => text.includes(word))
    );
  });
  const code = unique(
    shown.flatMap(({ id }) => outgoing.get(id) ?? []).map(({ to }) => byId.get(to)),
  ).filter((node) => node && node.text === undefined) as GraphNode[];
  const inside = [...shown, ...code.filter((node) => !isBox(node))];
  const positions = positionsOf(inside, cy.width() / cy.height() || 1);
  cy.batch(() => {
    cy.elements().remove();
    cy.add(
      unique(inside.map(({ module }) => module)).map((module) => ({
        data: { id: `module ${module}`, label: module || 'tied to no module' },
        classes: 'module',
      })),
    );
    cy.add(
      inside.map(({ id, kind, label, status, broken, module, text }) => ({
        data: {
          id,
          parent: `module ${module}`,
          label: shortened(label, text === undefined ? 21 : 72),
          colour: COLOURS[kind] ?? '#66707f',
        },
        position: positions.get(id),
        classes: [
          text === undefined ? 'chip' : 'card',
          text !== undefined && status !== 'active' ? 'retired' : '',
          broken ? 'broken' : '',
        ].join(' '),
      })),
    );
    // A line to code in another module would seem to come from each card that it passes behind.
    const isClear = ({ from, to, broken }: Graph['edges'][0]) =>
      broken || byId.get(to)?.text !== undefined || byId.get(to)?.module === byId.get(from)?.module;
    const own = shown.flatMap(({ id }) => outgoing.get(id) ?? []).filter(isClear);
    drawEdges(
      own.length > MOST_DRAWN_EDGES
        ? own.filter(({ broken }) => broken).slice(0, MOST_DRAWN_EDGES)
        : own,
    );
  });
  cy.fit(undefined, 30);
  part('count').textContent =
    `${shown.length} of ${records.length} records${shown.length > MOST_LISTED ? `; the first ${MOST_LISTED} are listed` : ''}`;
  part('results').replaceChildren(...shown.slice(0, MOST_LISTED).map((node) => button(node)));
}

for (const [group, key] of [
  ['kinds', 'kind'],
  ['statuses', 'status'],
] as const) {
  for (const value of unique(records.map((node) => node[key])).sort()) {
    const box = Object.assign(document.createElement('input'), { type: 'checkbox', checked: true });
    box.style.accentColor = COLOURS[value] ?? '#4a5465';
    box.addEventListener('change', () => {
      hidden[box.checked ? 'delete' : 'add'](value);
      refresh();
    });
    part(group)
      .appendChild(element('label', ` ${value}`))
      .prepend(box);
  }
}

let typing: number | undefined;
search.addEventListener('input', () => {
  clearTimeout(typing);
  typing = window.setTimeout(refresh, 120);
});
cy.on('tap', 'node', ({ target }) => {
  const node = byId.get(String(target.id()).replace(/^module /, 'package:'));
  if (node) select(node);
});
document.addEventListener('keydown', (event) => {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  const controls = [search, ...Array.from(part('results').querySelectorAll('button'))];
  const isTyping = document.activeElement === search;
  if (step) {
    (
      controls[controls.indexOf(document.activeElement as HTMLButtonElement) + step] ?? search
    ).focus();
  } else if (event.key === '/' && !isTyping) {
    search.focus();
  } else if (event.key === 'Escape' && !isTyping) {
    cy.fit(undefined, 30);
  } else if (/^[+-]$/.test(event.key) && !isTyping) {
    cy.zoom({
      level: cy.zoom() * (event.key === '+' ? 1.25 : 0.8),
      renderedPosition: { x: cy.width() / 2, y: cy.height() / 2 },
    });
  } else {
    return;
  }
  event.preventDefault();
});
part('details').append(
  element(
    'p',
    'Select a record to see its reasoning, evidence and edges.\n\nKeys: / searches, ↑ ↓ move through the list, Enter selects, + − zoom, Esc shows all.',
    'quiet',
  ),
);
refresh();
