import type { Tree } from '../../git/tree.ts';
import { compareText } from '../../platform/collections.ts';
import { decode } from '../../platform/encoding.ts';
import { compileGlob, hasWildcard } from '../../platform/glob.ts';
import { MAX_RECORD_BYTES } from '../../platform/limits.ts';
import { baseName, folderOf, isWithin } from '../../platform/paths.ts';
import { isReconPath } from '../../records/record-paths.ts';

/** What one line of a .gitattributes says: whether the files of a glob are generated or vendored. */
export type Mark = [glob: string, attribute: string, isSet: boolean];

/** Built scripts, and the folders in which tools keep other people's code. */
const BY_CONVENTION =
  /(?:^|\/)(?:dist\/.*\.[cm]?[jt]sx?$|(?:third[_-]party|bower_components|Pods|\.yarn|wwwroot\/lib)\/)/;
const MOST_MARKS = 200;

export function isAttributesFile(path: string): boolean {
  return (
    path.endsWith('.gitattributes') && baseName(path) === '.gitattributes' && !isReconPath(path)
  );
}

/** Later marks win, as do those of deeper folders. */
export function loadMarks(tree: Tree): Mark[] {
  const paths = [...tree.files.keys()]
    .filter(isAttributesFile)
    .sort((a, b) => a.length - b.length || compareText(a, b));
  const contents = new Map(tree.read(paths, MAX_RECORD_BYTES));
  const marks = paths.flatMap((path) => {
    const content = contents.get(path);
    const lines = !content || 'unread' in content ? [] : decode(content).split('\n');
    return lines.flatMap((line) => {
      const [pattern = '', ...attributes] = line.trim().split(/\s+/);
      // To git, the name of a folder matches none of its files. As a class, its last letter keeps a glob from that too.
      const glob = `${folderOf(path)}/${pattern.includes('/') ? '' : '**/'}${hasWildcard(baseName(pattern)) ? pattern : pattern.replace(/.$/, '[$&]')}`;
      return (/^#|\/$|\.\.|\{/.test(pattern) || glob.length > 300 ? [] : attributes).flatMap(
        (attribute): Mark[] => {
          const [, unset, name, value] =
            /^([-!])?linguist-(generated|vendored)(?:=(\w+))?$/.exec(attribute) ?? [];
          return name ? [[glob, name, !unset && value !== 'false']] : [];
        },
      );
    });
  });
  return marks.slice(-MOST_MARKS);
}

export const looksGenerated = (path: string) => BY_CONVENTION.test(path);

/** Tells whether the marks say that a tool or somebody else wrote a file. Undefined where they say nothing. */
export function markedAmong(marks: Mark[]): (path: string) => boolean | undefined {
  const globs = marks
    .map(([glob, attribute, isSet]) => ({ ...compileGlob(glob), attribute, isSet }))
    .reverse();
  return (path) => {
    const own = globs.filter(({ root, matches }) => isWithin(path, root) && matches(path));
    if (own.length === 0) return undefined;
    return ['generated', 'vendored'].some(
      (name) => own.find(({ attribute }) => attribute === name)?.isSet,
    );
  };
}

/** What a package manager leaves in a folder that it fills. A match starts where that folder's path ends. */
const MARKER =
  /(?<=(?:^|\/)vendor)\/(?:modules\.txt|composer\/installed\.json)$|(?<=node_modules)\/(?:\.package-lock\.json|\.yarn-integrity|\.yarn-state\.yml|\.modules\.yaml)$|(?<=Pods)\/Manifest\.lock$|\/(?:\.cargo-checksum\.json|pyvenv\.cfg)$|\/specifications\/[^/]+\.gemspec$|(?<=\.yarn)\/releases\/yarn-[^/]+js$/;

export const isMarker = (path: string) => MARKER.test(path);

export function filledFolders({ files }: Tree): string[] {
  const folders = new Set<string>();
  for (const path of files.keys()) {
    const at = /(?:txt|json|ity|ml|lock|cfg|spec|js)$/.test(path) ? path.search(MARKER) : -1;
    if (at > 0) folders.add(path.slice(0, at));
  }
  return [...folders].sort();
}
