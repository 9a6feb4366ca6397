import { dirname, join, relative, sep } from 'node:path';
import { badInput } from '../../platform/errors.ts';
import { isInside, realPath } from '../../platform/files.ts';

/** The file that a path leads to, from the top level. AGENTS.md is often a link to CLAUDE.md. */
export function realFile(top: string, path: string): string {
  const file = realPath(join(top, path));
  if (file !== top && isInside(file, top) && isInside(realPath(dirname(join(top, path))), top))
    return relative(top, file).replaceAll(sep, '/');
  throw badInput(`${path} leads outside the repository.`);
}
