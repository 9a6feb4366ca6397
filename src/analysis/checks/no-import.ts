import { languageOf, MINIFIED, placeOfFile } from '../../code/languages.ts';
import type { Destination, ImportResolver, Language } from '../../code/model/language.ts';
import { familyOf, unreadLanguageOf } from '../../code/unread-languages.ts';
import { lazy, remember } from '../../platform/collections.ts';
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
      const resolver = await view.resolverOf(language);
      const forbidden = remember(known, `${language.name} ${folderOf(path)}`, () =>
        forbiddenFor(view, module, { path, language, resolver }),
      );
      if (forbidden.hasPlace(path)) continue;
      for (const statement of await code.importsOf(path)) {
        const { line, specifier, computed } = statement;
        const destinations = resolver.follow(path, statement);
        const hit = destinations.find((one) => isForbidden(forbidden, one, computed));
        if (hit) hits.push({ path, line, violation: `imports ${spelling(hit, module)}` });
        else if (
          destinations.some(
            (one) =>
              mayReach(forbidden, one) ||
              (computed && !forbidden.root && module.startsWith(one.name)),
          )
        ) {
          gaps.push({ path, line, specifier: computed ? `${specifier}…` : specifier });
        }
      }
      const reason = await code.doubtAbout(path);
      if (reason) (reason === MINIFIED ? unread : gaps).push({ path, reason });
    }
    return verdict(hits, [...gaps, ...mayImport(view, unread, module)]);
  });
}

function forbiddenFor(
  view: TreeView,
  module: string,
  { path, language, resolver }: { path: string; language: Language; resolver: ImportResolver },
): Forbidden {
  const { separator = '/', isPartOf } = language.imports ?? {};
  if (/[*?]/.test(module)) {
    const glob = compileGlob(`./${module}`);
    const matches = (place: string) => glob.matches(place) || glob.matches(`${place}/-`);
    const asPath = (name: string) => name.replaceAll(separator, '/');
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
  const stem = module + separator;
  return {
    root,
    hasPlace: (place) => root !== undefined && isWithin(place, root),
    hasName: (name) =>
      name === module ||
      (name.startsWith(stem) && isPartOf?.(module, name.slice(stem.length)) !== false),
  };
}

function isForbidden(
  forbidden: Forbidden,
  { name, place }: Destination,
  computed = false,
): boolean {
  // A computed name may go on with more letters, so only whole parts of it count.
  const certain = computed ? name.replace(/[^./]*$/, '') : name;
  return forbidden.hasName(certain) || (place !== undefined && forbidden.hasPlace(place));
}

function mayReach({ root }: Forbidden, { perhaps = [] }: Destination): boolean {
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
function mayImport(view: TreeView, unread: Gap[], module: string): Gap[] {
  const families = lazy(() => new Set(view.filesBelow(module).map(familyOf).filter(Boolean)));
  const able = unread.filter(({ path }) => families().size === 0 || families().has(familyOf(path)));
  const isLocal = able.length > 0 && families().size > 0;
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
