import { groupBy, lazy, unique } from '../../platform/collections.ts';
import { baseName, cleanPath, folderOf } from '../../platform/paths.ts';
import type { Destination, ImportResolver, Project } from '../model/language.ts';

/** A resolver whose imports each lead to one destination. */
export function resolverOf(
  destinationOf: (from: string, specifier: string) => Destination,
  project?: Project,
): ImportResolver {
  return {
    resolve: (from, specifier) => destinationOf(from, specifier).place,
    follow: (from, { specifier, computed }) => [
      computed
        ? { name: specifier || '…', perhaps: foldersOfComputed(from, specifier, project) }
        : destinationOf(from, specifier),
    ],
    locate: () => undefined,
  };
}

/** Where a path that is computed can lead, by the folders that it starts with. */
function foldersOfComputed(from: string, start: string, project: Project | undefined): string[] {
  const folder = start.replace(/\/?[^/]*$/, '');
  if (start.startsWith('.')) return [cleanPath(`${folderOf(from)}/${folder}`) || '.'];
  if (!project || folder === '') return ['.'];
  const all = [...project.files.keys()].flatMap((path) => {
    const at = `/${path}`.indexOf(`/${folder}/`);
    return at < 0 ? [] : path.slice(0, at + folder.length);
  });
  return unique(all);
}

/** Finds a file beside the one that names it, or else by the end of its path. `<a.h>` is never beside it. */
export function fileFinder(
  { files }: Project,
  ending = '',
): (from: string, specifier: string) => Destination {
  const byBaseName = lazy(() => groupBy([...files.keys()], baseName));
  return (from, specifier) => {
    const name = specifier.replace(/^<(.*)>$/, '$1');
    const path = name.endsWith(ending) ? name : name + ending;
    const isRelative = /^\.\.?\//.test(path);
    const beside =
      name === specifier && (isRelative || !ending)
        ? cleanPath(`${folderOf(from)}/${path}`)
        : undefined;
    if (beside && (files.has(beside) || (isRelative && ending))) return { name, place: beside };
    const tail = `/${path.replace(/^(\.{0,2}\/)+/, '')}`;
    const all = (byBaseName().get(baseName(path)) ?? []).filter(
      (file) => file !== from && `/${file}`.endsWith(tail),
    );
    const onSearchPath = all.filter((file) =>
      /(^|\/(include|inc|lib))$/.test(`/${file}`.slice(0, -tail.length)),
    );
    // `<time.h>` and `require 'json'` are likelier to come from outside than from a file of that name.
    const isLikelyOutside = (name !== specifier || ending !== '') && !name.includes('/');
    const found = onSearchPath.length === 1 || (isLikelyOutside && ending) ? onSearchPath : all;
    const isCertain = found.length === 1 && (found === onSearchPath || !isLikelyOutside);
    return isCertain ? { name, place: found[0] } : { name, perhaps: found };
  };
}

export function resolverByPath(project: Project): ImportResolver {
  return resolverOf(fileFinder(project));
}
