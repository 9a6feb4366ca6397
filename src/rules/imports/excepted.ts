import type { ImportResolver, Language } from '../../code/model/language.ts';
import { remember } from '../../platform/collections.ts';
import { compileGlob } from '../../platform/glob.ts';
import { folderOf } from '../../platform/paths.ts';
import { exceptedImports } from '../../records/evidence.ts';
import { resolversOf } from '../../snapshot/tree/resolvers.ts';
import type { CheckContext } from '../model/check-type.ts';
import { broughtIn } from '../model/scope.ts';
import { globOfLayer } from '../model/spelling.ts';
import { type Forbidden, forbiddenFor } from './forbidden.ts';

/** The resolvers of some files as a rule sees them: an import that it excepts leads nowhere. */
export async function resolversFor(
  { view, check }: CheckContext,
  paths: string[],
  about?: string[],
): Promise<Map<Language, ImportResolver>> {
  const resolvers = await resolversOf(view, paths, about);
  const edges = exceptedImports(check).map(({ from, to }) => ({
    from: compileGlob(globOfLayer(from)),
    to: to.replace(/^\.\//, ''),
  }));
  for (const [language, resolver] of edges.length > 0 ? resolvers : []) {
    const known = new Map<string, Forbidden>();
    const follow: ImportResolver['follow'] = (path, statement) => {
      const all = resolver.follow(path, statement);
      const allowed = edges
        .filter(({ from }) => from.matches(path) && !statement.computed)
        .map(({ to }) =>
          remember(known, `${folderOf(path)} ${to}`, () =>
            forbiddenFor(view, to, { path, language, resolver }),
          ),
        );
      const counts = ({ name, place }: (typeof all)[number]) =>
        !allowed.some((one) => one.hasName(name) || (place !== undefined && one.hasPlace(place)));
      if (all.every(counts)) return all;
      const [first] = all;
      // `from a import b` with `a` allowed takes only names of `a`, unless `b` is a module.
      const own = broughtIn(statement, all).filter(
        (one) => one.place || first?.place === undefined,
      );
      return own.filter(counts);
    };
    resolvers.set(language, { ...resolver, follow });
  }
  return resolvers;
}
