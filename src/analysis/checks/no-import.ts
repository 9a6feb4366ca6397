import { languageOf, MINIFIED, placeOfFile } from '../../code/languages.ts';
import type { Destination, ImportResolver, Language } from '../../code/model/language.ts';
import type { Import } from '../../code/model/outline.ts';
import { familyOf, unreadLanguageOf } from '../../code/unread-languages.ts';
import { remember } from '../../platform/collections.ts';
import { compileGlob } from '../../platform/glob.ts';
import { baseName, folderOf, isWithin } from '../../platform/paths.ts';
import { splitRef } from '../../records/refs.ts';
import type { Gap } from '../tree/gaps.ts';
import type { TreeView } from '../tree/tree-view.ts';
import { clockOf } from './check-time.ts';
import type { CheckContext, CheckResult, Hit } from './check-type.ts';
import { verdict } from './results.ts';
import { filesInScope } from './scope.ts';
import { readTexts } from './texts.ts';
import { moduleOf } from './types.ts';

/** What a rule forbids, as one file sees it. */
interface Forbidden {
  hasName(name: string): boolean;
  hasPlace(place: string): boolean;
  /** The file or folder that holds it all. Undefined for a package from outside. */
  root: string | undefined;
}

export async function neverImported(context: CheckContext): Promise<CheckResult> {
  const { view, code, check, subject } = context;
  const written = subject ? splitRef(subject.target).target : moduleOf(check.path ?? '');
  const module = written.replace(/^node:/, '');
  const paths = await filesInScope(context, (path) => familyOf(path) !== undefined);
  const readable = paths.filter((path) => languageOf(path));
  await code.prepare(readable);
  const guarded = view.filesBelow(/[*?]/.test(module) ? compileGlob(`./${module}`).root : module);
  const families = new Set(guarded.map(familyOf).filter(Boolean));
  const resolvers = new Map<Language, ImportResolver>();
  for (const language of new Set(readable.flatMap((path) => languageOf(path) ?? []))) {
    resolvers.set(language, await view.resolverOf(language, [...readable, ...guarded]));
  }
  const clock = clockOf(view);
  return clock.run(async () => {
    const hits: Hit[] = [];
    const gaps: Gap[] = [];
    const unread = paths.flatMap((path): Gap[] => {
      const language = unreadLanguageOf(path)?.name;
      return language ? [{ path, language }] : [];
    });
    const known = new Map<string, Forbidden>();
    for (const path of readable) {
      clock.tick();
      const language = languageOf(path) as Language;
      const resolver = resolvers.get(language) as ImportResolver;
      const forbidden = remember(known, `${language.name} ${folderOf(path)}`, () =>
        forbiddenFor(view, module, { path, language, resolver }),
      );
      if (forbidden.hasPlace(path) || forbidden.hasName(resolver.namespaceOf?.(path) ?? ''))
        continue;
      const judge = (statements: Import[]) =>
        judgeImports(statements, { path, module, forbidden, resolver });
      const stated = judge(await code.importsOf(path));
      // With the import itself reported, each use of it would say the same again.
      const implied = judge(stated.hits.length > 0 ? [] : (resolver.implied?.(path) ?? []));
      hits.push(...stated.hits, ...implied.hits);
      if (families.size > 0 ? !families.has(familyOf(path)) : language.script) continue;
      gaps.push(...stated.gaps, ...implied.gaps.slice(0, 1));
      const reason = await code.doubtAbout(path);
      if (reason) (reason === MINIFIED ? unread : gaps).push({ path, reason });
    }
    // A name can lead to a forbidden file only if Recon knows what that file declares.
    const byName = new Set(
      [...resolvers]
        .filter(([, { namespaceOf }]) => namespaceOf)
        .map(([{ name, family = name }]) => family),
    );
    for (const path of guarded.filter(
      (one) => byName.has(familyOf(one) ?? '') && !/[*?]/.test(module),
    )) {
      const language = unreadLanguageOf(path)?.name;
      const reason = language ? undefined : await code.doubtAbout(path);
      if (reason) gaps.push({ path, reason });
      if (language && !unreadLanguageOf(path)?.script) gaps.push({ path, language });
    }
    return verdict(hits, [...gaps, ...mayImport(view, unread, module, families)]);
  });
}

function judgeImports(
  statements: Import[],
  {
    path,
    module,
    forbidden,
    resolver,
  }: { path: string; module: string; forbidden: Forbidden; resolver: ImportResolver },
): { hits: Hit[]; gaps: Gap[] } {
  const [hits, gaps]: [Hit[], Gap[]] = [[], []];
  for (const statement of statements) {
    const { line, specifier, computed, implied } = statement;
    const destinations = resolver.follow(path, statement);
    const hit = destinations.find((one) => isForbidden(forbidden, one, computed));
    const mayBeIt = (one: Destination) =>
      mayReach(forbidden, one) || (computed && !forbidden.root && module.startsWith(one.name));
    if (hit)
      hits.push({
        path,
        line,
        violation: `${implied ? 'uses' : 'imports'} ${spelling(hit, module)}`,
      });
    else if (destinations.some(mayBeIt))
      gaps.push({
        path,
        line,
        specifier: computed ? `${specifier}…` : specifier.replace(/^#/, '.'),
      });
  }
  return { hits, gaps };
}

function forbiddenFor(
  view: TreeView,
  module: string,
  { path, language, resolver }: { path: string; language: Language; resolver: ImportResolver },
): Forbidden {
  const { separator = '/', isPartOf, spell = (name: string) => name } = language.imports ?? {};
  if (/[*?]/.test(module)) {
    const glob = compileGlob(`./${module}`);
    const matches = (place: string) => glob.matches(place) || glob.matches(`${place}/-`);
    const asPath = (name: string) => spell(name).replaceAll(separator, '/');
    const byName = compileGlob(`./${asPath(module)}`);
    const isLocal = view.hasFolder(glob.root);
    return {
      hasName: (name) => byName.matches(asPath(name)),
      hasPlace: matches,
      root: isLocal ? glob.root : undefined,
    };
  }
  const own = view.tree.files.has(module) ? placeOfFile(module) : undefined;
  const root = own ?? (view.hasFolder(module) ? module : resolver.locate(path, module));
  const stem = spell(module) + separator;
  return {
    root,
    hasPlace: (place) => root !== undefined && isWithin(place, root),
    hasName(written) {
      const name = spell(written) + separator;
      return (
        name === stem ||
        (name.startsWith(stem) &&
          isPartOf?.(module, name.slice(stem.length, -separator.length)) !== false)
      );
    },
  };
}

function isForbidden(
  forbidden: Forbidden,
  { name, place, within = [] }: Destination,
  computed = false,
): boolean {
  // A computed name may go on with more letters, so only whole parts of it count.
  const certain = computed ? name.replace(/[^./]*$/, '') : name;
  const isOpened = within.some(
    ([namespace, full]) => !forbidden.hasName(namespace) && forbidden.hasName(full),
  );
  return (
    isOpened || forbidden.hasName(certain) || (place !== undefined && forbidden.hasPlace(place))
  );
}

function mayReach(
  { root, hasName }: Forbidden,
  { perhaps = [], within = [] }: Destination,
): boolean {
  if (within.some(([namespace]) => hasName(namespace))) return true;
  return (
    root !== undefined && perhaps.some((place) => isWithin(place, root) || isWithin(root, place))
  );
}

/** The import as it is written, and the rule's own word for it where that differs. */
function spelling({ name }: Destination, module: string): string {
  return name.startsWith(module) ? name : `${module} (as "${name}")`;
}

/**
 * Of files that were not read, those that could import the module: they are in a language that
 * can use it, and they spell its name, unless their language needs no import.
 */
function mayImport(view: TreeView, unread: Gap[], module: string, families: Set<unknown>): Gap[] {
  const able = unread.filter(({ path }) => families.size === 0 || families.has(familyOf(path)));
  const isLocal = able.length > 0 && families.size > 0;
  const word = (/[*?]/.test(module) ? '' : module).toLowerCase().replaceAll('-', '_');
  const spelled = new Set(able.map(({ path }) => path));
  // An alias or a package's name can stand for a folder of the repository.
  const searchable = able.filter(
    (gap) => 'reason' in gap || !(isLocal || unreadLanguageOf(gap.path)?.implicitImports),
  );
  for (const [path, text] of readTexts(
    view,
    searchable.map(({ path }) => path),
    [],
  )) {
    const name = isLocal ? baseName(word).replace(/\.\w+$/, '') : word;
    if (!text.toLowerCase().replaceAll('-', '_').includes(name)) spelled.delete(path);
  }
  return able.filter(({ path }) => spelled.has(path));
}
