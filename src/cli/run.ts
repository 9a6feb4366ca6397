import { resolve } from 'node:path';
import { checkInput } from '../operations/contract/check-input.ts';
import type { Suggested } from '../operations/record/suggest.ts';
import { Session } from '../operations/session.ts';
import { explain, spellInputs } from '../platform/errors.ts';
import { flatten, type Lines } from '../render/parts/lines.ts';
import { forTerminal, red, safeJson, wrapped, yellow } from '../render/parts/terminal.ts';
import { render } from '../render/render.ts';
import type { BuiltIn, Io, Output, Stream } from './command.ts';
import { spelledIn } from './flags.ts';
import { parseWords } from './parse.ts';
import { progressOn } from './progress.ts';
import { select } from './select.ts';
import { walkSuggestions } from './suggest-walk.ts';

/** What is known of a command line so far, for whatever has to be printed at its end. */
interface Known {
  json: boolean;
  session?: Session;
  spell(input: string): string;
  adds?: 'notices' | 'broken_files';
}

/** Runs one command line and returns its exit code. It never throws. */
export async function run(argv: string[], io: Io): Promise<number> {
  const print = (stream: Stream, lines: Lines) => printTo(io, stream, lines);
  const known: Known = { json: argv.includes('--json'), spell: (input) => input };
  let exitCode: number;
  try {
    const output = await outputOf(argv, io, known);
    if (known.json && output.json !== undefined) io.stdout.write(`${safeJson(output.json)}\n`);
    else if (output.raw !== undefined) io.stdout.write(output.raw);
    else print(io.stdout, output.text);
    print(
      io.stderr,
      output.warnings?.map((warning) => `${yellow('warning:')} ${warning}`),
    );
    exitCode = output.exitCode ?? 0;
  } catch (thrown) {
    const error = explain(thrown);
    const { code, details, cause = error } = error;
    const message = spellInputs(error.message, known.spell);
    const told =
      known.json && tryWriting(io.stdout, safeJson({ error: { code, message, details } }));
    if (!told) print(io.stderr, `${red('error:')} ${message}`);
    if (io.env.RECON_DEBUG && cause instanceof Error) print(io.stderr, cause.stack);
    exitCode = error.exitCode;
  }
  try {
    const workspace = known.adds && known.session?.synced;
    if (workspace) {
      const { noticesFor } = await import('./notices.ts');
      print(io.stderr, await noticesFor(workspace, known.adds === 'notices'));
    }
  } catch {
    // The command has given its answer. Notices that cannot be read now come with the next one.
  }
  await known.session?.close();
  return exitCode;
}

async function outputOf(argv: string[], io: Io, known: Known): Promise<Output> {
  const { command, words, help } = await select(argv);
  if (!command) return { json: { help: forTerminal(flatten(help).join('\n'), false) }, text: help };
  const sessionAt = (folder: string) =>
    new Session(resolve(io.cwd, folder), io.env, 'Restart the server.');
  // Not if the words may name another folder, ask for help, or make it wait for stdin.
  const isPlain = !words.some((word) => /^-(C|h$|-help$|$)/.test(word));
  const early = command.readsFirst && isPlain ? sessionAt('.').lookAhead() : undefined;
  const declared = await command.load();
  const { given, folder = '.', ...wanted } = parseWords(command.name, declared.inputs, words);
  if (wanted.help) return { text: (await import('./help.ts')).commandHelp(command.name, declared) };
  for (const [input, { stdin }] of Object.entries(declared.inputs)) {
    if (stdin && given[input] === '-') given[input] = io.readStdin();
  }
  const session = early ?? sessionAt(folder);
  const spell = (input: string) => spelledIn(declared.inputs, input);
  Object.assign(known, { json: wanted.json, session, spell });
  if (!command.operation)
    return (declared as BuiltIn).run(checkInput(declared.inputs, given), session, io);

  const reported = 'reportsProblems' in declared && declared.reportsProblems;
  if (reported !== 'all') known.adds = reported ? 'broken_files' : 'notices';
  const progress = progressOn(io.stderr);
  session.workspace.budget.onProgress = progress.update;
  const performed = await session
    .perform(command.operation, given, { spell })
    .finally(progress.clear);
  const { operation, input, result } = performed;
  const isWalk =
    command.operation === 'suggest' &&
    !wanted.json &&
    Object.keys(given).every((name) => name === 'limit');
  if (isWalk && io.readKey && (result as Suggested).results.length > 0)
    return {
      text: await walkSuggestions(
        result as Suggested,
        session,
        (lines) => printTo(io, io.stdout, lines),
        io.readKey,
      ),
    };
  const rendered = await render(performed);
  return { ...rendered, json: result, exitCode: operation.fails?.(result, input) ? 2 : 0 };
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

function printTo({ env }: Io, stream: Stream, lines: Lines): void {
  const all = flatten(lines);
  const width = all.length > 0 && stream.width?.();
  const text = (width ? all.flatMap((line) => wrapped(line, width)) : all)
    .map((line) => `${line}\n`)
    .join('');
  const colour = stream.isTerminal && !env.NO_COLOR && env.TERM !== 'dumb';
  if (text) stream.write(forTerminal(text, colour));
}
