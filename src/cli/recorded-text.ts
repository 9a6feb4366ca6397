import type { Recorded } from '../operations/record/record.ts';
import type { Kind } from '../records/kinds.ts';
import { indent, type Lines } from '../render/parts/layout.ts';
import { nameOf } from '../render/parts/record-text.ts';
import { dim } from '../render/parts/terminal.ts';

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

export function recordedText(kind: Kind, result: Recorded, mode?: string): Lines {
  const { ref, number, check } = result;
  const name = ref && number ? nameOf({ ref, number }) : kind.name;
  return [
    `${verbOf(result, mode)} ${name}: ${result.title}`,
    indent([
      dim(result.path),
      result.linked.map(({ relation, to }) => `${relation.replaceAll('_', ' ')}: ${to}`),
      result.auto_linked.map(
        ({ to, reason }) => `auto-linked: ${to.replace(/^package:/, '')} (${reason})`,
      ),
      result.unlinked.map(({ to }) => `unlinked: ${to}`),
      result.removed_check && `check removed: ${result.removed_check}`,
      check && `check ${check.state}: ${check.check}${check.message && `: ${check.message}`}`,
      mode === 'archive' &&
        result.supersedes.map((older) => `stays superseded: ${nameOf(older)}: ${older.title}`),
    ]),
    result.yaml && ['', result.yaml.trimEnd()],
  ];
}
