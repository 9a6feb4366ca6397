import type { ImportResolver } from '../../code/model/language.ts';
import type { Tree } from '../../git/tree.ts';
import { isWithin } from '../../platform/paths.ts';

/** Recon follows no symbolic link, so an import through one may lead anywhere in the repository. */
export function withLinks(resolver: ImportResolver, { files }: Tree): ImportResolver {
  const links: string[] = [];
  for (const [path, entry] of files) if (entry.startsWith('link:')) links.push(path);
  if (links.length === 0) return resolver;
  return {
    ...resolver,
    follow: (from, statement) =>
      resolver
        .follow(from, statement)
        .map((one) =>
          links.some((link) => one.place !== undefined && isWithin(one.place, link))
            ? { ...one, perhaps: ['.'] }
            : one,
        ),
  };
}
