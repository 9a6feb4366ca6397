import type { Check, Component } from '../../../records/evidence.ts';
import {
  beside,
  globOfRegex,
  inexact,
  knowOnly,
  type Linter,
  type Source,
  table,
  tables,
  words,
} from './linter.ts';

function layersOf(source: Source): Check[] {
  const config = table(source.data.deptrac ?? source.data.parameters);
  if (source.data.imports) inexact('its config imports another');
  knowOnly(config, 'paths', 'exclude_files', 'layers', 'ruleset', 'formatters', 'cache_file');
  const scope = words(config.paths ?? 'src').map((path) => beside(source, `${path}/**/*.php`));
  const ruleset = table(config.ruleset);
  /** `+Name` also allows what that layer may use. */
  const usedBy = (name: string, seen: string[]): string[] =>
    words(ruleset[name]).flatMap((other) =>
      other.startsWith('+') && !seen.includes(other)
        ? [other.slice(1), ...usedBy(other.slice(1), [...seen, other])]
        : other.replace(/^\+/, ''),
    );
  const layers = tables(config.layers).map(({ name, collectors }): [string, Component] => {
    const places = tables(collectors).map(({ type, value, regex }) =>
      type === 'directory'
        ? globOfRegex(String(value ?? regex).replace(/^\.\//, ''))
        : inexact(`the layer ${name} has a collector of the type "${type}", and not of folders`),
    );
    return [String(name), { in: places, uses: [...usedBy(String(name), []), 'the rest'] }];
  });
  const rest = { in: beside(source, '**'), uses: layers.map(([name]) => name) };
  const except = words(config.exclude_files).map((regex) =>
    globOfRegex(regex.replace(/^#(.*)#$/, '$1')),
  );
  return [
    {
      type: 'components',
      scope,
      components: { 'the rest': rest, ...Object.fromEntries(layers) },
      except,
    },
  ];
}

export const DEPTRAC: Linter = {
  name: 'deptrac',
  files: /^(deptrac|depfile)\.ya?ml$/,
  sign: /ruleset/,
  rules: (source) => [
    { name: 'Layers use only what the ruleset allows', checks: () => layersOf(source) },
  ],
};
