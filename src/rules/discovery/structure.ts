import { isTestFile, languageOf } from '../../code/languages.ts';
import type { ImportResolver, Language } from '../../code/model/language.ts';
import { isStandard } from '../../code/standard-libraries.ts';
import { remember, unique } from '../../platform/collections.ts';
import { asGlob, compileGlob } from '../../platform/glob.ts';
import { baseName, enclosingFolders, isWithin } from '../../platform/paths.ts';
import type { Check } from '../../records/evidence.ts';
import type { Surroundings } from '../../refs/ref-states.ts';
import type { CodeSource } from '../../snapshot/tree/code-source.ts';
import { headsOf } from '../../snapshot/tree/heads.ts';
import { resolversOf } from '../../snapshot/tree/resolvers.ts';
import type { TreeView } from '../../snapshot/tree/tree-view.ts';
import { destinationsOf, isCode } from '../model/scope.ts';

/** A rule that the code seems to keep. */
export interface Candidate {
  kind:
    | 'layers'
    | 'foundation'
    | 'package'
    | 'siblings'
    | 'naming'
    | 'companion'
    | 'cycles'
    | 'components';
  title: string;
  evidence: string;
  check: Check;
  /** How much code bears it out. It compares candidates of one kind. */
  support: number;
}

/** What a tree's own application code imports. */
export interface Structure {
  view: TreeView;
  code: CodeSource;
  files: string[];
  /** File → the files that it imports. One stands for each package of Go. */
  imports: Map<string, string[]>;
  /** A package from outside → the files that import it. */
  packages: Map<string, string[]>;
}

/** Nobody minds how these are arranged. */
const ASIDE =
  /(^|\/)(\.[^/]+|examples?|samples?|demos?|docs?(_src)?|bench(marks?|es)?|scripts?|fixtures?|mocks?|migrations?|third[_-]?party|e2e|playground|[\w-]*[tT]est(s|ing|-?utils?|-?helpers?|data)?)\//;

const TOOL_CONFIG =
  /(^|\/)(vite|vitest|jest|eslint|webpack|rollup|babel|playwright|tsup|next|tailwind|postcss)\.(config|preset|setup|workspace)\.[\w.]+$/;

export const isAside = (path: string) =>
  isTestFile(path) ||
  TOOL_CONFIG.test(path) ||
  ASIDE.test(path.replace(/(^|\/)(com|org)\/example\//, '/'));

/** The part of an import that names its package. */
function packageOf({ name: language, imports }: Language, name: string): string {
  const { separator = '/' } = imports ?? {};
  const parts = name.split(separator);
  if (language === 'go')
    return name.includes('.')
      ? (/^(?:(?:github\.com|gitlab\.com|golang\.org|go\.uber\.org\/x)\/[^/]+|[^/]+)\/[^/]+/.exec(
          name,
        )?.[0] ?? name)
      : name;
  if (/^(com|org|net|io|javax?|androidx?)\./.test(name)) return parts.slice(0, 3).join('.');
  const length = /^@|^[A-Z]\w*[.\\]/.test(name) ? 2 : 1;
  return parts.slice(0, length).join(separator);
}

/** Parts of a standard library that reach outside the program, which teams like to keep in one place. */
const POWERFUL =
  /^(child_process|subprocess|os\/exec|unsafe|database\/sql|sqlite3|java\.sql|worker_threads|ctypes)$/;

export async function structureOf({ view, code }: Surroundings): Promise<Structure> {
  const files = view
    .filesBelow('.')
    .filter(
      (path) =>
        isCode(path) &&
        view.isIndexed(path) &&
        !languageOf(path)?.script &&
        !languageOf(path)?.data &&
        !isAside(path),
    );
  const own = new Set(files);
  const resolvers = await resolversOf(view, files);
  const structure: Structure = { view, code, files, imports: new Map(), packages: new Map() };
  const heads = await headsOf(view, files);
  const fileAt = new Map<string, string | undefined>();
  for (const path of files) {
    const language = languageOf(path) as Language;
    const resolver = resolvers.get(language) as ImportResolver;
    const [targets, packages] = [new Set<string>(), new Set<string>()];
    for (const statement of [
      ...(heads.get(path)?.imports ?? []),
      ...(resolver.implied?.(path, []) ?? []),
    ]) {
      if (statement.unsure || statement.computed) continue;
      for (const { name, place, perhaps } of destinationsOf(resolver, path, statement)) {
        const file =
          place &&
          remember(fileAt, place, () =>
            own.has(place) ? place : view.filesOfPlace(place).find((one) => own.has(one)),
          );
        if (file) targets.add(file);
        if (place !== undefined || perhaps?.length || statement.implied || !/^[@\w]/.test(name))
          continue;
        const outside = packageOf(language, name);
        if (!isStandard(language, name) || POWERFUL.test(outside)) packages.add(outside);
      }
    }
    structure.imports.set(path, [...targets]);
    for (const name of packages) remember(structure.packages, name, () => []).push(path);
    await view.facts.budget.pause();
  }
  return structure;
}

const TEST_GLOBS = ['*_test.*', '*.{test,spec}.*', 'test_*.py', '*_spec.rb', '*{Test,Tests}.*'];

/** Globs for the tests and examples among some folders. They may import anything. */
export function asidesIn({ view }: Structure, folders: string[]): string[] | undefined {
  const asides = folders
    .flatMap((folder) => view.filesBelow(folder))
    .filter((path) => isCode(path) && !view.exclusionOf(path) && isAside(path));
  const byName = TEST_GLOBS.map((glob) => ({ glob, ...compileGlob(glob) }));
  const globs = asides.map((path) => {
    const folder = enclosingFolders(path).findLast(
      (one) => isAside(`${one}/-`) && !folders.some((own) => isWithin(own, one)),
    );
    return folder
      ? `**/${baseName(folder)}/**`
      : (byName.find(({ matches }) => matches(path))?.glob ?? `file:${path}`);
  });
  return globs.length > 0 ? unique(globs).sort() : undefined;
}

/** The folder directly below `parent` that holds a file, if one does. */
export function childOf(parent: string, path: string): string | undefined {
  if (!isWithin(path, parent)) return undefined;
  const end = path.indexOf('/', parent === '.' ? 0 : parent.length + 1);
  return end < 0 ? undefined : path.slice(0, end);
}

/** A folder as a scope, which without a slash would be any folder of that name. */
export const scopeOf = (folder: string) => `${asGlob(folder)}/**`;

export function listed(names: string[]): string {
  return names.length < 2
    ? (names[0] ?? '')
    : `${names.slice(0, -1).join(', ')} and ${names.at(-1)}`;
}
