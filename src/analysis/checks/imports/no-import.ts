import { languageOf, placeOfFile } from '../../../code/languages.ts';
import type { ImportResolver, Language } from '../../../code/model/language.ts';
import type { Import } from '../../../code/model/outline.ts';
import { familyOf, unreadLanguageOf } from '../../../code/unread-languages.ts';
import { remember, unique, uniqueBy } from '../../../platform/collections.ts';
import { compileGlob } from '../../../platform/glob.ts';
import { baseName, folderOf, isWithin } from '../../../platform/paths.ts';
import { nearWords } from '../../../platform/suggest.ts';
import type { TreeView } from '../../tree/tree-view.ts';
import type { CheckContext, Found, Violation } from '../model/check-type.ts';
import {
  countedImports,
  filesInScope,
  isCode,
  isCodeOrUnknown,
  isShared,
  resolversAbout,
} from '../model/scope.ts';
import { modulesAt } from '../model/spelling.ts';
import { type Forbidden, forbiddenFor, judgeImports } from './forbidden.ts';
import { forEachInstance } from './instances.ts';
import { ableToImport, filesInDoubt } from './unread.ts';

export const neverImported = (context: CheckContext) => forEachInstance(context, importsOfScope);

async function importsOfScope(context: CheckContext): Promise<Found> {
  const { check } = context;
  const paths = await filesInScope(context, isCodeOrUnknown);
  const modules = modulesAt(check, 'path');
  const direct = async (files: string[]): Promise<Found> => {
    let all: Found = { hits: [], gaps: [] };
    for (const module of modules) {
      const { hits, gaps } = await importsOfModule(context, module, files, paths);
      // An import that several paths cover is one violation.
      const mayOverlap = modules.some(
        (other) =>
          other !== module &&
          (/[*?]/.test(other + module) || isWithin(module, other) || isWithin(other, module)),
      );
      const seen = new Set(mayOverlap ? all.hits.map(({ path, line }) => `${path}:${line}`) : []);
      all = {
        hits: [...all.hits, ...hits.filter(({ path, line }) => !seen.has(`${path}:${line}`))],
        gaps: [...all.gaps, ...gaps],
      };
    }
    return { ...all, gaps: uniqueBy(all.gaps, (gap) => JSON.stringify(gap)) };
  };
  if (!check.transitive) return direct(paths);
  const { importGraph, throughOthers } = await import('./import-graph.ts');
  const graph = await importGraph(context, paths.filter(isCode), () => true);
  const found = await direct(unique([...graph.edges.keys(), ...paths]));
  const guarded = modules.filter((module) => context.view.filesBelow(module).length > 0);
  const outside = paths.filter((path) => !guarded.some((module) => isWithin(path, module)));
  const starts = outside.some(isCode) ? outside : paths;
  return {
    hits: await context.clock.run(() => throughOthers(graph, starts, found.hits, context.clock)),
    gaps: [...found.gaps, ...graph.doubts.map(({ gap }) => gap)],
  };
}

async function importsOfModule(
  context: CheckContext,
  module: string,
  paths: string[],
  scope: string[],
): Promise<Found> {
  const { view, code } = context;
  const readable = paths.filter((path) => languageOf(path));
  await code.prepare(readable);
  const isGlob = /[*?]/.test(module);
  const guarded = view.filesBelow(isGlob ? compileGlob(`./${module}`).root : module);
  const families = new Set(guarded.map(familyOf).filter(Boolean));
  const resolvers = await resolversAbout(view, readable, [...readable, ...guarded]);
  const { clock } = context;
  return clock.run(async () => {
    const found: Found = { hits: [], gaps: [] };
    const known = new Map<string, Forbidden>();
    const forbiddenAt = (path: string) => {
      const language = languageOf(path) as Language;
      const resolver = resolvers.get(language) as ImportResolver;
      return remember(known, `${language.name} ${folderOf(path)}`, () =>
        forbiddenFor(view, module, { path, language, resolver }),
      );
    };
    const namespaceOf = (path: string) =>
      resolvers.get(languageOf(path) as Language)?.namespaceOf?.(path) ?? '';
    const isInside = (path: string) =>
      forbiddenAt(path).hasPlace(path) || forbiddenAt(path).hasName(namespaceOf(path));
    // What is forbidden may import itself, unless the whole scope lies in it. Then the rest of it is meant.
    const own = scope.filter((path) => isCode(path) && languageOf(path));
    const isEnclosed = own.length > 0 && own.every(isInside);
    const kept = new Set(
      isEnclosed ? own.flatMap((path) => [path, placeOfFile(path), folderOf(path)]) : [],
    );
    if (
      isEnclosed &&
      guarded.length > 0 &&
      guarded.every((path) => kept.has(path) || !isCode(path))
    )
      found.gaps.push({
        path: '',
        fault: `${module} is all in its scope, so nothing can match it`,
      });
    const [slip] =
      guarded.length > 0 || isShared(view, context.check) ? [] : slipsFor(view, module);
    if (slip)
      found.gaps.push({ path: '', fault: `${module} does not exist. Did you mean ${slip}?` });
    const counted = readable.filter((path) => !isInside(path) || kept.has(path));
    for (const path of counted) {
      clock.tick();
      const language = languageOf(path) as Language;
      const whole = resolvers.get(language) as ImportResolver;
      const follow: ImportResolver['follow'] = (...args) =>
        whole
          .follow(...args)
          .filter(({ place, name }) => !kept.has(place ?? '') && !(isEnclosed && name === ''));
      const judge = (statements: Import[]) =>
        judgeImports(statements, { path, module, forbidden: forbiddenAt(path), follow });
      const stated = judge(await countedImports(context, path));
      // With the import itself reported, each use of it would say the same again.
      const targets = new Set(stated.hits.map(({ what }) => what));
      const implied = judge(whole.implied?.(path) ?? []);
      const isRepeat = ({ what }: Violation) =>
        [...targets].some((target) => isWithin(what, target) || what.startsWith(target));
      found.hits.push(
        ...stated.hits,
        ...uniqueBy(
          implied.hits.filter((hit) => !isRepeat(hit)),
          ({ what }) => what,
        ),
      );
      if (families.size > 0 ? families.has(familyOf(path)) : !language.script)
        found.gaps.push(
          ...stated.gaps,
          ...(stated.hits.length > 0 ? [] : implied.gaps.slice(0, 1)),
        );
    }
    // A name can lead to a forbidden file only if Recon knows what that file declares.
    const byName = new Set(
      [...resolvers]
        .filter(([, one]) => one.namespaceOf)
        .map(([{ name, family = name }]) => family),
    );
    const named = guarded.filter(
      (path) => !isGlob && byName.has(familyOf(path) ?? '') && !unreadLanguageOf(path)?.script,
    );
    const others = [
      ...paths.filter((path) => !languageOf(path)),
      ...counted.filter((path) => families.size > 0 || !languageOf(path)?.script),
    ];
    const word = families.size > 0 ? baseName(module).replace(/\.\w+$/, '') : module;
    return {
      hits: found.hits,
      gaps: [
        ...found.gaps,
        ...(await filesInDoubt(context, named)),
        ...ableToImport(view, await filesInDoubt(context, others), [isGlob ? '' : word], families),
      ],
    };
  });
}

/** The files and folders that a path which does not exist looks like a slip for. */
function slipsFor(view: TreeView, path: string): string[] {
  const folder = folderOf(path);
  if (folder === '.') return [];
  const names = view
    .filesBelow(folder)
    .map((one) => one.slice(folder.length + 1).replace(/\/.*/, ''));
  return nearWords(baseName(path), new Set(names)).map((name) => `${folder}/${name}`);
}
