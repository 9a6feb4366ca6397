import { graph as collect } from '../../operations/ask/graph.ts';
import { toDot, toHtml, toMermaid } from '../../render/documents/graph.ts';
import type { Command } from '../command.ts';

export const graph: Command = {
  args: '[ref]',
  options: {
    '--format <format>': 'mermaid (default), dot, json or html',
    '--depth <n>': 'With a ref: edges to follow from it (default 2)',
    '--flows': 'Add the pathways',
  },
  examples: ['recon graph --format html > graph.html', 'recon graph decision:2 --depth 1'],
  async run(input, { workspace }) {
    const format = input.choice('format', ['mermaid', 'dot', 'json', 'html']);
    const knowledge = await collect(workspace, {
      ref: input.args[0],
      depth: input.count('depth', 2, 0),
    });
    const flows = input.has('flows') && (await import('../../operations/flows/drawing.ts'));
    const result = flows ? await flows.addPathways(workspace, knowledge) : knowledge;
    return {
      json: result,
      text: [],
      raw: { mermaid: toMermaid, dot: toDot, html: toHtml, json: () => '' }[format](result),
    };
  },
};
