import { languageOf } from '../../../code/languages.ts';
import type { Destination, ImportResolver, Language } from '../../../code/model/language.ts';
import type { Import } from '../../../code/model/outline.ts';
import { familyOf, mayHoldCode, unreadLanguageOf } from '../../../code/unread-languages.ts';
import { unique } from '../../../platform/collections.ts';
import { compileGlob, compileGlobs } from '../../../platform/glob.ts';
import { extensionOf } from '../../../platform/paths.ts';
import type { Check } from '../../../records/evidence.ts';
import { textsAt } from '../../../records/fields.ts';
import { isReconPath } from '../../../records/record-paths.ts';
import type { Surroundings } from '../../refs/ref-states.ts';
import type { Gap } from '../../tree/gaps.ts';
import type { TreeView } from '../../tree/tree-view.ts';
import type { CheckContext } from './check-type.ts';
import { globsOfCheck } from './spelling.ts';

/** A check never passes on no files, since its folder may only have been renamed. */
export class EmptyScope extends Error {}

/** The files of a check's scope to which it applies. */
export async function filesInScope(
  context: CheckContext,
  counts: (path: string) => boolean = () => true,
): Promise<string[]> {
  const globs = context.check.scope ? globsOfCheck(context.check) : ['.'];
  compileGlobs(globs);
  const found: string[][] = [];
  const before = context.emptyParts.length;
  for (const glob of globs) found.push(await filesMatching(context, glob, counts, 'scope'));
  if (context.emptyParts.length - before === globs.length)
    throw new EmptyScope(context.emptyParts[before]);
  return (found.length > 1 ? unique(found.flat()).sort() : (found[0] ?? [])).filter(
    (path) => !context.isExempt(path),
  );
}

/** Excluded code counts only when the glob points into it. Records and links never do. */
export async function filesMatching(
  context: CheckContext,
  glob: string,
  counts: (path: string) => boolean,
  what: string,
): Promise<string[]> {
  const { view, clock } = context;
  const { root, matches } = compileGlob(glob);
  const byHome = context.type.what === 'import';
  const aimed = root !== '.' && (view.exclusionOf(root) ?? view.exclusionOf(`${root}/-`));
  const paths = await clock.run(() =>
    [...(byHome ? view.filesBeside(root) : []), ...view.filesBelow(root)].filter((path, at) => {
      if (at % 64 === 63) clock.tick();
      return (
        (matches(path) || (byHome && matches(view.homeOf(path)))) &&
        counts(path) &&
        isSearched(view, path, Boolean(aimed))
      );
    }),
  );
  if (!paths.some((path) => /^(scope|layout)$/.test(context.type.dependsOn) || isCode(path)))
    context.emptyParts.push(`its ${what} ${glob} matches no file`);
  return paths;
}

/** Whether rules look at a file at all. A `vendor` folder that no tool fills is the team's own. */
export function isSearched(view: TreeView, path: string, isAimedAt = false): boolean {
  if (isReconPath(path) || /^(link|repo):/.test(view.tree.files.get(path) ?? '')) return false;
  return isAimedAt || !view.exclusionOf(path) || view.mayBeOwn(path);
}

export const isCodeOrUnknown = (path: string) => isCode(path) || mayHoldCode(path);

export const isCode = (path: string) => familyOf(path) !== undefined;

/** Those of some code files that Recon does not read, or reads only in part. */
export async function gapsIn({ code }: Surroundings, paths: string[]): Promise<Gap[]> {
  const gaps: Gap[] = [];
  for (const path of paths) {
    const language =
      unreadLanguageOf(path)?.name ??
      (mayHoldCode(path) ? extensionOf(path) || 'other' : undefined);
    const problem = language ? undefined : await code.doubtAbout(path);
    if (language) gaps.push({ path, language });
    if (problem) gaps.push({ path, ...problem });
  }
  return gaps;
}

export function ignores({ check }: CheckContext, word: string): boolean {
  return textsAt(check, 'ignore').some((one) => one.toLowerCase() === word);
}

/** A file's imports, less those that the check ignores. */
export async function countedImports(context: CheckContext, path: string): Promise<Import[]> {
  const all = await context.code.importsOf(path);
  return context.check.ignore ? all.filter(({ manner = '' }) => !ignores(context, manner)) : all;
}

/** `from shop import db` brings in the module `db`, and nothing of `shop` itself. */
export function destinationsOf(
  resolver: ImportResolver,
  path: string,
  statement: Import,
): Destination[] {
  const all = resolver.follow(path, statement);
  const parts = all.slice(1);
  return statement.members && parts.length > 0 && parts.every(({ place }) => place) ? parts : all;
}

/** A resolver for the language of each file. With `about`, each need be right only for imports between those files. */
export async function resolversAbout(
  view: TreeView,
  paths: string[],
  about?: string[],
): Promise<Map<Language, ImportResolver>> {
  const resolvers = new Map<Language, ImportResolver>();
  for (const language of new Set(paths.flatMap((path) => languageOf(path) ?? [])))
    resolvers.set(language, await view.resolverOf(language, about));
  return resolvers;
}

/** A rule that is for many repositories may well match nothing in this one. */
export function isShared({ config }: TreeView, check: Check): boolean {
  return check.upstream !== undefined || config.data.shared === true;
}
