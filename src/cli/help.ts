import type { Described } from '../operations/contract/operation.ts';
import { groupBy } from '../platform/collections.ts';
import { columns, type Lines, paragraphs, section } from '../render/parts/lines.ts';
import { bold } from '../render/parts/terminal.ts';
import type { Command } from './commands.ts';
import { COMMANDS } from './commands.ts';
import { GLOBAL_INPUTS, inputRows, usageOf } from './flags.ts';

const FIRST_STEPS = [
  ['recon init', 'Set this repository up'],
  ['recon decide "<title>" --affects <path>', 'Record why the code is the way it is'],
  ['recon why <path | symbol>', 'See what governs some code before you change it'],
  ['recon rule discover', 'Find the rules that the code already keeps'],
  ['recon list', 'List what has been recorded'],
  ['recon diff main...', 'Review what a branch does to the knowledge'],
  ['recon verify', 'Check that every record still fits the code'],
  ['recon heal', 'Rewrite refs to follow code that moved'],
];

export function overview(): Lines {
  const groups = groupBy(
    COMMANDS.filter(({ group }) => group),
    ({ group }) => group,
  );
  const rows = [...groups].flatMap(([group = '', entries]) => {
    const names = entries.map(({ name }) => name.split(' '));
    const single = names.filter((words) => words.length === 1).flat();
    const families = groupBy(
      names.filter((words) => words.length > 1),
      ([first]) => first,
    );
    const lines = [...families].map(
      ([first, members]) => `${first} ${members.map(([, second]) => second).join('|')}`,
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
    section(bold('Arguments and flags'), columns(inputRows({ ...inputs, ...GLOBAL_INPUTS }))),
    section(bold('Examples'), examples),
  );
}
