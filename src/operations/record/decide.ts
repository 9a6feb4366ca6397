import { badInput } from '../../platform/errors.ts';
import { DECISION, type Kind, PATTERN } from '../../records/kinds.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { allowOnly, givenIn, oneOf } from '../contract/check-input.ts';
import {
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
  status: text('status', 'active (default), proposed, rejected or archived'),
  ...grouped('Links', { ...EDGE_INPUTS, noAutoLink: flag('Do not link what the text names') }),
  in: text('subfolder', 'Put the new file in a subfolder'),
  dryRun: DRY_RUN,
  ...grouped('Records that exist', {
    update: text('ref', 'Change one, with the inputs above'),
    unlink: texts('ref', 'With --update: remove the edges to this'),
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
  return oneOf(input, 'update', 'confirm', 'archive', 'remove');
}

async function change(
  workspace: Workspace,
  kind: Kind,
  input: Input,
  prose: Record<string, string | undefined>,
) {
  const mode = modeOf(input);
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
  return (await import('./record.ts')).writeRecord(workspace, kind, {
    unlink: input.unlink,
    update: input.update ?? input.confirm ?? input.archive,
    values: { title, status: mode === 'archive' ? 'archived' : input.status, confidence, ...prose },
    links: Object.entries(EDGES).flatMap(([name, edge]) =>
      input[name as keyof typeof EDGES].map((to) => ({ ...edge, to })),
    ),
    confirm: mode === 'confirm',
    autoLink: !input.noAutoLink,
    subfolder: input.in,
  });
}

export const decide = operation({
  summary: 'Record or change decisions',
  inputs: { reasoning: prose('Why, and what was rejected'), ...INPUTS },
  examples: [
    'recon decide "Commands return ExitError" --reasoning "main sets the exit code in one place" --affects internal/cli --affects-symbol ExitError',
    'recon decide --update 2 --confidence high --unlink internal/old',
  ],
  run: (workspace, input) => change(workspace, DECISION, input, { reasoning: input.reasoning }),
});

export const pattern = operation({
  summary: 'Record or change patterns',
  inputs: {
    description: prose('What to do, and why'),
    example: prose('Code that shows it'),
    ...INPUTS,
  },
  examples: [
    'recon pattern "Wrap errors with context" --example \'fmt.Errorf("open: %w", err)\' --affects internal --reinforces decision:1',
  ],
  run: (workspace, input) =>
    change(workspace, PATTERN, input, { description: input.description, example: input.example }),
});
