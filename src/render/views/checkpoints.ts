import { counted } from '../../platform/wording.ts';
import { andMore, columns, firstOf, section } from '../parts/lines.ts';
import { bold, dim } from '../parts/terminal.ts';
import type { Views } from './view.ts';

export const views = {
  'snapshot save': ({ number, label, records }) =>
    `Saved checkpoint ${number}${label === null ? '' : ` (${label})`} with ${counted(records, 'record')}.`,
  'snapshot list'(result, { all }) {
    const rows = result.checkpoints.map(({ number, created, branch, label, reason, worktree }) => [
      `${number}`,
      `${created.slice(0, 16).replace('T', ' ')} UTC`,
      branch ?? '(detached)',
      label === null ? reason : bold(label),
      all ? dim(worktree) : '',
    ]);
    return rows.length > 0
      ? [columns(rows), andMore(result.total - rows.length, '--limit')]
      : 'No checkpoints.';
  },
  'snapshot restore'(result) {
    const lines = firstOf(
      result.changes,
      100,
      ({ change, title, path }) => `${change}: ${title === null ? path : `${title} ${dim(path)}`}`,
    );
    const verb = result.dry_run ? 'Would restore' : 'Restored';
    return [
      result.changes.length > 0
        ? section(`${verb} from ${result.source}:`, lines)
        : `Nothing to restore from ${result.source}.`,
      result.checkpoint &&
        dim(`Undo with \`recon snapshot restore ${result.checkpoint} --exact\`.`),
    ];
  },
} satisfies Views;
