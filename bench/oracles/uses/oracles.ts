import { join } from 'node:path';
import type { Scratch } from '../../scratch.ts';
import { roslyn } from '../compilers.ts';
import { gccUses, rustUses } from './native.ts';
import { typescriptUses } from './typescript.ts';

/**
 * A language's own tools print lines of a tag, a file and what that file does:
 *
 *     read      the tool read all of it
 *     needs     it imports or names something of this other file
 *     may_need  it may do so, so no rule about that is known to hold
 *     calls     it calls a function or a method of this name
 *     names     it uses this name in another way, which may be a reference to a function
 */
export interface Oracle {
  files: RegExp;
  /** Its needs include those through other files. */
  transitive?: true;
  ask(scratch: Scratch, paths: string[]): string[];
}

const here = (name: string) => join(import.meta.dirname, name);

const program = (files: RegExp, command: string, args: (dir: string) => string[]): Oracle => ({
  files,
  ask: (scratch, paths) =>
    scratch.run(command, args(scratch.dir), [0], paths.join('\n')).split('\n'),
});

export const ORACLES: Record<string, Oracle> = {
  go: program(/\.go$/, 'go', (dir) => [
    'run',
    '-C',
    here('.'),
    '-exec',
    `env -C ${dir}`,
    'uses.go',
  ]),
  typescript: { files: /\.[cm]?[jt]sx?$/, ask: ({ dir }, paths) => typescriptUses(dir, paths) },
  python: program(/\.py$/, 'python3', () => [here('uses.py')]),
  java: program(/(?<!-info)\.java$/, 'java', () => [here('Uses.java')]),
  csharp: {
    files: /\.cs$/,
    ask: ({ dir }, paths) => roslyn(dir, paths, true, 'uses/Uses.cs').split('\n'),
  },
  // CLASSPATH must have the jars of the Kotlin compiler.
  kotlin: program(/\.kt$/, 'java', () => [here('KotlinUses.java')]),
  rust: { files: /\.rs$/, ask: rustUses },
  cpp: { files: /\.(cc|cpp|h|hpp)$/, transitive: true, ask: gccUses },
  ruby: program(/\.rb$/, 'ruby', () => [here('uses.rb')]),
  php: program(/\.php$/, 'php', () => [here('uses.php')]),
};
