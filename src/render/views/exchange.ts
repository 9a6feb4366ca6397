import { toDot, toMermaid } from '../documents/graph.ts';
import { toPage } from '../documents/page.ts';
import { ALL, firstOf, paragraphs, section } from '../parts/lines.ts';
import { bold, dim, safeJson } from '../parts/terminal.ts';
import type { Views } from './view.ts';

export const views = {
  'snapshot import'(result, { source: name }) {
    const changed = result.records.filter(({ action }) => action !== 'unchanged');
    const totals = ['created', 'updated', 'unchanged'].map(
      (action) => `${result.records.filter((record) => record.action === action).length} ${action}`,
    );
    return paragraphs(
      [
        `${result.dry_run ? 'Would import' : 'Imported'} ${name}: ${totals.join(', ')}.`,
        firstOf(changed, 30, ({ action, title }) => `  ${action}: ${title}`),
      ],
      section(
        bold('Not carried over'),
        firstOf(result.skipped, 50, (line) => line, ALL),
      ),
      result.checkpoint &&
        dim(`Undo with \`recon snapshot restore ${result.checkpoint} --exact\`.`),
    );
  },
  'snapshot export': (result, { format }) => ({
    raw:
      format === 'jsonl'
        ? [
            ...result.records,
            ...(Object.keys(result.config).length > 0
              ? [{ kind: 'config', fields: result.config }]
              : []),
            ...result.upstreams.map((fields) => ({ kind: 'upstream', fields })),
          ]
            .map((line) => `${safeJson(line, 0)}\n`)
            .join('')
        : `${safeJson(result)}\n`,
  }),
  graph: (graph, { format }) => ({
    raw: graph.site
      ? toPage(graph.site)
      : { mermaid: toMermaid, dot: toDot, html: () => '', json: () => '' }[format](graph),
  }),
} satisfies Views;
