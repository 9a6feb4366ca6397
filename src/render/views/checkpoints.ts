import type { Command } from '../../cli/command.ts';
import { listCheckpoints, save as saveCheckpoint } from '../../operations/review/checkpoints.ts';
import { restore as restoreRecords } from '../../operations/review/restore.ts';
import { counted } from '../../platform/wording.ts';
import { andMore, columns, firstOf, section } from '../parts/layout.ts';
import { bold, dim } from '../parts/terminal.ts';

export const save: Command = {
  args: '[label]',
  about:
    'Commands that write records take checkpoints by themselves. One with a label is never pruned.',
  examples: ['recon snapshot save before-cleanup'],
  async run(input, { workspace }) {
    const saved = await saveCheckpoint(workspace, input.args[0]);
    const label = saved.label === null ? '' : ` (${saved.label})`;
    return {
      json: saved,
      text: `Saved checkpoint ${saved.number}${label} with ${counted(saved.records, 'record')}.`,
    };
  },
};

export const list: Command = {
  options: {
    '--all': "Include other worktrees' checkpoints",
    '--limit <n>': 'Checkpoints to show (default 20)',
  },
  examples: ['recon snapshot list'],
  async run(input, { workspace }) {
    const all = input.has('all');
    const result = await listCheckpoints(workspace, { all, limit: input.count('limit', 20) });
    const rows = result.checkpoints.map(({ number, created, branch, label, reason, worktree }) => {
      return [
        `${number}`,
        `${created.slice(0, 16).replace('T', ' ')} UTC`,
        branch ?? '(detached)',
        label === null ? reason : bold(label),
        all ? dim(worktree) : '',
      ];
    });
    const warnings =
      result.damaged.length > 0
        ? [`These checkpoints are damaged: ${result.damaged.join(', ')}.`]
        : [];
    return {
      json: result,
      text:
        rows.length > 0
          ? [columns(rows), andMore(result.total - rows.length, '--limit')]
          : 'No checkpoints.',
      warnings,
    };
  },
};

export const restore: Command = {
  args: '[source] [...refs]',
  about:
    "The source is a checkpoint's number or label, or a revision. Without one, the newest checkpoint.",
  options: {
    '--exact': 'Also delete records that the source does not have',
    '--dry-run': 'Show the changes and write nothing',
  },
  examples: ['recon snapshot restore', 'recon snapshot restore HEAD~3 decision:exiterror'],
  async run(input, { workspace }) {
    const [source, ...refs] = input.args;
    const result = await restoreRecords(workspace, {
      source,
      refs,
      exact: input.has('exact'),
      dryRun: input.has('dry-run'),
    });
    const lines = firstOf(
      result.changes,
      100,
      ({ change, title, path }) => `${change}: ${title === null ? path : `${title} ${dim(path)}`}`,
    );
    const verb = result.dry_run ? 'Would restore' : 'Restored';
    const text = [
      result.changes.length > 0
        ? section(`${verb} from ${result.source}:`, lines)
        : `Nothing to restore from ${result.source}.`,
      result.undo && dim(`Undo with \`recon snapshot restore ${result.undo} --exact\`.`),
    ];
    return { json: result, text, warnings: result.warnings };
  },
};
