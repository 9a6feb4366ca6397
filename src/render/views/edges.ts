import type { Command } from '../../cli/command.ts';
import { type EdgeView, listEdges } from '../../operations/lookup/edges.ts';
import { groupBy } from '../../platform/collections.ts';
import { badInput } from '../../platform/errors.ts';
import { andMore, columns, type Lines, section } from '../parts/layout.ts';
import { endText, stateText } from '../parts/record-text.ts';
import { dim } from '../parts/terminal.ts';

const VERBS = { created: 'Created', deleted: 'Deleted', unchanged: 'There already is' };

function edgeLines(edges: EdgeView[]): Lines {
  return [...groupBy(edges, ({ from }) => endText(from))].map(([from, own]) =>
    section(
      from,
      columns(
        own.map((edge) => [
          `#${edge.number}`,
          edge.relation,
          endText(edge.to) +
            stateText(edge) +
            (edge.source === 'manual' ? '' : dim(` (${edge.source})`)),
        ]),
      ),
    ),
  );
}

export const edges: Command = {
  args: '[number]',
  options: {
    '--list': 'List edges (the default)',
    '--from <ref>': 'The record that they start from',
    '--to <ref>': 'What they point at',
    '--relation <name>': 'affects, evidenced_by, supersedes, contradicts, related or reinforces',
    '--unresolved': 'Only those whose target is not resolved',
    '--limit <n>': 'Edges to show as text (default 200)',
    '--create': 'Add the edge that --from, --relation and --to name',
    '--confidence <level>': 'With --create: high (default), medium or low',
    '--delete': 'Delete the edge with this number, or the one that those three name',
  },
  examples: [
    'recon edges --from decision:2',
    'recon edges --create --from decision:2 --relation affects --to internal/cli',
    'recon edges --delete 7',
  ],
  async run(input, { workspace }) {
    const mode = input.oneOf('list', 'create', 'delete');
    const filter = {
      from: input.text('from'),
      to: input.text('to'),
      relation: input.text('relation'),
    };
    const [number] = input.args;
    if (number !== undefined && mode !== 'delete') {
      throw badInput("An edge's number goes with --delete.");
    }
    if (mode === 'create' || mode === 'delete') {
      const { createEdge, deleteEdge } = await import('../../operations/record/edge-changes.ts');
      const change = await (mode === 'create'
        ? createEdge(workspace, { ...filter, confidence: input.text('confidence') })
        : deleteEdge(workspace, { ...filter, number }));
      const { edge, action } = change;
      return {
        json: change,
        text: [`${VERBS[action]} edge #${edge.number} of ${edge.from.ref}`, edgeLines([edge])],
        warnings: change.warnings,
      };
    }
    const found = await listEdges(workspace, { ...filter, unresolved: input.has('unresolved') });
    const limit = input.count('limit', 200);
    return {
      json: { edges: found },
      text:
        found.length > 0
          ? [edgeLines(found.slice(0, limit)), andMore(found.length - limit, '--limit')]
          : 'No edges.',
    };
  },
};
