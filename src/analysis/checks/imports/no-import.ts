import { languageOf, placeOfFile } from '../../../code/languages.ts';
import type { ImportResolver, Language } from '../../../code/model/language.ts';
import type { Import } from '../../../code/model/outline.ts';
import { familyOf, unreadLanguageOf } from '../../../code/unread-languages.ts';
import { lazy, remember, unique, uniqueBy } from '../../../platform/collections.ts';
import { compileGlob } from '../../../platform/glob.ts';
import { baseName, folderOf, isWithin } from '../../../platform/paths.ts';
import { nearWords } from '../../../platform/suggest.ts';
import type { Gap } from '../../tree/gaps.ts';
import { headsOf } from '../../tree/heads.ts';
import { resolversOf } from '../../tree/resolvers.ts';
import type { CheckContext, Found, Violation } from '../model/check-type.ts';
import {
  countedImports,
  filesInScope,
  isCode,
  isCodeOrUnknown,
  isShared,
  unfocused,
} from '../model/scope.ts';
import { modulesAt } from '../model/spelling.ts';
import { type Forbidden, forbiddenFor, judgeImports } from './forbidden.ts';
import { forEachInstance } from './instances.ts';
import { ableToImport, filesInDoubt, wordsForFiles } from './unread.ts';

export const neverImported = (context: CheckContext) => forEachInstance(context, importsOfScope);

const isGlob = (module: string) => /[*?]/.test(module);

async function importsOfScope(context: CheckContext): Promise<Found> {
  const { check, view } = context;
  const modules = modulesAt(check, 'path');
  const scope = lazy(() =>
    filesInScope({ ...unfocused(context), emptyParts: [] }, isCodeOrUnknown),
  );
  const inFocus = filesInScope(context, isCodeOrUnknown);
  const direct = async (filesFor: (module: string) => Promise<string[]>): Promise<Found> => {
    const all: Found = { hits: [], gaps: [] };
    for (const module of modules) {
      const { hits, gaps } = await importsOfModule(context, module, await filesFor(module), scope);
      // An import that several paths cover is one violation.
      const mayOverlap = modules.some(
        (other) =>
          other !== module &&
          (isGlob(other + module) || isWithin(module, other) || isWithin(other, module)),
      );
      const seen = new Set(mayOverlap ? all.hits.map(({ path, line }) => `${path}:${line}`) : []);
      all.hits = all.hits.concat(hits.filter(({ path, line }) => !seen.has(`${path}:${line}`)));
      all.gaps = all.gaps.concat(gaps);
    }
    return all;
  };
  if (!check.transitive)
    return direct(async (module) => ((await addsTo(context, module)) ? scope() : inFocus));
  const { importGraph, throughOthers } = await import('./import-graph.ts');
  const graph = await importGraph(context, inFocus.filter(isCode), () => true);
  const found = await direct(async () => unique([...graph.edges.keys(), ...inFocus]));
  const guarded = modules.filter((module) => view.filesBelow(module).length > 0);
  const isOutside = (path: string) => !guarded.some((module) => isWithin(path, module));
  const starts = scope().some((path) => isOutside(path) && isCode(path))
    ? inFocus.filter(isOutside)
    : inFocus;
  return {
    hits: throughOthers(graph, starts, found.hits, view.facts.budget),
    gaps: [...found.gaps, ...graph.doubts.map(({ gap }) => gap)],
  };
}

/** Whether a change adds a file or a declaration to what is forbidden, to which an old import may now lead. */
async function addsTo({ view, changes = [] }: CheckContext, module: string): Promise<boolean> {
  const added = changes.filter(
    ({ path, before }) => languageOf(path) && (!before || languageOf(path)?.imports?.heads),
  );
  const paths = added.map(({ path }) => path);
  const resolvers = await resolversOf(view, paths, paths);
  return paths.some((path) => {
    const language = languageOf(path) as Language;
    const resolver = resolvers.get(language) as ImportResolver;
    return isInside(forbiddenFor(view, module, { path, language, resolver }), path, resolver);
  });
}

const isInside = (forbidden: Forbidden, path: string, resolver: ImportResolver) =>
  forbidden.hasPlace(path) || forbidden.hasName(resolver.namespaceOf?.(path) ?? '');

/** Where imports name declarations, a file of the same package may declare the name that an import seems to take from `guarded`. */
function rivalsOf(guarded: string[], scope: () => string[]): string[] {
  const names = new Set(guarded.filter((path) => languageOf(path)?.imports?.heads).map(baseName));
  return names.size > 0 ? scope().filter((path) => names.has(baseName(path))) : [];
}

async function importsOfModule(
  context: CheckContext,
  module: string,
  paths: string[],
  scope: () => string[],
): Promise<Found> {
  const { view } = context;
  const guarded = view.filesBelow(isGlob(module) ? compileGlob(`./${module}`).root : module);
  const found: Found = { hits: [], gaps: guarded.length > 0 ? [] : slipsFor(context, module) };
  if (paths.length === 0) return found;
  const readable = paths.filter((path) => languageOf(path));
  const heads = await headsOf(view, readable);
  const families = new Set(guarded.map(familyOf).filter(Boolean));
  const rivals = context.focus ? rivalsOf(guarded, scope) : [];
  const resolvers = await resolversOf(view, readable, [...readable, ...guarded, ...rivals]);
  const resolverAt = (path: string) => resolvers.get(languageOf(path) as Language);
  const known = new Map<string, Forbidden>();
  const forbiddenAt = (path: string, resolver: ImportResolver) => {
    const language = languageOf(path) as Language;
    return remember(known, `${language.name} ${folderOf(path)}`, () =>
      forbiddenFor(view, module, { path, language, resolver }),
    );
  };
  const isPart = (path: string) => {
    const resolver = resolverAt(path);
    return resolver
      ? isInside(forbiddenAt(path, resolver), path, resolver)
      : isWithin(path, module);
  };
  // What is forbidden may import itself, unless the whole scope lies in it. Then the rest of it is meant.
  const ownAmong = (some: string[]) => some.filter((path) => isCode(path) && languageOf(path));
  const isEnclosed =
    readable.some(isCode) &&
    ownAmong(readable).every(isPart) &&
    (await enclosesAll(context, module, ownAmong(scope())));
  const kept = new Set(
    isEnclosed
      ? ownAmong(scope()).flatMap((path) => [path, placeOfFile(path), folderOf(path)])
      : [],
  );
  if (isEnclosed && guarded.length > 0 && guarded.every((path) => kept.has(path) || !isCode(path)))
    found.gaps.push({ path: '', fault: `${module} is all in its scope, so nothing can match it` });

  const counted = readable.filter((path) => !isPart(path) || kept.has(path));
  const spaces = new Set(
    [...resolvers.values()].flatMap(({ namespaceOf }) =>
      namespaceOf ? guarded.filter(isCode).map(namespaceOf) : [],
    ),
  );
  for (const path of counted) {
    view.facts.budget.spend();
    const resolver = resolverAt(path) as ImportResolver;
    const forbidden = forbiddenAt(path, resolver);
    const follow: ImportResolver['follow'] = isEnclosed
      ? (...args) =>
          resolver
            .follow(...args)
            .filter(({ place, name }) => !kept.has(place ?? '') && name !== '')
      : resolver.follow;
    const judge = (statements: Import[]) =>
      judgeImports(statements, { path, module, forbidden, follow });
    const imports = countedImports(context, heads.get(path));
    const stated = judge(imports);
    const seesIt = resolver
      .visibleFrom?.(path)
      .some(
        (space) =>
          spaces.has(space) ||
          isGlob(module) ||
          forbidden.hasName(space) ||
          (space !== '' && module.startsWith(space)),
      );
    // A bare name can mean only what lies in a namespace that the file sees, or below what it imports.
    const mayMeanIt = ({ specifier }: Import) => seesIt !== false || !/^[A-Z]\w*$/.test(specifier);
    const implied = judge(resolver.implied?.(path, imports).filter(mayMeanIt) ?? []);
    // With the import itself reported, each use of it would say the same again.
    const isRepeat = ({ what }: Violation) => stated.hits.some((hit) => what.startsWith(hit.what));
    found.hits.push(
      ...stated.hits,
      ...uniqueBy(
        implied.hits.filter((hit) => !isRepeat(hit)),
        ({ what }) => what,
      ),
    );
    if (families.size > 0 ? families.has(familyOf(path)) : !languageOf(path)?.script)
      found.gaps.push(...stated.gaps, ...(stated.hits.length > 0 ? [] : implied.gaps.slice(0, 1)));
  }
  // A name can lead to a forbidden file only if Recon knows what that file declares.
  const byName = new Set(
    [...resolvers].filter(([, one]) => one.namespaceOf).map(([{ name, family = name }]) => family),
  );
  const named = guarded.filter(
    (path) =>
      !isGlob(module) && byName.has(familyOf(path) ?? '') && !unreadLanguageOf(path)?.script,
  );
  const others = [
    ...paths.filter((path) => !languageOf(path)),
    ...counted.filter((path) => families.size > 0 || !languageOf(path)?.script),
  ];
  const unread = await filesInDoubt(view, others);
  const word = families.size > 0 ? baseName(module).replace(/\.\w+$/, '') : module;
  const words = unread.length > 0 ? [isGlob(module) ? '' : word] : [];
  return {
    hits: found.hits,
    gaps: [
      ...found.gaps,
      ...(await filesInDoubt(view, named)),
      ...ableToImport(view, unread, words, families, () => wordsForFiles(guarded.filter(isCode))),
    ],
  };
}

async function enclosesAll(
  { view }: CheckContext,
  module: string,
  paths: string[],
): Promise<boolean> {
  for (const path of paths) {
    const language = languageOf(path) as Language;
    const resolver = (await resolversOf(view, [path], [path])).get(language) as ImportResolver;
    if (!isInside(forbiddenFor(view, module, { path, language, resolver }), path, resolver))
      return false;
  }
  return true;
}

/** Where a path that does not exist looks like a slip for one that does. */
function slipsFor({ view, check }: CheckContext, path: string): Gap[] {
  const folder = folderOf(path);
  if (folder === '.' || isShared(view, check)) return [];
  const names = view
    .filesBelow(folder)
    .map((one) => one.slice(folder.length + 1).replace(/\/.*/, ''));
  const [near] = nearWords(baseName(path), new Set(names));
  return near
    ? [{ path: '', fault: `${path} does not exist. Did you mean ${folder}/${near}?` }]
    : [];
}
