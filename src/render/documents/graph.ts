import type { Graph, GraphNode } from '../../operations/ask/graph/graph.ts';
import { groupBy } from '../../platform/collections.ts';
import { mermaidLabel, oneLine } from '../../platform/markup.ts';
import { indent } from '../parts/lines.ts';
import { forTerminal } from '../parts/terminal.ts';

function indexOf({ nodes }: Graph): (id: string) => string {
  const positions = new Map(nodes.map(({ id }, at) => [id, at]));
  return (id) => `n${positions.get(id)}`;
}

/** Nodes by module: those without one as they are, the others between `open` and `close`. */
function byModule(
  { nodes }: Graph,
  lineOf: (node: GraphNode) => string,
  open: (module: string, at: number) => string[],
  close: string,
): string[] {
  return [...groupBy(nodes, ({ module }) => module)].flatMap(([module, own], at) => {
    const lines = own.map(lineOf);
    return module === '' ? lines : [...open(module, at), ...indent(lines), close];
  });
}

export function toMermaid(graph: Graph): string {
  const name = indexOf(graph);
  const node = ({ id, label, text, broken }: GraphNode) => {
    const shape = text === undefined ? `[${mermaidLabel(label)}]` : `(${mermaidLabel(label)})`;
    return `${name(id)}${shape}${broken ? ':::broken' : ''}`;
  };
  const open = (module: string, at: number) => [`subgraph m${at} [${mermaidLabel(module)}]`];
  const edges = graph.edges.map(
    ({ from, to, relation }) => `${name(from)} -->|${mermaidLabel(relation)}| ${name(to)}`,
  );
  const style = 'classDef broken stroke:#c62828,color:#c62828';
  const body = indent([byModule(graph, node, open, 'end'), edges, style]);
  return `flowchart LR\n${body.join('\n')}\n`;
}

export function toDot(graph: Graph): string {
  const name = indexOf(graph);
  const quote = (text: string) =>
    `"${oneLine(forTerminal(text, false)).replace(/["\\]/g, '\\$&')}"`;
  const red = (broken: boolean) => (broken ? ', color=red, fontcolor=red' : '');
  const node = ({ id, label, text, broken }: GraphNode) => {
    const shape = text === undefined ? '' : ', style=rounded';
    return `${name(id)} [label=${quote(label)}${shape}${red(broken)}];`;
  };
  const open = (module: string, at: number) => [
    `subgraph cluster_${at} {`,
    `  label=${quote(module)};`,
  ];
  const edges = graph.edges.map(
    ({ from, to, relation, broken }) =>
      `${name(from)} -> ${name(to)} [label=${quote(relation)}${red(broken)}];`,
  );
  const body = indent([
    'rankdir=LR;',
    'node [shape=box];',
    byModule(graph, node, open, '}'),
    edges,
  ]);
  return `digraph recon {\n${body.join('\n')}\n}\n`;
}
