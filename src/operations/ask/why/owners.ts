import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Repository } from '../../../git/repository.ts';
import { unique } from '../../../platform/collections.ts';
import { decode } from '../../../platform/encoding.ts';
import { lstatIfPresent } from '../../../platform/files.ts';
import { globIfValid } from '../../../platform/glob.ts';
import { MAX_RECORD_BYTES } from '../../../platform/limits.ts';
import { enclosingFolders } from '../../../platform/paths.ts';

/** The hosts read the first of these that exists. */
const FILES = ['.github/CODEOWNERS', 'CODEOWNERS', 'docs/CODEOWNERS', '.gitlab/CODEOWNERS'];

function covers(pattern: string, path: string, isFolder: boolean): boolean {
  if (pattern === '*') return true;
  const bare = pattern.replace(/\/$/, '');
  const glob = globIfValid(bare.includes('/') ? bare.replace(/^\/?/, '/') : `**/${bare}`);
  // `docs/*` is about the files of that folder only. Any other pattern covers all below a folder that it matches.
  const tried = bare.endsWith('/*')
    ? [isFolder ? `${path}/-` : path]
    : [path, ...enclosingFolders(path).slice(0, -1)];
  return tried.some((one) => glob?.matches(one));
}

/** The owners of a file or folder. The last line that matches counts, in each of GitLab's sections. */
export function ownersOf({ top }: Repository, path: string, isFolder: boolean): string[] {
  const file = FILES.map((name) => join(top, name)).find((one) => lstatIfPresent(one)?.isFile());
  if (!file || statSync(file).size > MAX_RECORD_BYTES) return [];
  const text = decode(readFileSync(file));
  const isGitLab =
    file.includes('.gitlab') ||
    /^(!|\^?\[[^\]]*\](\s|\[|$))/m.test(text) ||
    lstatIfPresent(join(top, '.gitlab-ci.yml')) !== undefined;
  const bySection = new Map<string, string[]>();
  const excluded = new Set<string>();
  let [section, defaults] = ['', [] as string[]];
  for (const line of text.split(/\r\n?|\n/)) {
    const [written = '', ...owners] =
      line
        .replace(/^(\^?\[[^\]]*\])|(?:^|\s)#.*/g, '$1')
        .match(/^\^?\[[^\]]*\](?:\[\d+\])?(?=\s|$)|(?:\\ |\S)+/g) ?? [];
    const own = written.replace(/^!/, '').replaceAll('\\ ', ' ');
    // To GitLab, a path without a leading slash starts in any folder, and what a section excludes stays so.
    const pattern = isGitLab && /^[^/*].*\/./.test(own) ? `**/${own}` : own;
    if (/^\^?\[.*\]$/.test(written)) [section, defaults] = [written.toLowerCase(), owners];
    else if (!written || !covers(pattern, path, isFolder)) continue;
    else if (written.startsWith('!')) excluded.add(section);
    else bySection.set(section, owners.length > 0 ? owners : defaults);
  }
  for (const name of excluded) bySection.delete(name);
  return unique([...bySection.values()].flat()).slice(0, 20);
}
