import { badInput } from '../platform/errors.ts';
import { VERSION } from '../platform/installation.ts';
import { didYouMean } from '../platform/suggest.ts';
import type { Lines } from '../render/parts/lines.ts';
import { COMMANDS, type Command } from './commands.ts';

/** What newcomers try first, and the command that does it. */
const GUESSES = new Map([
  ['adr list', 'list decisions'],
  ['adr show', 'show <ref>'],
  ['adr accept', 'adr status <ref> accepted'],
  ['adr reject', 'adr status <ref> rejected'],
  ['adr supersede', 'adr new <title> --supersedes <ref>'],
  ['rule show', 'show <record>'],
  ['rule update', 'rule edit <record>'],
  ['rule delete', 'rule remove <record>'],
  ['search', 'recall <text>'],
  ['link', 'edges --create --from <record> --relation affects --to <ref>'],
  ['unlink', 'edges --delete --from <record> --relation affects --to <ref>'],
  ['undo', 'snapshot list`, and then `recon snapshot restore <checkpoint>'],
]);

/** Finds the command, which may be two words, behind any global flags. */
export async function select(
  argv: string[],
): Promise<{ command?: Command; words: string[]; help?: Lines }> {
  let at = 0;
  while (argv[at] === '--json' || argv[at] === '-C') at += argv[at] === '-C' ? 2 : 1;
  const asksHelp = argv[at] === 'help';
  const [first, second] = argv.slice(asksHelp ? at + 1 : at);
  const command =
    COMMANDS.find(({ name }) => name === `${first} ${second}`) ??
    COMMANDS.find(({ name }) => name === first);
  if (command) {
    const rest = asksHelp ? ['--help'] : argv.slice(at + command.name.split(' ').length);
    return { command, words: [...argv.slice(0, at), ...rest] };
  }
  if (first === '--version' || first === '-v') return { words: [], help: VERSION };
  const { familyHelp, overview } = await import('./help.ts');
  if (first === undefined || first === '--help' || first === '-h') {
    return { words: [], help: overview() };
  }
  const guess = [`${first} ${second}`, first].find((words) => GUESSES.has(words));
  if (guess) throw badInput(`There is no command "${guess}". Use \`recon ${GUESSES.get(guess)}\`.`);
  const family = COMMANDS.filter(({ name }) => name.startsWith(`${first} `));
  if (family.length > 0 && (asksHelp || second === '--help' || second === '-h')) {
    return { words: [], help: await familyHelp(family) };
  }
  if (family.length > 0) {
    const names = family.map(({ name }) => name.slice(first.length + 1));
    throw badInput(
      `\`recon ${first}\` needs one of: ${names.join(', ')}.${didYouMean(second ?? '', names)}`,
    );
  }
  const inFamily = COMMANDS.find(({ name }) => name.endsWith(` ${first}`))?.name;
  const hint = inFamily
    ? ` Did you mean "${inFamily}"?`
    : didYouMean(
        first,
        COMMANDS.map(({ name }) => name.split(' ')[0] ?? ''),
      );
  throw badInput(`There is no command "${first}".${hint} See \`recon --help\`.`);
}
