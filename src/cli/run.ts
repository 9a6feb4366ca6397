import { resolve } from 'node:path';
import { findRepository } from '../git/repository.ts';
import { badInput, explain } from '../platform/errors.ts';
import { VERSION } from '../platform/installation.ts';
import { didYouMean } from '../platform/suggest.ts';
import { flatten, type Lines } from '../render/parts/layout.ts';
import { noticesFor } from '../render/parts/problem-text.ts';
import { forTerminal, red, safeJson, yellow } from '../render/parts/terminal.ts';
import { Workspace } from '../workspace/workspace.ts';
import { CATALOGUE, type Entry } from './catalogue.ts';
import type { Context, Output } from './command.ts';
import { parseInput } from './parse.ts';
import { progressOn } from './progress.ts';

export interface Stream {
  write(text: string): void;
  isTerminal: boolean;
}

/** The process, as far as a command may touch it. */
export interface Io extends Omit<Context, 'workspace'> {
  stdout: Stream;
  stderr: Stream;
}

/** Runs one command line and returns its exit code. It never throws. */
export async function run(argv: string[], io: Io): Promise<number> {
  const print = (stream: Stream, lines: Lines) => {
    const text = flatten(lines)
      .map((line) => `${line}\n`)
      .join('');
    const colour = stream.isTerminal && !io.env.NO_COLOR && io.env.TERM !== 'dumb';
    if (text) stream.write(forTerminal(text, colour));
  };
  const progress = progressOn(io.stderr);
  let json = argv.includes('--json');
  let workspace: Workspace | undefined;
  let reportsProblems = false;
  let exitCode: number;
  try {
    const { entry, words, help } = await select(argv);
    let output: Output = {
      json: { help: forTerminal(flatten(help).join('\n'), false) },
      text: help,
    };
    if (entry) {
      const command = await entry.load();
      const input = parseInput(entry.name, command, words);
      const cwd = resolve(io.cwd, input.text('C') ?? '.');
      json = input.has('json') || input.text('format') === 'json';
      reportsProblems = command.reportsProblems === true;
      const open = () => {
        workspace ??= new Workspace(findRepository(cwd, io.env));
        workspace.budget.onProgress = progress.update;
        return workspace;
      };
      if (input.has('help')) {
        print(io.stdout, (await import('./help.ts')).commandHelp(entry, command));
        return 0;
      }
      output = await command.run(input, {
        ...io,
        cwd,
        get workspace() {
          return open();
        },
      });
    }
    progress.clear();
    if (json && output.json !== undefined) io.stdout.write(`${safeJson(output.json)}\n`);
    else if (output.raw !== undefined) io.stdout.write(output.raw);
    else print(io.stdout, output.text);
    print(
      io.stderr,
      output.warnings?.map((warning) => `${yellow('warning:')} ${warning}`),
    );
    exitCode = output.exitCode ?? 0;
  } catch (thrown) {
    progress.clear();
    const error = explain(thrown);
    const { code, message, details } = error;
    const told = json && tryWriting(io.stdout, safeJson({ error: { code, message, details } }));
    if (!told) print(io.stderr, `${red('error:')} ${message}`);
    if (io.env.RECON_DEBUG && thrown instanceof Error) print(io.stderr, thrown.stack);
    exitCode = error.exitCode;
  }

  try {
    if (workspace?.hasSynced && !reportsProblems) print(io.stderr, await noticesFor(workspace));
  } catch {
    // The command has given its answer. Notices that cannot be read now come with the next one.
  }
  try {
    workspace?.close();
  } catch {
    // All that matters was committed. What is lost here is only cached.
  }
  return exitCode;
}

/** The error may be that stdout cannot be written. */
function tryWriting(stream: Stream, line: string): boolean {
  try {
    stream.write(`${line}\n`);
    return true;
  } catch {
    return false;
  }
}

/** Finds the command, which may be two words, behind any global flags. */
async function select(argv: string[]): Promise<{ entry?: Entry; words: string[]; help?: Lines }> {
  let at = 0;
  while (argv[at] === '--json' || argv[at] === '-C') at += argv[at] === '-C' ? 2 : 1;
  const asksHelp = argv[at] === 'help';
  const [first, second] = argv.slice(asksHelp ? at + 1 : at);
  const entry =
    CATALOGUE.find(({ name }) => name === `${first} ${second}`) ??
    CATALOGUE.find(({ name }) => name === first);
  if (entry) {
    const rest = asksHelp ? ['--help'] : argv.slice(at + entry.name.split(' ').length);
    return { entry, words: [...argv.slice(0, at), ...rest] };
  }
  if (first === '--version' || first === '-v') return { words: [], help: VERSION };
  const { familyHelp, overview } = await import('./help.ts');
  if (first === undefined || first === '--help' || first === '-h') {
    return { words: [], help: overview() };
  }
  const family = CATALOGUE.filter(({ name }) => name.startsWith(`${first} `));
  if (family.length > 0 && (asksHelp || second === '--help' || second === '-h')) {
    return { words: [], help: familyHelp(family) };
  }
  if (family.length > 0) {
    const names = family.map(({ name }) => name.slice(first.length + 1));
    throw badInput(
      `\`recon ${first}\` needs one of: ${names.join(', ')}.${didYouMean(second ?? '', names)}`,
    );
  }
  const inFamily = CATALOGUE.find(({ name }) => name.endsWith(` ${first}`))?.name;
  const hint = inFamily
    ? ` Did you mean "${inFamily}"?`
    : didYouMean(
        first,
        CATALOGUE.map(({ name }) => name.split(' ')[0] ?? ''),
      );
  throw badInput(`There is no command "${first}".${hint} See \`recon --help\`.`);
}
