import { readFileSync } from 'node:fs';
import { dirname, join, normalize, relative } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Scratch } from '../../scratch.ts';

/** Includes by `g++ -MM`, which lists those through other headers too, and calls by `-fcallgraph-info`. */
export function gccUses(scratch: Scratch, paths: string[]): string[] {
  const folders = ['.', 'include', 'src'].map((folder) => `-I${folder}`);
  const flags = [
    '-std=c++20',
    '-xc++',
    '-w',
    ...folders,
    ...(process.env.CXXFLAGS?.split(' ') ?? []),
  ];
  return paths.flatMap((path) => {
    const needs = scratch
      .run('g++', [...flags, '-MM', '-MG', path], [0, 1])
      .split(/[\s\\]+/)
      .slice(2);
    const lines = needs.map((header) => `needs\t${path}\t${normalize(header)}`);
    const graph =
      scratch.run(
        'g++',
        [...flags, '-S', '-o', '/dev/null', '-fcallgraph-info', '-dumpbase', '.git/calls', path],
        [0, 1],
      ) + scratch.run('sh', ['-c', 'cat .git/calls.ci; rm .git/calls.ci'], [0, 1]);
    const names = new Map(
      [...graph.matchAll(/^node: \{ title: "(.*?)" label: ".*?(\w+)\(/gm)].map(
        ([, title, name]) => [title, name ?? ''],
      ),
    );
    const text = readFileSync(join(scratch.dir, path), 'utf8').split('\n');
    for (const [, callee, file, line] of graph.matchAll(
      /targetname: "(.*?)" label: "(.*?):(\d+)/g,
    )) {
      const name = names.get(callee);
      // A destructor or a macro makes calls that the line does not spell.
      if (file === path && name && text[Number(line) - 1]?.match(`\\b${name}\\(`))
        lines.push(`calls\t${path}\t${name}`);
    }
    // Code that is inlined or turned off is in no call graph.
    for (const [, name] of text.join('\n').matchAll(/(\w+) ?[(<]/g))
      lines.push(`names\t${path}\t${name}`);
    return needs.length > 0 ? [`read\t${path}`, ...lines] : [];
  });
}

interface Lsif {
  id: number;
  label: string;
  uri?: string;
  start?: { line: number; character: number };
  end?: { character: number };
  outV?: number;
  inV?: number;
  inVs?: number[];
  document?: number;
  property?: string;
}

/** Each name that rust-analyzer resolves. One that is defined in another file is a need, unless a value's type leads there. */
export function rustUses(scratch: Scratch): string[] {
  const all: Lsif[] = scratch
    .run('rust-analyzer', ['lsif', '.'])
    .split('\n')
    .map((line) => JSON.parse(line));
  const byId = new Map(all.map((item) => [item.id, item]));
  const links = (label: string) =>
    new Map(all.filter((item) => item.label === label).map((item) => [item.outV, item]));
  const [next, definitions, items] = [
    links('next'),
    links('textDocument/definition'),
    links('item'),
  ];
  const pathOf = (id: number | undefined) => {
    const uri = byId.get(id ?? -1)?.uri;
    return uri ? relative(scratch.dir, fileURLToPath(uri)) : '..';
  };
  return all
    .filter(({ label, outV }) => label === 'contains' && !pathOf(outV).startsWith('..'))
    .flatMap(({ outV, inVs = [] }) => {
      const path = pathOf(outV);
      const text = readFileSync(join(scratch.dir, path), 'utf8').split('\n');
      const lines = [
        `read\t${path}`,
        ...[...text.join('\n').matchAll(/(?<!fn )\b(\w+)(?:!?\(|::)/g)].map(
          ([, name]) => `names\t${path}\t${name}`,
        ),
      ];
      for (const id of inVs) {
        const { start = { line: 0, character: 0 }, end } = byId.get(id) ?? {};
        const line = text[start.line] ?? '';
        const [before, word, after] = [
          line.slice(0, start.character),
          line.slice(start.character, end?.character),
          line.slice(end?.character),
        ];
        const home = pathOf(items.get(definitions.get(next.get(id)?.inV)?.inV)?.document);
        if (!/^[a-z_]\w*$/i.test(word) || /\/\/|\bfn $/.test(before)) continue;
        if (after.startsWith('(')) lines.push(`calls\t${path}\t${word}`);
        const isModule = [`${word}.rs`, `${word}/mod.rs`].some((name) => home.endsWith(`/${name}`));
        const isSpelled = isModule && !/\bmod $/.test(before) && dirname(home) !== dirname(path);
        if (!before.trimEnd().endsWith('.'))
          lines.push(`${isSpelled ? 'needs' : 'may_need'}\t${path}\t${home}`);
      }
      return lines;
    });
}
