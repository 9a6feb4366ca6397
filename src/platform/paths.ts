/** Paths inside a repository: relative to its top level, with `/`, and `.` for the top itself. */

export function folderOf(path: string): string {
  const slash = path.lastIndexOf('/');
  return slash < 0 ? '.' : path.slice(0, slash);
}

export function baseName(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1);
}

export function extensionOf(path: string): string {
  const dot = path.lastIndexOf('.');
  return dot > path.lastIndexOf('/') + 1 ? path.slice(dot) : '';
}

/** The folders around a path, nearest first and ending with `.`. */
export function enclosingFolders(path: string): string[] {
  const folders: string[] = [];
  for (let at = path; at !== '.'; folders.push(at)) at = folderOf(at);
  return folders;
}

/** Whether `path` is `folder` or lies below it. */
export function isWithin(path: string, folder: string): boolean {
  if (folder === '.' || path === folder) return true;
  return path.startsWith(folder) && path[folder.length] === '/';
}

const NEEDS_TIDYING = /(?:^|\/)\.{0,2}(?:\/|$)/;

/** Joins and simplifies. Returns undefined for a path that leaves the repository. */
export function joinPath(...parts: string[]): string | undefined {
  const joined = parts[0] === '.' && parts.length === 2 ? (parts[1] as string) : parts.join('/');
  if (!NEEDS_TIDYING.test(joined)) return joined;
  const segments: string[] = [];
  for (const segment of joined.split('/')) {
    if (segment === '..') {
      if (segments.pop() === undefined) return undefined;
    } else if (segment !== '' && segment !== '.') {
      segments.push(segment);
    }
  }
  return segments.join('/') || '.';
}

/** Reads a path as people write it. Returns undefined when it is absolute or leads outside. */
export function cleanPath(written: string): string | undefined {
  const path = written.replaceAll('\\', '/');
  return /^(\/|[A-Za-z]:\/)/.test(path) ? undefined : joinPath(path);
}

/** The paths that typed text may mean: from the current folder, then from the top level. */
export function readingsOf(current: string, typed: string): string[] {
  const readings = [joinPath(current, typed.replaceAll('\\', '/')), cleanPath(typed)];
  return readings.filter((path) => path !== undefined);
}

const BINARY =
  /\.(png|jpe?g|gif|webp|avif|ico|psd|pdf|zip|gz|tgz|jar|wasm|mp[34]|wav|mov|ttf|otf|woff2?|so|dll|exe)$/i;

/** Whether the name alone says that a file is no text. */
export function isBinaryName(path: string): boolean {
  return BINARY.test(path);
}

/** The deepest folder that holds all of some files. */
export function commonFolder(files: string[]): string {
  const [first = '.'] = files;
  return (
    enclosingFolders(first).find((folder) => files.every((file) => isWithin(file, folder))) ?? '.'
  );
}
