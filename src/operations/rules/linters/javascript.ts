/** dependency-cruiser and ESLint. */
import type { Check, Exception } from '../../../records/evidence.ts';
import {
  AND_BELOW,
  beside,
  type Foreign,
  globOfRegex,
  inexact,
  knowOnly,
  type Linter,
  type Source,
  type Table,
  table,
  tables,
  words,
} from './linter.ts';

const SCRIPTS = '**/*.{js,jsx,mjs,cjs,ts,tsx,mts,cts,vue,svelte}';

function cruiserChecks(source: Source, options: Table, rule: Table): Check[] {
  const [from, to] = [table(rule.from), table(rule.to)];
  if (rule.module || from.orphan) inexact('it looks for unused code');
  knowOnly(rule, 'name', 'comment', 'severity', 'from', 'to', 'scope');
  knowOnly(from, 'path', 'pathNot');
  knowOnly(to, 'path', 'pathNot', 'circular', 'reachable', 'dependencyTypesNot');
  if (rule.severity !== 'error') inexact('it does not fail the check');
  if (rule.scope === 'folder') inexact('it is about folders');
  if (to.reachable === false) inexact('it looks for unused code');
  if (words(to.dependencyTypesNot).some((type) => type !== 'type-only'))
    inexact('it asks for the type of a dependency');
  const globs = (regexes: unknown) => words(regexes).map((one) => beside(source, globOfRegex(one)));
  const targets = (regexes: unknown) =>
    words(regexes).map((regex) => {
      const [, outside] = /^\^?node_modules\/(.+)/.exec(regex) ?? [];
      return outside ? globOfRegex(`^${outside}`) : beside(source, globOfRegex(regex));
    });
  const left = table(options.exclude).path ?? options.exclude;
  const unseen = typeof left === 'string' || Array.isArray(left) ? left : [];
  const except: Exception[] = [...globs(from.pathNot), ...globs(unseen)];
  const shared = {
    scope: from.path ? globs(from.path) : beside(source, SCRIPTS),
    ignore: to.dependencyTypesNot || !options.tsPreCompilationDeps ? 'types' : undefined,
  };
  if (to.circular) {
    if (to.path || to.pathNot) inexact('it limits where a circle may lead');
    return [{ type: 'no_cycles', kind: 'file', ...shared, except }];
  }
  if (!to.path) inexact('it forbids all but some paths');
  except.push(
    ...[...targets(to.pathNot), ...targets(unseen)].map((one) => ({ from: '**', to: one })),
  );
  const transitive = to.reachable === true || undefined;
  return [{ type: 'no_import', path: targets(to.path), transitive, ...shared, except }];
}

export const DEPENDENCY_CRUISER: Linter = {
  name: 'dependency-cruiser',
  files: /^\.dependency-cruiser\.(json|[cm]?js)$/,
  sign: /\b(forbidden|ruleSetUsed)["']?\s*:/,
  rules(source) {
    const { summary } = source.data;
    const config = summary ? table(summary, 'ruleSetUsed') : source.data;
    const options = table(summary ? table(summary).optionsUsed : config.options);
    return [
      ...tables(config.forbidden).map((rule) => ({
        name: String(rule.name ?? 'unnamed'),
        reason: rule.comment,
        checks: () => cruiserChecks(source, options, rule),
      })),
      ...['allowed', 'required', 'extends']
        .filter((key) => words(config[key]).length > 0)
        .map((name) => ({ name, checks: () => inexact(`Recon does not read "${name}"`) })),
    ];
  },
};

const ESLINT_RULES = ['no-restricted-imports', '@typescript-eslint/no-restricted-imports'];

function restrictionsOf(
  source: Source,
  setting: unknown,
  files: Pick<Check, 'scope' | 'except'>,
): Foreign[] {
  const [severity, ...given] = [setting].flat();
  const entries = (key: string, name: string) =>
    given
      .map((one) => (table(one).paths || table(one).patterns ? table(one) : { paths: [one] }))
      .flatMap((one: Table) => one[key] ?? [])
      .map((one) => (typeof one === 'string' ? { [name]: one } : table(one)));
  const restriction = (entry: Table, path: string[], more: Exception[]): Foreign => ({
    name: `Do not import ${words(entry.name ?? entry.group ?? entry.regex).join(', ')}${files.scope === beside(source, SCRIPTS) ? '' : ` in ${files.scope}`}`,
    reason: entry.message,
    checks() {
      knowOnly(entry, 'name', 'group', 'message', 'allowTypeImports', 'importNames');
      const names = entry.importNames ? words(entry.importNames) : undefined;
      if (names?.includes('default')) inexact('it names the default export');
      if (severity !== 'error' && severity !== 2) inexact('it does not fail the check');
      if (path.some((one) => /^(\*\*\/)?[.!/]/.test(one)))
        inexact('it is about how a path is spelled, and Recon asks where it leads');
      const ignore = entry.allowTypeImports ? ['dynamic', 'types'] : 'dynamic';
      return [
        {
          type: 'no_import',
          path,
          names,
          ignore,
          scope: files.scope,
          except: [...(files.except ?? []), ...more],
        },
      ];
    },
  });
  return [
    ...entries('paths', 'name').map((entry) =>
      restriction(entry, words(entry.name), [{ from: '**', to: `${entry.name}/*${AND_BELOW}` }]),
    ),
    ...entries('patterns', 'group').map((entry) =>
      restriction(
        entry,
        words(entry.group).map(
          (one) => (one.includes('/') ? one.replace(/\/\*+$/, '/*') : `**/${one}`) + AND_BELOW,
        ),
        [],
      ),
    ),
  ];
}

export const ESLINT: Linter = {
  name: 'eslint',
  files: /^(\.eslintrc(\.(json|ya?ml|c?js))?|eslint\.config\.[cm]?[jt]s)$/,
  // A comment names the rule too, without quotes, and so does a list of suppressions, with an object.
  sign: /no-restricted-imports(?=["'`]|[ \t]*:)(?!"\s*:\s*\{)/,
  rules(source) {
    const { data } = source;
    const blocks = [data, ...tables(data.overrides), ...tables(data.list)];
    const globs = (value: unknown) =>
      words(value).map((one) =>
        beside(source, one.replace(/\/$/, '').includes('/') || data.list ? one : `**/${one}`),
      );
    const ignored = blocks.flatMap((block) =>
      globs(block.ignorePatterns ?? (block.rules || block.files ? [] : block.ignores)),
    );
    return ESLINT_RULES.flatMap((name) => {
      const setting = blocks.filter((block) => name in table(block.rules));
      // A later block replaces the rule's options in its own files.
      return setting.flatMap((block, at) =>
        setting.slice(at + 1).some(({ files }) => !files)
          ? []
          : restrictionsOf(source, table(block.rules)[name], {
              scope: block.files ? globs(block.files) : beside(source, SCRIPTS),
              except: [
                ...ignored,
                ...globs(block.excludedFiles ?? block.ignores),
                ...setting.slice(at + 1).flatMap(({ files }) => globs(files)),
              ],
            }),
      );
    });
  },
};
