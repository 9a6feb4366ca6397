import { indent } from '../parts/lines.ts';
import { nameOf } from '../parts/record-text.ts';
import { dim } from '../parts/terminal.ts';
import type { Views } from './view.ts';

export const views = {
  'rule waive': (result) => [
    `${result.dry_run ? 'Would add' : 'Added'} a waiver to ${nameOf(result)}: ${result.title}`,
    indent([
      result.path && dim(result.path),
      'Commit it with the change. It counts for that change alone, and leads its report.',
    ]),
  ],
} satisfies Views;
