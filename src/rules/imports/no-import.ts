import { languageOf, placeOfFile } from '../../code/languages.ts';
import type { ImportResolver, Language } from '../../code/model/language.ts';
import type { Import } from '../../code/model/outline.ts';
import { familyOf, unreadLanguageOf } from '../../code/unread-languages.ts';
import { lazy, remember, uniqueBy } from '../../platform/collections.ts';
import { compileGlob } from '../../platform/glob.ts';
import { baseName, folderOf, isWithin } from '../../platform/paths.ts';
import { nearWords } from '../../platform/suggest.ts';
import { isProse } from '../../records/documents/logs.ts';
import { textsAt } from '../../records/fields.ts';
import type { Gap } from '../../snapshot/tree/gaps.ts';
import { headsOf } from '../../snapshot/tree/heads.ts';
import { resolversOf } from '../../snapshot/tree/resolvers.ts';
import { familyAt, languageAt } from '../../snapshot/tree/sources.ts';
import type { CheckContext, Found, Violation } from '../model/check-type.ts';
import {
  countedImports,
  filesInScope,
  isCode,
  isCodeOrUnknown,
  isShared,
  unfocused,
} from '../model/scope.ts';
import { moduleOf, modulesAt } from '../model/spelling.ts';
import { resolversFor } from './excepted.ts';
import { type Forbidden, forbiddenFor, judgeImports, sieveFor } from './forbidden.ts';
import { forEachInstance } from './instances.ts';
import { takesNames } from './names.ts';
import { silentAbout } from './silent.ts';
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
  const { changes, earlier = [] } = context;
  let isNarrow = changes !== undefined && earlier.length === 0;
  const own = lazy(() => scope().filter((path) => isCode(path) && languageAt(view, path)));
  for (const module of modules)
    isNarrow &&= !(await addsTo(context, module)) && !(await enclosesAll(context, module, own()));
  const changed = isNarrow ? changes?.map(({ path }) => path).filter(isCodeOrUnknown) : undefined;
  const { importsThroughOthers } = await import('./transitive.ts');
  return importsThroughOthers(context, scope(), (paths) => direct(async () => paths), changed);
}

/** Whether a change adds a file or a declaration to what is forbidden, to which an old import may now lead. */
async function addsTo({ view, changes = [] }: CheckContext, module: string): Promise<boolean> {
  const added = changes.filter(
    ({ path, before, alters }) =>
      languageAt(view, path) && (!before || (!alters && languageAt(view, path)?.imports?.heads)),
  );
  const paths = added.map(({ path }) => path);
  const resolvers = await resolversOf(view, paths, paths);
  return paths.some((path) => {
    const language = languageAt(view, path) as Language;
    const resolver = resolvers.get(language) as ImportResolver;
    return isInside(forbiddenFor(view, module, { path, language, resolver }), path, resolver);
  });
}

const isInside = (forbidden: Forbidden, path: string, resolver: ImportResolver) =>
  forbidden.hasPlace(path) || forbidden.hasName(resolver.namespaceOf?.(path) ?? '');

async function importsOfModule(
  context: CheckContext,
  module: string,
  paths: string[],
  scope: () => string[],
  others: string[] = [],
): Promise<Found> {
  const { view } = context;
  const guarded = view.filesBelow(isGlob(module) ? compileGlob(`./${module}`).root : module);
  const found: Found = {
    hits: [],
    gaps: guarded.length > 0 ? emptiness(context, module, guarded) : slipsFor(context, module),
  };
  if (paths.length === 0) return found;
  const isPackage = guarded.length === 0 && !isGlob(module);
  const silent = isPackage ? await silentAbout(view, module, paths) : undefined;
  const readable = paths.filter(
    (path) => !silent?.has(path) && languageAt(view, path) && familyAt(view, path),
  );
  const heads = await headsOf(view, readable);
  const families = new Set(guarded.map(familyOf).filter(Boolean));
  const resolvers = await resolversFor(context, readable, [...readable, ...guarded, ...others]);
  const resolverAt = (path: string) => resolvers.get(languageAt(view, path) as Language);
  const hasAllParts = textsAt(context.check, 'path').some(
    (written) => written !== moduleOf(written) && moduleOf(written) === module,
  );
  const known = new Map<string, Forbidden>();
  const forbiddenAt = (path: string, resolver: ImportResolver) => {
    const language = languageAt(view, path) as Language;
    return remember(known, `${language.name} ${folderOf(path)}`, () =>
      forbiddenFor(view, module, { path, language, resolver }, hasAllParts),
    );
  };
  const isPart = (path: string) => {
    const resolver = resolverAt(path);
    return resolver
      ? isInside(forbiddenAt(path, resolver), path, resolver)
      : isWithin(path, module);
  };
  // What is forbidden may import itself, unless the whole scope lies in it. Then the rest of it is meant.
  const ownAmong = (some: string[]) =>
    some.filter((path) => isCode(path) && languageAt(view, path));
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
  const sieveAt = sieveFor(module, [...resolvers.values()], guarded);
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
    const mayMeanIt = sieveAt(path, resolver, forbidden);
    const isNamed = takesNames(context, path);
    const stated = judge(imports.filter((one) => mayMeanIt(one) && isNamed(one)));
    const implied = judge(
      resolver
        .implied?.(path, imports, forbidden.root ? undefined : module)
        .filter((one) => mayMeanIt(one) && isNamed(one)) ?? [],
    );
    // With the import itself reported, each use of it would say the same again.
    const isRepeat = ({ what }: Violation) => stated.hits.some((hit) => what.startsWith(hit.what));
    found.hits.push(
      ...stated.hits,
      ...uniqueBy(
        implied.hits.filter((hit) => !isRepeat(hit)),
        ({ what }) => what,
      ),
    );
    if (families.size > 0 ? families.has(familyAt(view, path)) : !languageAt(view, path)?.script)
      found.gaps.push(...stated.gaps, ...(stated.hits.length > 0 ? [] : implied.gaps.slice(0, 1)));
  }
  // Where imports name declarations, a file outside the focus may declare the name that seems to be forbidden.
  const isByName = ({ path }: { path: string }) => languageOf(path)?.imports?.heads === 'named';
  if (
    context.focus &&
    others.length === 0 &&
    guarded.length > 0 &&
    [...found.hits, ...found.gaps].some(isByName)
  )
    return importsOfModule(context, module, paths, scope, scope());
  // A name can lead to a forbidden file only if Recon knows what that file declares.
  const byName = new Set(
    [...resolvers].filter(([, one]) => one.namespaceOf).map(([{ name, family = name }]) => family),
  );
  const named = guarded.filter(
    (path) =>
      !isGlob(module) && byName.has(familyOf(path) ?? '') && !unreadLanguageOf(path)?.script,
  );
  const inDoubt = [
    ...paths.filter((path) => !languageAt(view, path)),
    ...counted.filter((path) => families.size > 0 || !languageAt(view, path)?.script),
  ];
  const unread = await filesInDoubt(view, inDoubt);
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
    const language = languageAt(view, path) as Language;
    const resolver = (await resolversOf(view, [path], [path])).get(language) as ImportResolver;
    if (!isInside(forbiddenFor(view, module, { path, language, resolver }), path, resolver))
      return false;
  }
  return true;
}

/** A folder whose code has moved away may keep its README, and so still exist. */
function emptiness({ view, check }: CheckContext, module: string, guarded: string[]): Gap[] {
  const isLeftOver = (path: string) =>
    (isProse(path) && !isCode(path)) ||
    baseName(path).startsWith('.') ||
    /^[A-Z]+$/.test(baseName(path));
  const isEmpty =
    guarded[0] !== module && !isGlob(module) && !isShared(view, check) && guarded.every(isLeftOver);
  return isEmpty
    ? [
        {
          path: '',
          fault: `${module} holds no code, so nothing can match it. If its code has moved, name the new place`,
        },
      ]
    : [];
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
