import { groupBy, lazy } from '../../platform/collections.ts';
import { commonFolder } from '../../platform/paths.ts';
import type { Destination, ImportResolver, Project } from '../model/language.ts';
import { fileFinder, resolverOf } from '../shared-reader/by-path.ts';

/** The headers of C and POSIX. In angle brackets they are the system's, even where the repository has one of that name. */
const SYSTEM =
  /^<(assert|complex|ctype|dirent|dlfcn|errno|fcntl|fenv|float|glob|grp|inttypes|limits|locale|math|memory|netdb|poll|pthread|pwd|regex|sched|semaphore|setjmp|signal|std\w+|strings?|syslog|termios|threads|time|unistd|utime|w(char|ctype)|windows|sys\/\w+)\.h>$/;

/** Follows includes by the ends of their paths, and C++ modules by the files that export them. */
export function includeResolver(project: Project): ImportResolver {
  const findFile = fileFinder(project);
  const modules = lazy(() => {
    const exported = (text: string) => /^\s*(?:export\s+)?module\s+([\w.:]+)\s*;/m.exec(text)?.[1];
    return groupBy(project.manifests, ([, text]) => exported(text));
  });
  const ofModule = (from: string, name: string): Destination => {
    // A partition belongs to the module of the file itself.
    if (/^std(\.|$)|^:/.test(name)) return { name };
    const [[place] = []] = modules().get(name) ?? [];
    const guessed = ['cpp', 'cc', 'cxx']
      .map((ending) => findFile(from, `${name.replaceAll('.', '/')}.${ending}`).place)
      .find(Boolean);
    return (place ?? guessed) ? { name, place: place ?? guessed } : { name, perhaps: ['.'] };
  };
  return resolverOf((from, specifier) => {
    if (specifier.startsWith('module ')) return ofModule(from, specifier.slice('module '.length));
    if (SYSTEM.test(specifier)) return { name: specifier.slice(1, -1) };
    const found = findFile(from, specifier);
    // Of several files with that name, each library means its own.
    const depthOf = (file: string) => commonFolder([from, file]).replace(/^\.$/, '').length;
    const [nearest, next] = (found.perhaps ?? []).toSorted((a, b) => depthOf(b) - depthOf(a));
    return nearest && next && depthOf(nearest) > depthOf(next)
      ? { name: found.name, place: nearest }
      : found;
  });
}
