import type cytoscape from 'cytoscape';
import { CARD, CHIP } from './graph-layout.ts';

const RED = '#c62828';

export const GRAPH_STYLE: cytoscape.StylesheetJson = [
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
    selector: 'edge.broken',
    style: { 'line-color': RED, 'target-arrow-color': RED, 'line-style': 'dashed' },
  },
];
