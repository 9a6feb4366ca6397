import { shellWord } from '../../review/findings/finding.ts';
import { ALL, firstOf, indent, section } from '../parts/lines.ts';
import { dim } from '../parts/terminal.ts';
import type { Views } from './view.ts';

const marked = (paths: string[], isDry: boolean) =>
  paths.map(
    (path) =>
      `${isDry ? 'would mark' : 'marked'} ${path} as superseded, and took over its links and rules`,
  );

const placed = ({ path, line }: { path: string; line: number }) => `${path}:${line}`;

export const views = {
  'adr new': ({ label, title, document, status, text, superseded, dry_run }) => [
    `${dry_run ? 'Would write' : 'Wrote'} ${label ?? 'an ADR'}: ${title}`,
    indent([
      document,
      marked(superseded, dry_run),
      status === 'proposed' &&
        dim(
          `Once it is agreed, run \`recon adr status ${shellWord(label ?? document)} accepted\`.`,
        ),
    ]),
    dry_run && ['', text.replaceAll('\r', '').trimEnd()],
  ],

  'adr status': ({ label, title, document, word, superseded, dry_run }) => [
    `${label ?? document}: ${title} ${dry_run ? 'would be' : 'is now'} ${word.toLowerCase().replace(/ by$/, '')}.`,
    indent(marked(superseded, dry_run)),
  ],

  'adr renumber': ({ renumbered, dry_run }) =>
    renumbered.length === 0
      ? 'No two ADRs have one number.'
      : renumbered.map(({ from, to, label, rewritten, unsure }) => [
          `${from} ${dry_run ? 'would be' : 'is now'} ${label}: ${to}`,
          indent([
            section(dry_run ? 'Would rewrite:' : 'Rewrote:', firstOf(rewritten, 20, placed, ALL)),
            section('These may mean either ADR, so check them:', firstOf(unsure, 20, placed, ALL)),
          ]),
        ]),
} satisfies Views;
