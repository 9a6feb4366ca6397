/** depguard and go-arch-lint. */
import { unique } from '../../../platform/collections.ts';
import type { Check, Component } from '../../../records/evidence.ts';
import { readTexts } from '../../../snapshot/tree/texts.ts';
import {
  AND_BELOW,
  beside,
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

/** The files of one of depguard's lists, less those that golangci-lint leaves out. */
function filesOf(source: Source, list: Table): Pick<Check, 'scope' | 'except'> {
  const exclusions = table(source.data, 'linters', 'exclusions');
  const issues = table(source.data, 'issues');
  const own = [...tables(exclusions.rules), ...tables(issues['exclude-rules'])].filter((one) =>
    one.linters ? words(one.linters).includes('depguard') : !one.text && !one.source,
  );
  for (const one of own) knowOnly(one, 'linters', 'path');
  const paths = [
    exclusions.paths,
    issues['exclude-files'],
    issues['exclude-dirs'],
    ...own.map(({ path }) => path),
  ];
  const glob = (file: string) =>
    beside(
      source,
      { $all: '**/*.go', $test: '**/*_test.go' }[file] ?? file.replace(/^\$\{[\w-]+\}\//, ''),
    );
  const files = words(list.files);
  const scope = files.filter((file) => !file.startsWith('!')).map(glob);
  const except = [
    ...files.filter((file) => file.startsWith('!')).map((file) => glob(file.slice(1))),
    ...paths.flatMap(words).map((regex) => beside(source, globOfRegex(regex))),
  ];
  return {
    scope: scope.length > 0 ? scope : glob('$all'),
    except,
  };
}

function banOf(source: Source, list: Table, name: string): Check[] {
  const isAllowed = (one: string) =>
    one.startsWith('$') || one.startsWith(name) || name.startsWith(one);
  if (words(list.allow).some(isAllowed) || name.startsWith('$'))
    inexact('its list both allows and denies it');
  const { scope, except = [] } = filesOf(source, list);
  // A name is the start of an import path, unless it ends in `$`.
  const exact = name.endsWith('$') ? name.slice(0, -1) : undefined;
  const all = [...except, ...(exact ? [{ from: '**', to: `${exact}/*${AND_BELOW}` }] : [])];
  const path = exact ?? `${name}*${AND_BELOW}`;
  return [{ type: 'no_import', path, scope, except: all }];
}

export const DEPGUARD: Linter = {
  name: 'depguard',
  files: /^\.golangci\.(ya?ml|toml|json)$/,
  sign: /depguard\W*[:.\]]/,
  rules(source) {
    const { data } = source;
    const goMod = beside(source, 'go.mod').replace(/^\.\//, '');
    const settings = {
      ...table(data, 'linters-settings', 'depguard'),
      ...table(data, 'linters', 'settings', 'depguard'),
    };
    if (!settings.rules && Object.keys(settings).length > 0)
      return [{ name: 'depguard', checks: () => inexact('it has the form of depguard 1') }];
    return Object.entries(table(settings.rules)).flatMap(([name, value]) => {
      const list = table(value);
      const allow = words(list.allow);
      const denied = tables(list.deny).map(({ pkg, desc }) => ({
        name: `Do not import ${pkg} (${name})`,
        reason: desc,
        checks: () => banOf(source, list, String(pkg)),
      }));
      const only = (): Check[] => {
        if (!allow.includes('$gostd') || allow.some((one) => one.endsWith('$')))
          inexact('Recon always allows the standard library, and all below a package');
        const starts = allow.filter((one) => one !== '$gostd').map((one) => `${one}*${AND_BELOW}`);
        const [[, manifest = ''] = []] = readTexts(
          source.view,
          source.view.tree.files.has(goMod) ? [goMod] : [],
          [],
        );
        if (!allow.some((one) => manifest.includes(`module ${one}`)))
          inexact("Recon always allows a scope's own packages");
        return [{ type: 'only_imports', allow: ['fmt', ...starts], ...filesOf(source, list) }];
      };
      const isOpen = allow.length === 0 || /^lax$/i.test(String(list['list-mode']));
      return isOpen
        ? denied
        : [...denied, { name: `Import only what ${name} allows`, checks: only }];
    });
  },
};

function architectureOf(source: Source): Check[] {
  const { data } = source;
  const place = (glob: string) => beside(source, `${data.workdir ?? '.'}/${glob}/*.go`);
  const names = Object.keys(table(data.components));
  const components = names.map((name): [string, Component] => {
    const deps = table(data, 'deps', name);
    knowOnly(deps, 'mayDependOn', 'canUse', 'anyVendorDeps', 'anyProjectDeps', 'deepScan');
    const vendors = [...words(deps.canUse), ...words(data.commonVendors)].flatMap((vendor) =>
      words(table(data, 'vendors', vendor).in),
    );
    const isFree = deps.anyVendorDeps || table(data.allow).depOnAnyVendor;
    const uses = [
      ...(deps.anyProjectDeps
        ? names
        : [...words(deps.mayDependOn), ...words(data.commonComponents)]),
      // Naming one package from outside closes the list.
      ...(isFree ? [] : ['fmt', ...vendors]),
    ];
    return [name, { in: words(table(data, 'components', name).in).map(place), uses: unique(uses) }];
  });
  const except = [
    ...words(data.exclude).map((folder) => place(`${folder}/**`)),
    ...words(data.excludeFiles).map((regex) => beside(source, globOfRegex(regex))),
  ];
  return [
    {
      type: 'components',
      scope: place('**'),
      components: Object.fromEntries(components),
      except,
    },
  ];
}

export const GO_ARCH_LINT: Linter = {
  name: 'go-arch-lint',
  files: /^\.go-arch-lint\.ya?ml$/,
  sign: /components/,
  rules: (source) => [
    {
      name: 'Components import only what they may depend on',
      checks: () => architectureOf(source),
    },
  ],
};
