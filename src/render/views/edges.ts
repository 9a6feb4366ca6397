import { groupBy } from '../../platform/collections.ts';
import type { EdgeView } from '../../store/queries/edges.ts';
import { andMore, columns, type Lines, section } from '../parts/lines.ts';
import { endText, targetText } from '../parts/record-text.ts';
import type { Views } from './view.ts';

const VERBS = { created: 'Created', deleted: 'Deleted', unchanged: 'There already is' };

function edgeLines(edges: EdgeView[]): Lines {
  return [...groupBy(edges, ({ from }) => endText(from))].map(([from, own]) =>
    section(from, columns(own.map((edge) => [`#${edge.number}`, edge.relation, targetText(edge)]))),
  );
}

export const views = {
  edges(result, { limit }) {
    if ('edge' in result)
      return [
        `${VERBS[result.action]} edge #${result.edge.number} of ${result.edge.from.ref}`,
        edgeLines([result.edge]),
      ];
    const { edges } = result;
    return edges.length > 0
      ? [edgeLines(edges.slice(0, limit)), andMore(edges.length - limit, '--limit')]
      : 'No edges.';
  },
} satisfies Views;
