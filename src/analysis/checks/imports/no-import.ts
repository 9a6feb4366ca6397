import { languageOf, MINIFIED } from '../../../code/languages.ts';
import type { ImportResolver, Language } from '../../../code/model/language.ts';
import type { Import } from '../../../code/model/outline.ts';
import { familyOf, unreadLanguageOf } from '../../../code/unread-languages.ts';
import { remember, uniqueBy } from '../../../platform/collections.ts';
import { compileGlob } from '../../../platform/glob.ts';
import { cleanPath, folderOf, isWithin } from '../../../platform/paths.ts';
import { textsAt } from '../../../records/fields.ts';
import type { Gap } from '../../tree/gaps.ts';
import type { CheckContext, Found, Violation } from '../model/check-type.ts';
import { countedImports, filesInScope, gapsIn, isCode, resolversAbout } from '../model/scope.ts';
import { moduleOf } from '../model/spelling.ts';
import { type Forbidden, forbiddenFor, judgeImports, mayImport } from './forbidden.ts';

export async function neverImported(context: CheckContext): Promise<Found> {
  const { check } = context;
  const paths = await filesInScope(context, isCode);
  const modules = textsAt(check, 'path')
    .map((path) => moduleOf(path))
    .map((name) =>
      /^\.?\/|\/$/.test(name) ? (cleanPath(name) ?? name) : name.replace(/^node:/, ''),
    );
  const direct = async (files: string[]): Promise<Found> => {
    let all: Found = { hits: [], gaps: [] };
    for (const module of modules) {
      const { hits, gaps } = await importsOfModule(context, module, files);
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
  const graph = await importGraph(context, paths, () => true);
  const found = await direct([...graph.edges.keys()]);
  const guarded = modules.filter((module) => context.view.filesBelow(module).length > 0);
  const starts = paths.filter((path) => !guarded.some((module) => isWithin(path, module)));
  return {
    hits: throughOthers(graph, starts, found.hits),
    gaps: [...found.gaps, ...graph.doubts.map(({ gap }) => gap)],
  };
}

async function importsOfModule(
  context: CheckContext,
  module: string,
  paths: string[],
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
    const hits: Violation[] = [];
    const gaps: Gap[] = [];
    const unread = await gapsIn(
      context,
      paths.filter((path) => !languageOf(path)),
    );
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
      const stated = judge(await countedImports(context, path));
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
    const named = guarded.filter(
      (path) => !isGlob && byName.has(familyOf(path) ?? '') && !unreadLanguageOf(path)?.script,
    );
    return {
      hits,
      gaps: [
        ...gaps,
        ...(await gapsIn(context, named)),
        ...mayImport(view, unread, module, families),
      ],
    };
  });
}
