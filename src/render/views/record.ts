import type { Command, Context, Input, Output } from '../../cli/command.ts';
import { recordedText } from '../../cli/recorded-text.ts';
import type { Link } from '../../operations/record/edge-targets.ts';
import { badInput } from '../../platform/errors.ts';
import { DECISION, type Kind, PATTERN } from '../../records/kinds.ts';
import { firstOf, indent } from '../parts/layout.ts';
import { nameOf, recordLines } from '../parts/record-text.ts';
import { dim } from '../parts/terminal.ts';

/** Flag → the relation that it adds, and what its target is if the flag says. */
const LINK_FLAGS: Record<string, Omit<Link, 'to'>> = {
  affects: { relation: 'affects' },
  'affects-symbol': { relation: 'affects', type: 'symbol' },
  'evidenced-by': { relation: 'evidenced_by' },
  'from-thought': { relation: 'evidenced_by', type: 'thought' },
  supersedes: { relation: 'supersedes' },
  contradicts: { relation: 'contradicts' },
  reinforces: { relation: 'reinforces' },
  related: { relation: 'related' },
  'related-decision': { relation: 'related', type: 'decision' },
  'related-pattern': { relation: 'related', type: 'pattern' },
};

const CHECK_KEYS = ['type', 'path', 'symbol', 'pattern', 'scope', 'spec'];

const OPTIONS = {
  '--confidence <level>': 'high, medium (default) or low',
  '--status <status>': 'active (default), proposed, rejected or archived; with --list, a filter',
  '--affects <ref>...': 'A folder, file or other ref that it governs',
  '--affects-symbol <name>...': 'A symbol that it governs',
  '--evidenced-by <ref>...': 'Code or a record that bears it out',
  '--from-thought <ref>...': 'The thought that led to it',
  '--supersedes <ref>...': 'A record that it replaces',
  '--contradicts <ref>...': 'A record that it is at odds with',
  '--reinforces <ref>...': 'A record that it supports',
  '--related <ref>...': 'Anything related',
  '--related-decision <ref>...': 'A related decision',
  '--related-pattern <ref>...': 'A related pattern',
  '--no-auto-link': 'Do not link what the text names',
  '--evidence-summary <text>': 'What the evidence shows',
  '--check-type <type>': 'file_exists, symbol_exists, grep_pattern, grep_absent or no_import',
  '--check-path <path>': 'The file that must exist, or the package not to import',
  '--check-symbol <name>': 'The symbol that must exist',
  '--check-pattern <regex>': 'The regular expression, in RE2 syntax',
  '--check-scope <glob>': 'The files to look in',
  '--check-spec <json>': 'The whole check as JSON',
  '--in <subfolder>': 'Put the new file in a subfolder',
  '--dry-run': 'Show the result and write nothing',
  '--list': 'List them',
  '--unlinked': 'With --list: only those tied to no code',
  '--limit <n>': 'With --list: records to show (default 200)',
  '--update <ref>': 'Change one, with the flags above',
  '--title <text>': 'With --update: the new title',
  '--unlink <ref>...': 'With --update: remove the edges to this',
  '--remove-check':
    'With --update: remove the check that the check flags describe, or the only one',
  '--confirm <ref>': 'Note that it is still true today',
  '--archive <ref>': 'Retire one and keep its file',
  '--remove <ref>': 'Delete one, and the edges to it',
};

function run(kind: Kind, input: Input, context: Context): Promise<Output> {
  const implied = input.has('unlinked') ? 'list' : undefined;
  const mode = input.oneOf('list', 'update', 'confirm', 'archive', 'remove') ?? implied;
  if (mode && input.args.length > 0) {
    const advice = 'To change a title, use --update <ref> --title <text>.';
    throw badInput(`--${mode} takes no title. ${advice}`);
  }
  if (mode === 'list') return list(kind, input, context);
  if (input.has('limit')) throw badInput('--limit goes with --list.');
  if (mode && mode !== 'update') input.allowOnly(mode, 'dry-run');
  return mode === 'remove' ? remove(kind, input, context) : write(kind, mode, input, context);
}

async function list(kind: Kind, input: Input, { workspace }: Context): Promise<Output> {
  input.allowOnly('list', 'unlinked', 'status', 'limit');
  const { listRecords } = await import('../../operations/ask/list.ts');
  const filter = { unlinked: input.has('unlinked'), status: input.text('status') };
  const records = await listRecords(workspace, kind, filter);
  const lines = firstOf(records, input.count('limit', 200), (one) => recordLines(one), '--limit');
  return {
    json: { [kind.folder]: records },
    text: records.length > 0 ? lines : `No ${kind.folder}.`,
  };
}

async function remove(kind: Kind, input: Input, { workspace }: Context): Promise<Output> {
  const { removeRecord } = await import('../../operations/record/remove.ts');
  const removed = await removeRecord(
    workspace,
    kind,
    input.text('remove') ?? '',
    input.has('dry-run'),
  );
  const details = [
    dim(removed.ref),
    removed.unlinked_from.map((record) => `unlinked from ${nameOf(record)}: ${record.title}`),
    removed.govern_again.map((record) => `governs again: ${nameOf(record)}: ${record.title}`),
    removed.checkpoint && dim(`undo with \`recon snapshot restore ${removed.checkpoint}\``),
  ];
  const verb = removed.dry_run ? 'Would remove' : 'Removed';
  return {
    json: removed,
    text: [`${verb} ${nameOf(removed)}: ${removed.title}`, indent(details)],
    warnings: removed.warnings,
  };
}

async function write(
  kind: Kind,
  mode: string | undefined,
  input: Input,
  { workspace, readStdin }: Context,
): Promise<Output> {
  const { writeRecord } = await import('../../operations/record/record.ts');
  const prose = input.text(input.oneOf('reasoning', 'description') ?? 'reasoning');
  const orStdin = (text: string | undefined) => (text === '-' ? readStdin() : text);
  const values = {
    title: input.args[0] ?? input.text('title'),
    status: mode === 'archive' ? 'archived' : input.text('status'),
    confidence: input.text('confidence'),
    [kind.proseKeys[0] ?? '']: orStdin(prose),
    example: orStdin(input.text('example')),
  };
  const check = Object.fromEntries(CHECK_KEYS.map((key) => [key, input.text(`check-${key}`)]));
  const result = await writeRecord(workspace, kind, {
    update: mode && input.text(mode),
    values,
    links: Object.entries(LINK_FLAGS).flatMap(([flag, link]) =>
      input.list(flag).map((to) => ({ ...link, to })),
    ),
    unlink: input.list('unlink'),
    evidenceSummary: input.text('evidence-summary'),
    check,
    removeCheck: input.has('remove-check'),
    confirm: mode === 'confirm',
    autoLink: !input.has('no-auto-link'),
    subfolder: input.text('in'),
    dryRun: input.has('dry-run'),
  });
  return { json: result, text: recordedText(kind, result, mode), warnings: result.warnings };
}

export const decide: Command = {
  args: '[title]',
  options: { '--reasoning <text>': 'Why; - reads stdin', ...OPTIONS },
  examples: [
    'recon decide "Commands return ExitError" --reasoning "main sets the exit code in one place" --affects internal/cli --affects-symbol ExitError',
    'recon decide "The CLI never opens the database" --check-type no_import --check-path internal/db --check-scope "internal/cli/**"',
    'recon decide --update 2 --confidence high --unlink internal/old',
  ],
  run: (input, context) => run(DECISION, input, context),
};

export const pattern: Command = {
  args: '[title]',
  options: {
    '--description <text>': 'What to do, and why; - reads stdin',
    '--reasoning <text>': 'Another name for --description',
    '--example <text>': 'Code that shows it; - reads stdin',
    ...OPTIONS,
  },
  examples: [
    'recon pattern "Wrap errors with context" --example \'fmt.Errorf("open: %w", err)\' --affects internal --reinforces decision:1',
  ],
  run: (input, context) => run(PATTERN, input, context),
};
