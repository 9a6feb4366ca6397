import { groupBy, lazy } from '../../platform/collections.ts';
import { baseName, cleanPath, folderOf } from '../../platform/paths.ts';
import type { Destination, ImportResolver, Project } from '../model/language.ts';

/** A resolver whose imports each lead to one destination. */
export function resolverOf(
  destinationOf: (from: string, specifier: string) => Destination,
): ImportResolver {
  return {
    resolve: (from, specifier) => destinationOf(from, specifier).place,
    follow: (from, { specifier, computed }) => [
      computed
        ? { name: specifier || '…', perhaps: [folderOfComputed(from, specifier)] }
        : destinationOf(from, specifier),
    ],
    locate: () => undefined,
  };
}

function folderOfComputed(from: string, start: string): string {
  return (
    (start.startsWith('.') && cleanPath(`${folderOf(from)}/${start.replace(/[^/]*$/, '')}`)) || '.'
  );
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
