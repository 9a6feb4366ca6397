import { isTestFile } from '../../code/languages.ts';
import type { Destination, ImportResolver, Language } from '../../code/model/language.ts';
import type { Import } from '../../code/model/outline.ts';
import { isStandard } from '../../code/standard-libraries.ts';
import { lazy, remember, unique, uniqueBy } from '../../platform/collections.ts';
import { compileGlobs } from '../../platform/glob.ts';
import { folderOf } from '../../platform/paths.ts';
import { headsOf } from '../../snapshot/tree/heads.ts';
import { familyAt, languageAt } from '../../snapshot/tree/sources.ts';
import type { TreeView } from '../../snapshot/tree/tree-view.ts';
import type { CheckContext, Found } from '../model/check-type.ts';
import {
  countedImports,
  destinationsOf,
  filesInScope,
  isCode,
  isCodeOrUnknown,
} from '../model/scope.ts';
import { globsOfCheck, modulesAt } from '../model/spelling.ts';
import { resolversFor } from './excepted.ts';
import { forbiddenFor } from './forbidden.ts';
import { forEachInstance } from './instances.ts';
import { ableToImport, filesInDoubt } from './unread.ts';

export const onlyAllowed = (whole: CheckContext) =>
  forEachInstance(whole, (context) => {
    const { check } = context;
    const inScope = compileGlobs(check.scope ? globsOfCheck(check) : ['.']);
    const paths = filesInScope(context, isCodeOrUnknown);
    return strayImports(context, paths, modulesAt(check, 'allow'), inScope);
  });

/** What some files import besides the standard library, the `modules` and the files that are `inScope`. */
export async function strayImports(
  context: CheckContext,
  paths: string[],
  modules: string[],
  inScope: (path: string) => boolean,
): Promise<Found> {
  const { view } = context;
  const readable = paths.filter((path) => familyAt(view, path) && languageAt(view, path));
  const heads = await headsOf(view, readable);
  const resolvers = await resolversFor(context, readable);
  const found: Found = { hits: [], gaps: [] };
  const permits = new Map<string, Permit>();
  for (const path of readable) {
    view.facts.budget.spend();
    const language = languageAt(view, path) as Language;
    const resolver = resolvers.get(language) as ImportResolver;
    const permit = remember(permits, `${language.name} ${folderOf(path)}`, () =>
      permitOf(view, modules, inScope, { path, language, resolver }),
    );
    const stated = countedImports(context, heads.get(path));
    const named = new Set<string>();
    for (const statement of [...stated, ...(resolver.implied?.(path, stated) ?? [])]) {
      const { line, specifier, computed, implied } = statement;
      for (const destination of destinationsOf(resolver, path, statement)) {
        const answer = judge(view, permit, language, statement, destination);
        const what = destination.place ?? destination.name;
        if (answer === 'allowed' || (implied && named.has(what))) continue;
        named.add(what);
        if (answer === 'perhaps')
          found.gaps.push({
            path,
            line,
            specifier: computed ? `${specifier}…` : specifier.replace(/^#/, '.'),
          });
        else
          found.hits.push({
            path,
            line,
            what,
            mark: specifier,
            violation: `${implied ? 'uses' : 'imports'} ${what}`,
          });
      }
    }
  }
  const unread = await filesInDoubt(view, paths);
  return {
    hits: uniqueBy(found.hits, ({ path, line, what }) => `${path}:${line} ${what}`),
    gaps: [...found.gaps, ...ableToImport(view, unread, [''], new Set())],
  };
}

/** What one file may import. */
interface Permit {
  hasPlace(place: string): boolean;
  hasName(name: string): boolean;
  /** The rule names a package from outside, so no other is allowed. */
  limitsOutside: boolean;
}

function permitOf(
  view: TreeView,
  modules: string[],
  inScope: (path: string) => boolean,
  importer: { path: string; language: Language; resolver: ImportResolver },
): Permit {
  const allowed = modules.map((module) => ({ module, ...forbiddenFor(view, module, importer) }));
  const { namespaceOf } = importer.resolver;
  const namespaces = lazy(() =>
    unique(view.filesBelow('.').flatMap((path) => namespaceOf?.(path) || [])),
  );
  const isOutside = ({ module, root, hasName }: (typeof allowed)[number]) =>
    importer.resolver.declares?.(importer.path, module) ||
    (root === undefined &&
      // A folder that one feature lacks is still no package.
      !(module.includes('/') && view.hasFolder(module.split('/')[0] ?? '')) &&
      !(
        namespaceOf &&
        namespaces().some(
          (own) => hasName(own) || importer.resolver.declaring?.(importer.path, module),
        )
      ));
  const hasFile = (path: string) =>
    inScope(path) || inScope(view.homeOf(path)) || allowed.some((one) => one.hasPlace(path));
  const known = new Map<string, boolean>();
  return {
    hasName: (name) => name !== '' && allowed.some((one) => one.hasName(name)),
    limitsOutside: allowed.some(isOutside),
    hasPlace: (place) =>
      remember(known, place, () => {
        const files = view.tree.files.has(place) ? [] : view.filesOfPlace(place);
        return hasFile(place) || files.some((file) => !isTestFile(file) && hasFile(file));
      }),
  };
}

function judge(
  view: TreeView,
  permit: Permit,
  language: Language,
  { opens, unsure, implied, computed }: Import,
  { name, place, perhaps = [] }: Destination,
): 'allowed' | 'perhaps' | 'stray' {
  if (!computed && permit.hasName(name)) return 'allowed';
  const isCovered = (some: string) =>
    view.filesBelow(some).every((path) => !isCode(path) || permit.hasPlace(path));
  if (perhaps.length > 0) return perhaps.every(isCovered) ? 'allowed' : 'perhaps';
  if (place !== undefined) {
    // A namespace is no one place. The names that are taken from it are.
    if (permit.hasPlace(place) || (opens && !view.tree.files.has(place))) return 'allowed';
    return unsure ? 'perhaps' : 'stray';
  }
  if (!permit.limitsOutside || name === '' || unsure || isStandard(language, name))
    return 'allowed';
  if (!implied) return computed ? 'perhaps' : 'stray';
  // Where dots join both packages and members, a name that is used comes by an import unless it starts like a package.
  if (language.imports?.separator === '.')
    return /^(com|org|net|io|jakarta|Microsoft)\./.test(name) ? 'stray' : 'allowed';
  return name.includes('\\') ? 'stray' : 'perhaps';
}
