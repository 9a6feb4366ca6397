import { execFileSync } from 'node:child_process';
import { copyFileSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';

/** What a compiler says. A ref is `<file>:<Type.member>`, and a line is `<file>\t<number>`. */
export interface Compiled {
  declares: string[];
  /** `<caller>\t<callee>`. */
  calls: string[];
  /** Lines that it could not make sense of, mostly for want of a library. */
  error: string[];
  /** Lines that `#if` turns off. */
  skipped: string[];
}

function run(command: string, args: string[], cwd: string, paths: string[] = []): string {
  return execFileSync(command, args, {
    cwd,
    input: paths.join('\n'),
    encoding: 'utf8',
    maxBuffer: 2 ** 30,
  });
}

function javac(dir: string, paths: string[], withCalls: boolean): string {
  const sources = paths.filter((path) => !path.endsWith('-info.java'));
  return run(
    'java',
    [join(import.meta.dirname, 'Symbols.java'), ...(withCalls ? ['calls'] : [])],
    dir,
    sources,
  );
}

/** Uses the compiler's own libraries from the SDK, so that no package need be fetched. */
export function roslyn(
  dir: string,
  paths: string[],
  withCalls: boolean,
  source = 'Symbols.cs',
): string {
  const [, version = '', sdks = ''] =
    /(\S+) \[(.*)\]\s*$/.exec(run('dotnet', ['--list-sdks'], dir)) ?? [];
  const compiler = join(sdks, version, 'Roslyn', 'bincore');
  const newestIn = (folder: string) => join(folder, readdirSync(folder).sort().at(-1) ?? '');
  const packs = ['NETCore', 'AspNetCore'].map((name) =>
    newestIn(join(newestIn(join(dirname(sdks), 'packs', `Microsoft.${name}.App.Ref`)), 'ref')),
  );
  const build = mkdtempSync(join(tmpdir(), 'recon-roslyn-'));
  try {
    const own = ['Microsoft.CodeAnalysis.dll', 'Microsoft.CodeAnalysis.CSharp.dll'];
    for (const name of own) copyFileSync(join(compiler, name), join(build, name));
    const [core = ''] = packs;
    const system = readdirSync(core).filter((name) => name.endsWith('.dll'));
    const references = [...own, ...system.map((name) => join(core, name))].map(
      (path) => `-r:${path}`,
    );
    run(
      'dotnet',
      [
        join(compiler, 'csc.dll'),
        ...references,
        '-out:Symbols.exe',
        join(import.meta.dirname, source),
      ],
      build,
    );
    const framework = {
      name: 'Microsoft.NETCore.App',
      version: `${Number.parseInt(version, 10)}.0.0`,
    };
    writeFileSync(
      join(build, 'Symbols.runtimeconfig.json'),
      JSON.stringify({ runtimeOptions: { framework } }),
    );
    return run('dotnet', [join(build, 'Symbols.exe'), ...(withCalls ? packs : [])], dir, paths);
  } finally {
    rmSync(build, { recursive: true, force: true });
  }
}

const COMPILERS: Record<string, typeof javac> = { java: javac, csharp: roslyn };

/** Undefined for a language with no compiler here. */
export function compile(
  language: string,
  ...given: Parameters<typeof javac>
): Compiled | undefined {
  const lines = COMPILERS[language]?.(...given).split(/\r?\n/);
  const of = (tag: string) =>
    lines?.filter((line) => line.startsWith(tag)).map((line) => line.slice(tag.length + 1)) ?? [];
  return (
    lines && {
      declares: of('declares'),
      calls: of('calls'),
      error: of('error'),
      skipped: of('skipped'),
    }
  );
}
