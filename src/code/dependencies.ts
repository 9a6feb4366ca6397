import { asRecord, parseJson } from '../platform/json.ts';
import { baseName } from '../platform/paths.ts';
import { directives } from './go/go-mod.ts';

/** The kinds of manifest, by the packages that they list. */
export type Ecosystem =
  | 'npm'
  | 'go'
  | 'python'
  | 'jvm'
  | 'dotnet'
  | 'cargo'
  | 'ruby'
  | 'composer'
  | 'dart'
  | 'hex'
  | 'swift';

interface Manifest {
  name: RegExp;
  ecosystem: Ecosystem;
  /** What the application needs to run, or with `all` also to be built and tested. */
  read(text: string, all: boolean): string[] | Promise<string[]>;
}

/** The values that a way of keys leads to. `*` is any key. */
function at(value: unknown, way: string): unknown[] {
  return way
    .split('.')
    .reduce<unknown[]>(
      (all, key) =>
        all.flatMap((one) =>
          key === '*' ? Object.values(asRecord(one) ?? {}) : (asRecord(one)?.[key] ?? []),
        ),
      [value],
    );
}

const keysAt = (value: unknown, ...ways: string[]) =>
  ways.flatMap((way) => at(value, way).flatMap((one) => Object.keys(asRecord(one) ?? {})));
const requirement = (line: unknown) =>
  /^\s*([\w.-]+)/.exec(String(line))?.[1]?.replaceAll('_', '-') ?? [];

/** A manifest that is a program cannot be parsed for what it lists, so its strings stand for that. */
function stringsIn(program: string): string[] {
  return [...program.replace(/^\s*(#|\/\/).*/gm, '').matchAll(/["']([^"'\n]{1,200})["']/g)].map(
    ([, text = '']) => text,
  );
}

/** One that does not parse lists nothing, and its own tool will say so. */
const toml = async (text: string) => (await import('./model/toml.ts')).parseToml(text);

const xml = async (text: string) => (await import('./data/xml.ts')).elementsOf(text) ?? [];

const MANIFESTS: Manifest[] = [
  {
    name: /^package\.json$/,
    ecosystem: 'npm',
    read: (text, all) =>
      keysAt(
        parseJson(text),
        'dependencies',
        'optionalDependencies',
        ...(all ? ['devDependencies', 'peerDependencies'] : []),
      ),
  },
  {
    name: /^composer\.json$/,
    ecosystem: 'composer',
    read: (text) => keysAt(parseJson(text), 'require'),
  },
  {
    name: /^go\.mod$/,
    ecosystem: 'go',
    read: (text) =>
      directives(text.replace(/^.*\/\/ indirect\r?$/gm, ''), 'require').map(([name = '']) => name),
  },
  {
    name: /^(pyproject\.toml|Pipfile)$/,
    ecosystem: 'python',
    async read(text) {
      const data = await toml(text);
      const listed = [
        ...at(data, 'project.dependencies'),
        ...at(data, 'project.optional-dependencies.*').flat(),
      ];
      return [...listed, ...keysAt(data, 'tool.poetry.dependencies', 'packages')].flatMap(
        requirement,
      );
    },
  },
  {
    name: /^(requirements\.txt|setup\.cfg)$/,
    ecosystem: 'python',
    read: (text) => text.split('\n').flatMap(requirement),
  },
  {
    name: /^setup\.py$/,
    ecosystem: 'python',
    read: (text) => stringsIn(text).flatMap(requirement),
  },
  {
    name: /^pom\.xml$/,
    ecosystem: 'jvm',
    read: async (text) =>
      (await xml(text)).filter(({ name }) => name === 'groupId').map((one) => one.text.trim()),
  },
  {
    name: /^(build\.gradle(\.kts)?|build\.sbt|libs\.versions\.toml)$/,
    ecosystem: 'jvm',
    read: stringsIn,
  },
  {
    name: /\.[cf]sproj$/,
    ecosystem: 'dotnet',
    read: async (text) =>
      (await xml(text)).flatMap(
        ({ name, attributes }) =>
          (name === 'PackageReference' ? attributes.Include : attributes.Sdk) ?? name,
      ),
  },
  {
    name: /^Cargo\.toml$/,
    ecosystem: 'cargo',
    read: async (text) => keysAt(await toml(text), 'dependencies', 'workspace.dependencies'),
  },
  {
    name: /^pubspec\.yaml$/,
    ecosystem: 'dart',
    async read(text) {
      const { parseDocument, isMap } = await import('yaml');
      const listed = parseDocument(text).get('dependencies');
      return isMap(listed) ? listed.items.map(({ key }) => String(key)) : [];
    },
  },
  { name: /^Gemfile$/, ecosystem: 'ruby', read: stringsIn },
  {
    name: /^mix\.exs$/,
    ecosystem: 'hex',
    read: (text) => [...text.matchAll(/\{:(\w+),/g)].map(([, name = '']) => name),
  },
  {
    name: /^Package\.swift$/,
    ecosystem: 'swift',
    read: (text) => stringsIn(text).map((address) => address.replace(/^.*github\.com[/:]/, '')),
  },
];

export function manifestAt(path: string): Manifest | undefined {
  const name = baseName(path);
  return MANIFESTS.find((manifest) => manifest.name.test(name));
}
