/** import-linter, tach and ruff. */
import { unique } from '../../../platform/collections.ts';
import { baseName } from '../../../platform/paths.ts';
import type { Check, Component } from '../../../records/evidence.ts';
import {
  beside,
  type Foreign,
  inexact,
  knowOnly,
  type Linter,
  type Source,
  type Table,
  table,
  tables,
  words,
} from './linter.ts';

const isTrue = (value: unknown) => /^true$/i.test(String(value));

/** The file or folder of a module of the repository's own. A wildcard stands for whole names. */
function placeOf(source: Source, module: string, roots = ['.', 'src', 'lib']): string | undefined {
  const { tree } = source.view;
  const path = module.replaceAll('.', '/');
  const fixed = path.replace(/\/?\*.*/, '');
  const at = (root: string, name: string) => beside(source, `${root}/${name}`).replace(/^\.\//, '');
  for (const root of roots) {
    if (tree.files.has(at(root, `${path}.py`))) return at(root, `${path}.py`);
    if (source.view.filesBelow(at(root, fixed)).some((file) => file.endsWith('.py')))
      return at(root, path);
  }
  return undefined;
}

const fromTop = (place: string) => (place.includes('/') ? place : `./${place}`);

function contractChecks(source: Source, settings: Table, contract: Table): Check[] {
  const own = (module: string) =>
    module.includes('*')
      ? inexact(`${module} has a wildcard`)
      : (placeOf(source, module) ?? inexact(`${module} is not in this repository`));
  const any = (module: string) =>
    module.includes('*') || placeOf(source, module) ? own(module) : module;
  /** An ignored import names one module, and not those below it. */
  const alone = (module: string) => {
    const place = placeOf(source, module);
    if (!place || place.endsWith('.py')) return place ?? module.replaceAll('.', '/');
    if (place.endsWith('**')) return `${place}/*.py`;
    return place.endsWith('*') ? `${place}{.py,/__init__.py}` : `${place}/__init__.py`;
  };
  const except = words(contract.ignore_imports).map((line) => {
    const [from = '', to = ''] = line.split(/\s*->\s*/);
    return { from: alone(from), to: alone(to) };
  });
  const shared = {
    ignore: isTrue(settings.exclude_type_checking_imports) ? ['dynamic', 'types'] : 'dynamic',
    except,
  };
  const ban = (scope: string[], path: string[], transitive = true): Check => ({
    type: 'no_import',
    scope: scope.map(fromTop),
    path,
    transitive: transitive || undefined,
    ...shared,
  });
  const apart = (places: string[]) =>
    places.map((one) =>
      ban(
        [one],
        places.filter((other) => other !== one),
      ),
    );
  const has = (...keys: string[]) =>
    knowOnly(
      contract,
      'name',
      'id',
      'type',
      'ignore_imports',
      'unmatched_ignore_imports_alerting',
      'broken_contract_guidance',
      ...keys,
    );
  switch (contract.type) {
    case 'forbidden': {
      has('source_modules', 'forbidden_modules', 'allow_indirect_imports');
      const [from, to] = [words(contract.source_modules), words(contract.forbidden_modules)];
      return [ban(from.map(own), to.map(any), !isTrue(contract.allow_indirect_imports))];
    }
    case 'independence':
      has('modules');
      return apart(words(contract.modules).map(own));
    case 'protected': {
      has('protected_modules', 'allowed_importers');
      const roots = words(settings.root_packages ?? settings.root_package).map(own);
      const check = ban(roots, words(contract.protected_modules).map(own), false);
      return [
        {
          ...check,
          except: [...words(contract.allowed_importers).map(own).map(fromTop), ...except],
        },
      ];
    }
    case 'layers':
      has('layers', 'containers', 'exhaustive', 'exhaustive_ignores');
      return words(contract.containers ?? '').flatMap((container) => {
        const full = (name: string) => [container, name].filter(Boolean).join('.');
        const rows = words(contract.layers).map((row) => ({
          isApart: row.includes('|'),
          places: row
            .split(/\s*[|:]\s*/)
            .flatMap((name) =>
              name.startsWith('(')
                ? (placeOf(source, full(name.slice(1, -1))) ?? [])
                : own(full(name)),
            ),
        }));
        const layers = rows.flatMap(({ places }) =>
          places.length > 1 ? `{${places.join(',')}}` : places,
        );
        const places = rows.flatMap((row) => row.places);
        // With every import excepted, only a file that is in none can fail.
        const whole = (): Check => ({
          type: 'components',
          scope: `${own(container)}/**/*.py`,
          components: { layers: { in: places } },
          except: [
            `${own(container)}/__init__.py`,
            { from: '**', to: '**' },
            ...words(contract.exhaustive_ignores).map((name) => own(full(name))),
          ],
          ignore: 'dynamic',
        });
        return [
          ...(isTrue(contract.exhaustive) ? [whole()] : []),
          ...(layers.length > 1 ? [{ type: 'layers', layers, transitive: true, ...shared }] : []),
          ...rows.flatMap(({ isApart, places }) =>
            isApart && places.length > 1 ? apart(places) : [],
          ),
        ];
      });
    default:
      return inexact(`Recon has no rule like the contract type "${contract.type}"`);
  }
}

export const IMPORT_LINTER: Linter = {
  name: 'import-linter',
  files: /^(pyproject\.toml|setup\.cfg|\.importlinter)$/,
  sign: /^\[+(tool\.)?importlinter/m,
  rules(source) {
    const { data } = source;
    const settings = { ...table(data, 'importlinter'), ...table(data, 'tool', 'importlinter') };
    const sections = Object.keys(data).filter((name) => name.startsWith('importlinter:'));
    return [...tables(settings.contracts), ...sections.map((name) => table(data, name))].map(
      (contract) => ({
        name: String(contract.name),
        reason: contract.broken_contract_guidance,
        checks: () => contractChecks(source, settings, contract),
      }),
    );
  },
};

export const RUFF: Linter = {
  name: 'ruff',
  files: /^(pyproject|\.?ruff)\.toml$/,
  sign: /banned-(api|module-level-imports)/,
  rules(source) {
    const top =
      baseName(source.path) === 'pyproject.toml' ? table(source.data, 'tool', 'ruff') : source.data;
    const lint = { ...top, ...table(top, 'lint') };
    const banned = table(lint, 'flake8-tidy-imports');
    const rule = (code: string, name: string, check: Partial<Check>): Check => {
      const covers = (codes: unknown) =>
        words(codes).some((one) => one === 'ALL' || (/^TID\d*$/.test(one) && code.startsWith(one)));
      if (top.extend) inexact('its config extends another');
      if (!covers([lint.select, lint['extend-select']].flat()) || covers(lint.ignore))
        inexact(`${code} is not switched on`);
      const ignored = {
        ...table(lint, 'per-file-ignores'),
        ...table(lint, 'extend-per-file-ignores'),
      };
      const globs = [
        ...Object.keys(ignored).filter((glob) => covers(ignored[glob])),
        ...[top.exclude, top['extend-exclude'], lint.exclude].flatMap(words),
      ];
      if (globs.some((glob) => glob.startsWith('!'))) inexact(`${name} has a negated pattern`);
      // In ruff a star also matches a slash, and a bare name matches in any folder.
      const except = unique(globs).map((glob) =>
        beside(source, glob.includes('/') ? glob.replace(/\/\*(?=[^*/])/, '/**/*') : `**/${glob}`),
      );
      const scope = beside(source, '**/*.{py,pyi,ipynb}');
      return { type: 'no_import', scope, except, ...check };
    };
    const apis = Object.entries(table(banned, 'banned-api')).map(
      ([name, entry]): Foreign => ({
        name: `Do not use ${name}`,
        reason: table(entry).msg,
        checks: () => [
          rule('TID251', name, { path: name, ignore: 'dynamic' }),
          ...(name.includes('.') && !placeOf(source, name)
            ? [rule('TID251', name, { type: 'no_call', symbol: name })]
            : []),
        ],
      }),
    );
    const lazy = words(banned['banned-module-level-imports']).map((name) => ({
      name: `Import ${name} only inside functions`,
      checks: () => [rule('TID253', name, { path: name, ignore: ['dynamic', 'lazy', 'types'] })],
    }));
    return [...apis, ...lazy];
  },
};

function tachChecks(source: Source): Check[] {
  const { data } = source;
  if (data.root_module && data.root_module !== 'ignore') inexact('it has a root module');
  const roots = words(data.source_roots ?? '.');
  const modules = tables(data.modules).flatMap((one) =>
    words(one.paths ?? one.path).map((name) => ({ name, one })),
  );
  const names = modules.map(({ name }) => name);
  const utilities = modules.filter(({ one }) => one.utility).map(({ name }) => name);
  const components: Record<string, Component> = {
    'the rest': { in: roots.map((root) => beside(source, `${root}/**`)), uses: names },
  };
  for (const { name, one } of modules) {
    knowOnly(one, 'path', 'paths', 'depends_on', 'utility');
    const used = [one.depends_on ?? names]
      .flat()
      .map((other) => String(table(other).path ?? other));
    const odd = [name, ...used].find((other) => other.includes('*') || !names.includes(other));
    if (odd) inexact(`${odd} is no single module`);
    components[name] = {
      in: placeOf(source, name, roots) ?? inexact(`${name} is not in this repository`),
      uses: unique([...used, ...utilities, 'the rest']),
    };
  }
  const except = words(data.exclude).map((glob) => beside(source, glob));
  return [
    {
      type: 'components',
      components,
      ignore: data.ignore_type_checking_imports === false ? 'dynamic' : ['dynamic', 'types'],
      scope: roots.map((root) => beside(source, `${root}/**/*.py`)),
      except,
    },
  ];
}

export const TACH: Linter = {
  name: 'tach',
  files: /^tach\.toml$/,
  sign: /modules/,
  rules: (source) => [
    { name: 'Modules import only what they depend on', checks: () => tachChecks(source) },
    ...['interfaces', 'layers', 'external', 'forbid_circular_dependencies']
      .filter((key) => source.data[key])
      .map((name) => ({ name, checks: () => inexact(`Recon does not read tach's ${name}`) })),
  ],
};
