import { lazy, remember } from './collections.ts';
import { badInput } from './errors.ts';
import { baseName, cleanPath, isWithin } from './paths.ts';

/**
 * Globs come from records, so they are untrusted. Libraries compile them to backtracking regular
 * expressions, which `*a*a*a*a*a*a*a*a*b` stalls; this matcher is at worst pattern × path.
 */
export interface Glob {
  /** The folder or file that holds every match: the part before the first wildcard. */
  root: string;
  /** Its length with the braces written out, which bounds the cost of a match. */
  size: number;
  matches(path: string): boolean;
}

type Test = (text: string) => boolean;

const MAX_ALTERNATIVES = 64;
const MAX_LENGTH = 1000;
const MAX_LIST_SIZE = 20_000;
export const EXCEPT = ' !';
const WILDCARD = /[*?[{]/;

export function hasWildcard(glob: string): boolean {
  return WILDCARD.test(glob);
}

/**
 * `*`, `?`, `[a-z]`, `**` and `{a,b}`, from the top level. Without a slash, the glob matches a
 * base name in any folder. A glob that matches a folder covers everything below it. Exceptions
 * follow it, each after a space and a `!`.
 */
export function compileGlob(written: string): Glob {
  if (written.length > MAX_LENGTH) throw badInput(`A glob is limited to ${MAX_LENGTH} characters.`);
  const [own = '', ...others] = written.split(EXCEPT);
  const [glob, exceptions] = [compileWithoutExceptions(own), others.map(compileWithoutExceptions)];
  if (exceptions.length === 0) return glob;
  const size = exceptions.reduce((sum, one) => sum + one.size, glob.size);
  if (size > MAX_LIST_SIZE) throw tooLargeList();
  return {
    root: glob.root,
    size,
    matches: (path) => glob.matches(path) && !exceptions.some((one) => one.matches(path)),
  };
}

/** A glob that matches just this path. */
export const asGlob = (path: string) => path.replace(/[[*?{}]/g, '[$&]');

export function withExceptions(glob: string, exceptions: string[]): string {
  return [glob, ...exceptions].join(EXCEPT);
}

export function compileWithoutExceptions(written: string): Glob {
  const glob = cleanPath(written.replace(/^\//, './'));
  if (glob === undefined) throw badInput(`The glob "${written}" leads outside the repository.`);
  if (glob === '.') return { root: '.', size: 1, matches: () => true };
  const anchored = /[/\\]/.test(written);
  const segments = glob.split('/');
  const fixed = segments.findIndex(hasWildcard);
  const root = (fixed < 0 ? glob : segments.slice(0, fixed).join('/')) || '.';
  const alternatives = expandBraces(glob);
  const tests = lazy(() => alternatives.map((one) => compileAlternative(one, anchored)));
  return {
    root: anchored ? root : '.',
    size: alternatives.reduce((sum, one) => sum + one.length, 0),
    matches: (path) => tests().some((test) => test(path)),
  };
}

const tooLargeList = () =>
  badInput(`A list of globs is limited to ${MAX_LIST_SIZE} characters, braces written out.`);

export function compileGlobs(globs: string[]): Test {
  let size = 0;
  const compiled = globs.map((written) => {
    const glob = compileGlob(written);
    size += glob.size;
    if (size <= MAX_LIST_SIZE) return glob;
    throw tooLargeList();
  });
  return (path) => compiled.some((glob) => glob.matches(path));
}

function compileAlternative(glob: string, anchored: boolean): Test {
  if (anchored && !hasWildcard(glob)) return (path) => isWithin(path, glob);
  if (!hasWildcard(glob)) return (path) => path.includes(glob) && `/${path}/`.includes(`/${glob}/`);
  if (!anchored) {
    const test = compileSegment(glob);
    return (path) => test(baseName(path));
  }
  const segments = glob.split('/');
  // `internal/*` means the files of that folder; `internal/cli` means all that is in it.
  if (!hasWildcard(segments.at(-1) ?? '')) segments.push('**');
  const pattern = segments.map((segment) => (segment === '**' ? '**' : compileSegment(segment)));
  const last = pattern.at(-1) ?? '**';
  return (path) =>
    (last === '**' || last(baseName(path))) && matchSegments(pattern, path.split('/'));
}

function expandBraces(glob: string): string[] {
  const done: string[] = [];
  const pending = [glob];
  for (let next = pending.pop(); next !== undefined; next = pending.pop()) {
    const group = /\{([^{}]*)\}/.exec(next);
    if (!group) {
      done.push(next);
    } else {
      const [head, tail] = [next.slice(0, group.index), next.slice(group.index + group[0].length)];
      for (const option of (group[1] ?? '').split(',')) pending.push(head + option + tail);
    }
    if (done.length + pending.length > MAX_ALTERNATIVES) {
      throw badInput(`A glob is limited to ${MAX_ALTERNATIVES} alternatives.`);
    }
  }
  return done;
}

/** The runs between stars have fixed lengths, so each is matched once, as early as it can be. */
function compileSegment(pattern: string): Test {
  if (!hasWildcard(pattern)) return (name) => name === pattern;
  const suffix = pattern.slice(1);
  if (pattern[0] === '*' && !hasWildcard(suffix)) return (name) => name.endsWith(suffix);
  const sources = ['^'];
  for (const token of pattern.match(/\[[^\]]+\]|./gsu) ?? []) {
    if (token === '*') sources.push('');
    else sources.push(sources.pop() + sourceOf(token));
  }
  sources.push(`${sources.pop()}$`);
  const runs = sources.filter(Boolean).map((source) => new RegExp(source, 'gsu'));
  return (name) => {
    let at = 0;
    const isNext = (run: RegExp) => {
      run.lastIndex = at;
      const found = run.test(name);
      at = run.lastIndex;
      return found;
    };
    // A folder may be named `[id]`.
    return name === pattern || runs.every(isNext);
  };
}

/** A regular expression for one character: `?`, a class, or itself. */
function sourceOf(token: string): string {
  const escaped = (character: string) => `\\u{${character.codePointAt(0)?.toString(16)}}`;
  if (token === '?') return '.';
  if (token[0] !== '[' || token.length === 1) return escaped(token);
  const negated = token[1] === '!' || token[1] === '^';
  const ranges = [...token.slice(negated ? 2 : 1, -1).matchAll(/(.)(?:-(.))?/gsu)]
    .filter(([, low = '', high = low]) => Number(low.codePointAt(0)) <= Number(high.codePointAt(0)))
    .map(([, low = '', high = low]) => `${escaped(low)}-${escaped(high)}`);
  return `[${negated ? '^' : ''}${ranges.join('')}]`;
}

/** Only ever returns to the latest `**`. */
function matchSegments(pattern: (Test | '**')[], names: string[]): boolean {
  let at = 0;
  let lastStar = -1;
  let resume = 0;
  for (let index = 0; index < names.length; ) {
    const expected = pattern[at];
    if (expected === '**') {
      lastStar = at++;
      resume = index;
    } else if (expected?.(names[index] ?? '')) {
      at++;
      index++;
    } else if (lastStar < 0) {
      return false;
    } else {
      at = lastStar + 1;
      index = ++resume;
    }
  }
  return pattern.slice(at).every((rest) => rest === '**');
}

/** The folder or file that a glob is fixed to, if it is. It can move like any other. */
export function rootOfGlob(written = ''): string | undefined {
  const [glob = ''] = written.split(EXCEPT);
  const fixed = glob.replace(/^\//, '').split('/');
  const wildcard = fixed.findIndex(hasWildcard);
  const root = cleanPath(fixed.slice(0, wildcard < 0 ? undefined : wildcard).join('/'));
  return glob.includes('/') && root !== '.' ? root : undefined;
}

/** The glob with its root in another place. The exceptions inside that root go along. */
export function rerooted(written: string, root: string): string {
  const old = rootOfGlob(written) ?? '';
  const move = (glob: string) => {
    const moved = glob.replace(old, () => root);
    return moved.includes('/') ? moved : `./${moved}`;
  };
  const [glob = '', ...exceptions] = written.split(EXCEPT);
  return withExceptions(
    move(glob),
    exceptions.map((one) => (isWithin(rootOfGlob(one) ?? '.', old) ? move(one) : one)),
  );
}

const compiled = new Map<string, Glob | undefined>();

/** For a glob from a record, whose fault is reported elsewhere. */
export function globIfValid(written: string): Glob | undefined {
  if (compiled.size > 5000) compiled.clear();
  return remember(compiled, written, () => {
    try {
      return compileGlob(written);
    } catch {
      return undefined;
    }
  });
}
