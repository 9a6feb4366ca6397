import { CHECK_TYPE_NAMES } from '../../analysis/checks/check-types.ts';
import { badInput, named } from '../../platform/errors.ts';
import { DECISION, type Kind, PATTERN } from '../../records/kinds.ts';
import { type Summary, summaryOf } from '../../tables/queries/summary.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { allowOnly, givenIn, oneOf } from '../contract/check-input.ts';
import {
  count,
  DRY_RUN,
  flag,
  grouped,
  type InputOf,
  optionalArgument,
  prose,
  text,
  texts,
} from '../contract/inputs.ts';
import { operation } from '../contract/operation.ts';
import { CHECK_FLAGS } from './check-flags.ts';
import type { EdgeRequest } from './edge-targets.ts';

const EDGE_INPUTS = {
  affects: texts('ref', 'A folder, file or other ref that it governs'),
  affectsSymbol: texts('name', 'A symbol that it governs'),
  evidencedBy: texts('ref', 'Code or a record that bears it out'),
  fromThought: texts('ref', 'The thought that led to it'),
  supersedes: texts('ref', 'A record that it replaces'),
  contradicts: texts('ref', 'A record that it is at odds with'),
  reinforces: texts('ref', 'A record that it supports'),
  related: texts('ref', 'Anything related'),
  relatedDecision: texts('ref', 'A related decision'),
  relatedPattern: texts('ref', 'A related pattern'),
};

/** The relation that each of those adds, and what its target is if the input says. */
const EDGES: Record<keyof typeof EDGE_INPUTS, Omit<EdgeRequest, 'to'>> = {
  affects: { relation: 'affects' },
  affectsSymbol: { relation: 'affects', type: 'symbol' },
  evidencedBy: { relation: 'evidenced_by' },
  fromThought: { relation: 'evidenced_by', type: 'thought' },
  supersedes: { relation: 'supersedes' },
  contradicts: { relation: 'contradicts' },
  reinforces: { relation: 'reinforces' },
  related: { relation: 'related' },
  relatedDecision: { relation: 'related', type: 'decision' },
  relatedPattern: { relation: 'related', type: 'pattern' },
};

const INPUTS = {
  title: { ...optionalArgument(text('text', 'One line that states it')), alsoFlag: true as const },
  confidence: text('level', 'high, medium (default) or low'),
  status: text('status', 'active (default), proposed, rejected or archived; with --list, a filter'),
  ...grouped('Links', { ...EDGE_INPUTS, noAutoLink: flag('Do not link what the text names') }),
  ...grouped('A rule (`recon rule add` has shorter flags)', {
    evidenceSummary: text('text', 'What the rule, or other evidence, shows'),
    checkType: text('type', CHECK_TYPE_NAMES.join(', ')),
    ...CHECK_FLAGS,
    acceptExisting: flag('Let the violations that are there now pass, and fail on any new one'),
    checkSpec: text('json', 'The whole rule as JSON'),
  }),
  in: text('subfolder', 'Put the new file in a subfolder'),
  dryRun: DRY_RUN,
  ...grouped('Records that exist', {
    list: flag('List them'),
    unlinked: flag('With --list: only those tied to no code'),
    limit: count('With --list: records to show as text (default 200)'),
    update: text('ref', 'Change one, with the inputs above'),
    unlink: texts('ref', 'With --update: remove the edges to this'),
    removeCheck: flag(
      'With --update: remove the rule that the --check- flags describe, or the only one',
    ),
    confirm: text('ref', 'Note that it is still true today'),
    archive: text('ref', 'Retire one and keep its file'),
    remove: text('ref', 'Delete one, and the edges to it'),
  }),
};

type Input = InputOf<typeof INPUTS>;

/** `recon decide list` was surely meant as a command. */
const COMMAND_WORDS = /^(list|ls|show|help|add|new|update|edit|confirm|archive|remove|delete|rm)$/;

/** Which of the operation's jobs the input asks for. Without one, it creates a record. */
export function modeOf(input: Input) {
  return (
    oneOf(input, 'list', 'update', 'confirm', 'archive', 'remove') ??
    (input.unlinked ? 'list' : undefined)
  );
}

async function listed(workspace: Workspace, kind: Kind, input: Input): Promise<Summary[]> {
  allowOnly(input, 'list', 'unlinked', 'status', 'limit');
  const { listRecords } = await import('../typed/listing.ts');
  return workspace.read(async (db) => {
    return listRecords(db, [kind], input).map((ref) => summaryOf(db, ref));
  });
}

async function change(
  workspace: Workspace,
  kind: Kind,
  input: Input,
  prose: Record<string, string | undefined>,
) {
  const mode = modeOf(input);
  if (input.limit !== undefined) throw badInput(`${named('limit')} goes with ${named('list')}.`);
  if (mode && mode !== 'update') allowOnly(input, mode, 'dryRun');
  if (mode === 'remove') {
    return (await import('./remove.ts')).removeRecord(workspace, kind, input.remove ?? '');
  }
  if (
    COMMAND_WORDS.test(input.title ?? '') &&
    givenIn(input).every((name) => /^(title|status|dryRun)$/.test(name))
  ) {
    const advice = `\`recon list ${kind.folder}\` lists them. For a record with this title, give its reason too.`;
    throw badInput(
      `"${input.title}" looks like a command, so no ${kind.name} was recorded. ${advice}`,
    );
  }
  const { title, confidence } = input;
  const checkKeys = Object.entries(input).filter(([name]) => /^check[A-Z]/.test(name));
  return (await import('./record.ts')).writeRecord(workspace, kind, {
    ...input,
    update: input.update ?? input.confirm ?? input.archive,
    values: { title, status: mode === 'archive' ? 'archived' : input.status, confidence, ...prose },
    links: Object.entries(EDGES).flatMap(([name, edge]) =>
      input[name as keyof typeof EDGES].map((to) => ({ ...edge, to })),
    ),
    check: Object.fromEntries(
      checkKeys.map(([name, value]) => [name.slice('check'.length).toLowerCase(), value]),
    ),
    confirm: mode === 'confirm',
    autoLink: !input.noAutoLink,
    subfolder: input.in,
  });
}

export const decide = operation({
  summary: 'Record, list or change decisions',
  inputs: { reasoning: prose('Why, and what was rejected'), ...INPUTS },
  examples: [
    'recon decide "Commands return ExitError" --reasoning "main sets the exit code in one place" --affects internal/cli --affects-symbol ExitError',
    'recon decide "The CLI never opens the database" --check-type no_import --check-path internal/db --check-scope "internal/cli/**"',
    'recon decide "Only main exits" --check-type no_call --check-symbol os.Exit --check-except main.go --accept-existing',
    'recon decide --update 2 --confidence high --unlink internal/old',
  ],
  async run(workspace, input) {
    if (modeOf(input) === 'list') return { decisions: await listed(workspace, DECISION, input) };
    return change(workspace, DECISION, input, { reasoning: input.reasoning });
  },
});

export const pattern = operation({
  summary: 'Record, list or change patterns',
  inputs: {
    description: prose('What to do, and why'),
    reasoning: prose('Another name for --description'),
    example: prose('Code that shows it'),
    ...INPUTS,
  },
  examples: [
    'recon pattern "Wrap errors with context" --example \'fmt.Errorf("open: %w", err)\' --affects internal --reinforces decision:1',
  ],
  async run(workspace, input) {
    if (modeOf(input) === 'list') return { patterns: await listed(workspace, PATTERN, input) };
    const description = input[oneOf(input, 'reasoning', 'description') ?? 'description'];
    return change(workspace, PATTERN, input, { description, example: input.example });
  },
});
