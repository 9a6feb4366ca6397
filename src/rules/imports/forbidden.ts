import { languageOf, placeOfFile } from '../../code/languages.ts';
import type { Destination, ImportResolver, Language } from '../../code/model/language.ts';
import type { Import } from '../../code/model/outline.ts';
import { wordPattern } from '../../code/occurrences.ts';
import { unique } from '../../platform/collections.ts';
import { compileGlob } from '../../platform/glob.ts';
import { isWithin } from '../../platform/paths.ts';
import type { Gap } from '../../snapshot/tree/gaps.ts';
import type { TreeView } from '../../snapshot/tree/tree-view.ts';
import type { Found, Violation } from '../model/check-type.ts';
import { isCode } from '../model/scope.ts';

/** What a rule forbids, as one file sees it. */
export interface Forbidden {
  hasName(name: string): boolean;
  hasPlace(place: string): boolean;
  /** The file or folder that holds it all. Undefined for a package from outside. */
  root: string | undefined;
}

export function judgeImports(
  statements: Import[],
  {
    path,
    module,
    forbidden,
    follow,
  }: { path: string; module: string; forbidden: Forbidden; follow: ImportResolver['follow'] },
): Found {
  const [hits, gaps]: [Violation[], Gap[]] = [[], []];
  for (const statement of statements) {
    const { line, specifier, computed, implied, unsure } = statement;
    const isOwnPath = specifier[0] === '.' && !computed && !specifier.includes('node_modules');
    if (forbidden.root === undefined && isOwnPath) continue;
    const destinations = follow(path, statement);
    const hit = destinations.find((one) => isForbidden(forbidden, one, computed));
    const mayBeIt = (one: Destination) =>
      mayReach(forbidden, one) ||
      (computed && !forbidden.root && (specifier === '' || module.startsWith(one.name)));
    if (hit && !unsure)
      hits.push({
        path,
        line,
        what:
          destinations.findLast((one) => one.place && isForbidden(forbidden, one, computed))
            ?.place ?? hit.name,
        mark: specifier,
        violation: `${implied ? 'uses' : 'imports'} ${spelling(hit, module)}`,
      });
    else if (hit || (!unsure && destinations.some(mayBeIt)))
      gaps.push({
        path,
        line,
        specifier: computed ? `${specifier}…` : specifier.replace(/^#/, '.'),
      });
  }
  return { hits, gaps };
}

/** A module as one file sees it. */
export function forbiddenFor(
  view: TreeView,
  module: string,
  { path, language, resolver }: { path: string; language: Language; resolver: ImportResolver },
  hasAllParts = true,
): Forbidden {
  const { separator = '/', isPartOf, spell = (name: string) => name } = language.imports ?? {};
  if (/[*?]/.test(module)) {
    const glob = compileGlob(`./${module}`);
    const matches = (place: string) =>
      glob.matches(view.homeOf(place)) || glob.matches(`${place}/-`);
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
    hasPlace: (place) =>
      root !== undefined && (isWithin(place, root) || isWithin(view.homeOf(place), root)),
    hasName(written) {
      const name = spell(written) + separator;
      return (
        name === stem ||
        (name.startsWith(stem) &&
          isPartOf?.(
            module,
            name.slice(stem.length, -separator.length),
            hasAllParts || root !== undefined,
          ) !== false)
      );
    },
  };
}

function isForbidden(
  forbidden: Forbidden,
  { name, place, within = [], perhaps = [] }: Destination,
  computed = false,
): boolean {
  // A computed name may go on with more letters, so only whole parts of it count.
  const certain = computed ? name.replace(/[^./]*$/, '') : name;
  const isOpened = within.some(
    ([namespace, full]) => !forbidden.hasName(namespace) && forbidden.hasName(full),
  );
  return (
    isOpened ||
    forbidden.hasName(certain) ||
    (computed && perhaps.length > 0 && perhaps.every(forbidden.hasPlace)) ||
    (place !== undefined && forbidden.hasPlace(place))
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
  return name.startsWith(module) || module.includes('*') ? name : `${module} (as "${name}")`;
}

/**
 * Where imports name declarations, most names need not be looked up. One can mean what is forbidden
 * only if it spells that namespace, or if its file sees that namespace without spelling it.
 */
export function sieveFor(module: string, resolvers: ImportResolver[], guarded: string[]) {
  const spaces = new Set(
    resolvers.flatMap(({ namespaceOf }) =>
      guarded.flatMap((path) => (isCode(path) ? (namespaceOf?.(path) ?? []) : [])),
    ),
  );
  const words = unique(
    [...(guarded.length > 0 ? [] : [module]), ...spaces].map(
      (name) => /\w*$/.exec(name)?.[0] ?? '',
    ),
  );
  const spells = /[*?]/.test(module) || words.includes('') ? /^/ : wordPattern(words);
  const isNear = (forbidden: Forbidden, space: string) =>
    spaces.has(space) || forbidden.hasName(space) || (space !== '' && module.startsWith(space));
  return (path: string, { visibleFrom }: ImportResolver, forbidden: Forbidden) => {
    const seesIt =
      languageOf(path)?.imports?.heads !== 'named' ||
      visibleFrom?.(path).some((space) => isNear(forbidden, space)) !== false;
    return ({ specifier, computed }: Import) =>
      seesIt || computed === true || specifier.search(spells) >= 0;
  };
}
