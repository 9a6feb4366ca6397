import { groupBy } from '../../platform/collections.ts';
import { compileGlobs } from '../../platform/glob.ts';
import type { CheckContext, Found } from '../model/check-type.ts';
import { boundAmong, filesInScope, isCode, isCodeOrUnknown, narrowestOf } from '../model/scope.ts';
import { componentsOf, globOfLayer, modulesAt } from '../model/spelling.ts';
import { strayImports } from './only-imports.ts';

/** Each component is an `only_imports` rule, whose own files and whose neighbours' are known. */
export async function keptApart(context: CheckContext): Promise<Found> {
  const { check } = context;
  const components = componentsOf(check).map((one) => ({
    ...one,
    isExposed: one.exposes.length > 0 ? compileGlobs(one.exposes.map(globOfLayer)) : () => true,
  }));
  const names = new Set(components.map(({ name }) => name));
  const places = narrowestOf(
    context,
    components.map((one) => one.in),
    'component',
  );
  const ownerOf = (path: string) => components[places.get(path) ?? -1];
  const paths = check.scope
    ? filesInScope(context, isCodeOrUnknown)
    : boundAmong(context, places.keys());
  const all: Found[] = [];
  for (const [own, files] of groupBy(paths, ownerOf)) {
    if (!own) {
      const violation = 'belongs to no component';
      const hits = files.filter(isCode).map((path) => ({ path, line: 1, what: path, violation }));
      all.push({ hits, gaps: [] });
      continue;
    }
    const mayImport = (path: string) => {
      const other = ownerOf(path);
      return other === own || (!!other && own.uses.includes(other.name) && other.isExposed(path));
    };
    const outside = modulesAt({ uses: own.uses.filter((name) => !names.has(name)) }, 'uses');
    all.push(await strayImports(context, files, outside, mayImport));
  }
  return { hits: all.flatMap(({ hits }) => hits), gaps: all.flatMap(({ gaps }) => gaps) };
}
