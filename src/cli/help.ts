import { groupBy } from '../platform/collections.ts';
import { columns, type Lines, paragraphs, section } from '../render/parts/layout.ts';
import { bold } from '../render/parts/terminal.ts';
import { CATALOGUE, type Entry } from './catalogue.ts';
import type { Command } from './command.ts';
import { GLOBAL_OPTIONS } from './parse.ts';

const FIRST_STEPS = [
  ['recon init', 'Set this repository up'],
  ['recon decide "<title>" --affects <path>', 'Record why the code is the way it is'],
  ['recon why <path | symbol>', 'See what governs some code before you change it'],
  ['recon orient', 'Get an overview of the modules and their decisions'],
  ['recon snapshot diff main...', 'Review what a branch does to the knowledge'],
];

export function overview(): Lines {
  const groups = groupBy(
    CATALOGUE.filter(({ group }) => group),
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

export function familyHelp(entries: Entry[]): Lines {
  return section(
    bold('Commands'),
    columns(entries.map(({ name, summary }) => [`recon ${name}`, summary])),
  );
}

export function commandHelp({ name, summary }: Entry, command: Command): Lines {
  return paragraphs(
    [`${summary}.`, command.about],
    section(bold('Usage'), `recon ${name} ${command.args ?? ''}`.trim()),
    section(bold('Flags'), columns(Object.entries({ ...command.options, ...GLOBAL_OPTIONS }))),
    section(bold('Examples'), command.examples),
  );
}
