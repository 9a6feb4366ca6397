import { indent } from '../../parts/lines.ts';
import { nameOf } from '../../parts/record-text.ts';
import { dim } from '../../parts/terminal.ts';
import { thoughtTree } from '../../parts/thought-tree.ts';
import type { Views } from '../view.ts';

export const views = {
  think: (result) => [
    `Created ${nameOf(result)}: ${result.title}`,
    indent([dim(result.path), result.telemetry.notes]),
  ],
  thoughts({ thoughts, total }) {
    const older = total - thoughts.length;
    return total > 0
      ? [older > 0 && dim(`${older} older ones are left out (--limit)`), thoughtTree(thoughts)]
      : 'No thoughts.';
  },
} satisfies Views;
