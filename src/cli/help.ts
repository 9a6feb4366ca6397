import type { Parameter } from '../operations/contract/inputs.ts';
import type { Described } from '../operations/contract/operation.ts';
import { groupBy } from '../platform/collections.ts';
import { columns, type Lines, paragraphs, section } from '../render/parts/lines.ts';
import { bold, unbroken } from '../render/parts/terminal.ts';
import type { Command } from './commands.ts';
import { COMMANDS } from './commands.ts';
import { GLOBAL_INPUTS, inputRows, usageOf } from './flags.ts';

const FIRST_STEPS = [
  ['recon adopt', 'Set up, and read your AGENTS.md and ADRs'],
  ['recon why <path>', 'See what governs some code before you change it'],
  ['recon rule discover', 'Find the rules that the code already keeps'],
  ['recon rule add', 'Make a convention a rule that is checked'],
  ['recon diff main...', 'Review what a branch does to rules and decisions'],
  ['recon verify', 'Check every rule and link, as CI does'],
  ['recon decide "<title>"', 'Record why the code is the way it is'],
];

/** The main job comes first. */
const GROUPS = [
  'Ask',
  'Rules',
  'Review',
  'Record',
  'Upstreams',
  'Set up',
  'Flows',
  'Entities',
  'Thoughts',
];

export function overview(): Lines {
  const groups = groupBy(
    COMMANDS.filter(({ group }) => group),
    ({ group }) => group,
  );
  const rows = GROUPS.flatMap((group) => {
    const entries = groups.get(group) ?? [];
    const names = entries.map(({ name }) => name.split(' '));
    const single = names.filter((words) => words.length === 1).flat();
    const families = groupBy(
      names.filter((words) => words.length > 1),
      ([first]) => first,
    );
    const lines = [...families].map(
      ([first, members]) => `${first} ${members.map(([, second]) => second).join(' | ')}`,
    );
    return [single.join(', '), ...lines]
      .filter(Boolean)
      .map((line, at) => [at === 0 ? group : '', line]);
  });
  return paragraphs(
    "Recon keeps a repository's decisions in git, linked to the code and checked as it moves.",
    section(bold('Start with these'), columns(FIRST_STEPS)),
    section(bold('All commands'), columns(rows)),
    '`recon <command> --help` explains each. All take --json and -C <dir>.',
  );
}

export async function familyHelp(commands: Command[]): Promise<Lines> {
  const rows = commands.map(async ({ name, load }) => [`recon ${name}`, (await load()).summary]);
  return section(bold('Commands'), columns(await Promise.all(rows)));
}

export function commandHelp(name: string, { summary, about, inputs, examples }: Described): Lines {
  return paragraphs(
    [`${summary}.`, about],
    section(bold('Usage'), `recon ${name} ${usageOf(inputs)}`.trim()),
    section(bold('Examples'), examples.map(unbroken)),
    ...[
      ...groupBy(
        Object.entries({ ...inputs, ...GLOBAL_INPUTS }),
        ([, { group }]: [string, Parameter]) => group,
      ),
    ]
      .sort(([a], [b]) => Number(a !== undefined) - Number(b !== undefined))
      .map(([group = 'Arguments and flags', own]) =>
        section(bold(group), columns(inputRows(Object.fromEntries(own)))),
      ),
  );
}
