import { languageOf, placeOfFile } from '../code/languages.ts';
import { type ImportResolver, isLinked, type Language } from '../code/model/language.ts';
import { lazy } from '../platform/collections.ts';
import { resolverOf } from '../snapshot/tree/resolvers.ts';
import type { TreeView } from '../snapshot/tree/tree-view.ts';
import { detailReaderOf } from './details.ts';
import { Evaluator, type Lookup } from './model/evaluator.ts';
import { type File, Program, type Source } from './model/program.ts';
import { NOMINAL } from './nominal/lookup.ts';
import { SCOPED } from './scoped/lookup.ts';

/** A file to link. Without its package, that is read when it is needed. */
export interface Listed {
  id: number;
  path: string;
  package?: string;
}

/** The one way to link a tree's calls, for the index, the flows and the rules. `prepare` must have been called for those that are to be linked. */
export async function programOf(view: TreeView, files: Listed[]): Promise<Program> {
  const sources = files.flatMap(({ id, path, package: stated }): Source | [] => {
    const language = languageOf(path);
    if (!isLinked(language)) return [];
    const hasPackage = language.folderScope || language.linking.lookup === 'nominal';
    const packageOf = lazy((): string => stated ?? (hasPackage ? reader.readPackage(path) : ''));
    return {
      id,
      path,
      language,
      place: placeOfFile(path),
      isTest: language.isTest(path),
      get package() {
        return packageOf();
      },
    };
  });
  const reader = detailReaderOf(
    view,
    sources.map(({ path }) => path),
  );
  const resolvers = new Map<Language, ImportResolver>();
  for (const language of new Set(sources.map((source) => source.language)))
    resolvers.set(language, await resolverOf(view, language));
  return new Program(sources, reader, resolvers);
}

/** Calls that are only listed as they are written need no lookup of their own. */
export function lookupOf(file: File): Lookup {
  return file.language.linking.lookup === 'nominal' ? NOMINAL : SCOPED;
}

export function evaluatorOf(program: Program, file: File): Evaluator {
  return new Evaluator(program, file, lookupOf(file));
}
