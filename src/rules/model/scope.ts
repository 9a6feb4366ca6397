import { languageOf } from '../../code/languages.ts';
import type { Destination, ImportResolver } from '../../code/model/language.ts';
import type { Head, Import, Problem } from '../../code/model/outline.ts';
import { familyOf, mayHoldCode, unreadLanguageOf } from '../../code/unread-languages.ts';
import { unique } from '../../platform/collections.ts';
import { compileGlob, compileGlobs } from '../../platform/glob.ts';
import { extensionOf } from '../../platform/paths.ts';
import type { Check } from '../../records/evidence.ts';
import { textsAt } from '../../records/fields.ts';
import type { Surroundings } from '../../refs/ref-states.ts';
import type { Gap } from '../../snapshot/tree/gaps.ts';
import type { TreeView } from '../../snapshot/tree/tree-view.ts';
import type { CheckContext } from './check-type.ts';
import { globOfLayer, globsOfCheck } from './spelling.ts';

/** A check never passes on no files, since its folder may only have been renamed. */
export class EmptyScope extends Error {}

/** The files of a check's scope to which it applies, as far as they are in focus. */
export function filesInScope(
  context: CheckContext,
  counts: (path: string) => boolean = () => true,
): string[] {
  const globs = context.check.scope ? globsOfCheck(context.check) : ['.'];
  compileGlobs(globs);
  const before = context.emptyParts.length;
  const found = globs.map((glob) => filesMatching(context, glob, counts, 'scope'));
  if (context.emptyParts.length - before === globs.length)
    throw new EmptyScope(context.emptyParts[before]);
  return (found.length > 1 ? unique(found.flat()).sort() : (found[0] ?? [])).filter(
    (path) => !context.isExempt(path),
  );
}

/** For a rule that needs all of its scope, whatever its focus. */
export const unfocused = (context: CheckContext): CheckContext => ({
  ...context,
  focus: undefined,
});

/** Hidden code counts only when the glob points into it. */
export function filesMatching(
  { view, type, focus, emptyParts }: CheckContext,
  glob: string,
  counts: (path: string) => boolean,
  what: string,
): string[] {
  view.facts.budget.spend();
  const { root, matches } = compileGlob(glob);
  const byHome = type.what === 'import';
  const isAimed = root !== '.' && (view.isHidden(root) || view.isHidden(`${root}/-`));
  // A link can bring code into a scope that leaves the link's target out.
  const bringsCodeIn = (path: string) =>
    isLinkedCode(view, path) && !matches(`-${extensionOf(path)}`);
  const isIn = (path: string) =>
    (matches(path) || (byHome && matches(view.homeOf(path)))) &&
    counts(path) &&
    (view.isSearched(path, isAimed) || bringsCodeIn(path));
  const below =
    byHome && root !== '.'
      ? [...view.filesBeside(root), ...view.filesBelow(root)]
      : view.filesBelow(root);
  const needsCode = !/^(scope|layout)$/.test(type.dependsOn);
  if (!below.some((path) => isIn(path) && (!needsCode || isCode(path))))
    emptyParts.push(`its ${what} ${glob} matches no file`);
  return (focus ? [...focus].filter((path) => view.tree.files.has(path)).sort() : below).filter(
    isIn,
  );
}

/** For each file in one of some groups of places, that group's position. A file in two belongs to the narrower place. */
export function narrowestOf(
  context: CheckContext,
  groups: string[][],
  what: string,
): Map<string, number> {
  compileGlobs(groups.flat().map(globOfLayer));
  const places = groups.flatMap((group, at) =>
    group.map((place) => ({
      at,
      files: filesMatching(unfocused(context), globOfLayer(place), () => true, what),
    })),
  );
  return new Map(
    places
      .sort((a, b) => b.files.length - a.files.length)
      .flatMap(({ at, files }) => files.map((file) => [file, at] as const)),
  );
}

/** Those of some files that a rule's exceptions and focus leave, if they may be code. */
export function boundAmong({ isExempt, focus }: CheckContext, paths: Iterable<string>): string[] {
  return [...paths]
    .filter((path) => isCodeOrUnknown(path) && !isExempt(path) && focus?.has(path) !== false)
    .sort();
}

/** A source file that is a symbolic link, and so is never read. */
export const isLinkedCode = (view: TreeView, path: string) =>
  view.tree.files.get(path)?.startsWith('link:') === true && isCode(path) && !view.isHidden(path);

export const isCodeOrUnknown = (path: string) => isCode(path) || mayHoldCode(path);

export const isCode = (path: string) => familyOf(path) !== undefined;

/** Those of some code files that Recon does not read, or reads only in part. */
export async function gapsIn({ code }: Surroundings, paths: string[]): Promise<Gap[]> {
  const gaps: Gap[] = [];
  for (const path of paths) {
    const gap = gapOf(path, languageOf(path) && (await code.doubtAbout(path)));
    if (gap) gaps.push(gap);
  }
  return gaps;
}

export function gapOf(path: string, problem: Problem | undefined): Gap | undefined {
  if (languageOf(path)) return problem && { path, ...problem };
  const language =
    unreadLanguageOf(path)?.name ?? (mayHoldCode(path) && (extensionOf(path) || 'other'));
  return language ? { path, language } : undefined;
}

export function ignores({ check }: CheckContext, word: string): boolean {
  return textsAt(check, 'ignore').some((one) => one.toLowerCase() === word);
}

/** A file's imports, less those that the check ignores. */
export function countedImports(context: CheckContext, head: Head | undefined): Import[] {
  const all = head?.imports ?? [];
  if (!context.check.ignore) return all;
  return all.filter(
    ({ manner = '', lazy }) => !ignores(context, manner) && !(lazy && ignores(context, 'lazy')),
  );
}

/** `from shop import db` brings in the module `db`, and nothing of `shop` itself. */
export function broughtIn(statement: Import, all: Destination[]): Destination[] {
  const parts = all.slice(1);
  return statement.members && parts.length > 0 && parts.every(({ place }) => place) ? parts : all;
}

export const destinationsOf = (resolver: ImportResolver, path: string, statement: Import) =>
  broughtIn(statement, resolver.follow(path, statement));

/** A rule that is for many repositories may well match nothing in this one. */
export function isShared({ config }: TreeView, check: Check): boolean {
  return check.upstream !== undefined || config.data.shared === true;
}
