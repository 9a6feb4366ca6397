import type { Recorded } from '../../operations/record/record.ts';
import type { Lines } from './lines.ts';
import { indent } from './lines.ts';
import { nameOf } from './record-text.ts';
import { dim } from './terminal.ts';

const DONE: Record<string, string> = {
  create: 'Created',
  update: 'Updated',
  confirm: 'Confirmed',
  archive: 'Archived',
};

function verbOf({ action, dry_run }: Recorded, mode = 'create'): string | undefined {
  if (action === 'unchanged') return 'No change to';
  return dry_run ? `Would ${mode}` : DONE[mode];
}

export function nameOfRecorded(result: Recorded): string | undefined {
  const { ref, number } = result;
  return ref && number ? nameOf({ ...result, ref, number }) : result.kind;
}

export function recordedLines(result: Recorded, mode?: string): Lines {
  const name = nameOfRecorded(result);
  return [
    `${verbOf(result, mode)} ${name}: ${result.title}`,
    indent([
      dim(result.path),
      result.linked.map(({ relation, to }) => `${relation.replaceAll('_', ' ')}: ${to}`),
      result.auto_linked.map(
        ({ to, reason }) => `auto-linked: ${to.replace(/^package:/, '')} (${reason})`,
      ),
      result.unlinked.map(({ to }) => `unlinked: ${to}`),
      mode === 'archive' &&
        result.supersedes.map((older) => `stays superseded: ${nameOf(older)}: ${older.title}`),
    ]),
    result.yaml && ['', result.yaml.trimEnd()],
  ];
}
