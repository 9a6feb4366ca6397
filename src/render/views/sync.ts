import type { ResultOf } from '../../operations/catalogue.ts';
import { counted } from '../../platform/wording.ts';
import type { Views } from './view.ts';

function syncLine({ changed_files: changed, rebuilt, counts }: ResultOf<'sync'>): string {
  const synced = changed > 0 ? `Synced ${counted(changed, 'changed file')}` : 'Up to date';
  const sizes = [
    counted(counts.files, 'file'),
    counted(counts.symbols, 'symbol'),
    counted(counts.decisions, 'decision'),
    counted(counts.patterns ?? 0, 'pattern'),
  ];
  return `${rebuilt ? 'Built the index' : synced}: ${sizes.join(', ')}.`;
}

export const views = {
  sync: syncLine,
  'snapshot rebuild': syncLine,
} satisfies Views;
