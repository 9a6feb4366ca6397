import { badInput } from '../../platform/errors.ts';
import { compileGlob, EXCEPT } from '../../platform/glob.ts';
import type { Check } from '../../records/evidence.ts';
import { textsAt } from '../../records/fields.ts';

/** `$name` in a scope stands for one folder or file name, and repeats in `allow` or `path`. */

/** A name has letters of one case, so `$name_test` and `$nameTest` need no braces. */
const VARIABLE = /(?<!\[)\$(?:\{(\w+)\}|([a-z][a-z\d]*|[A-Z][A-Z\d]*(?![a-z])))/g;

/** Variable → what it stands for. `**` has the folders that the scope's `**` passed over. */
export type Binding = Map<string, string>;

const namesIn = (text: string) =>
  [...text.matchAll(VARIABLE)].map(([, braced, plain]) => braced ?? plain ?? '');

const namesAt = (check: Check, key: string) => textsAt(check, key).flatMap(namesIn);

/** Some frameworks name a file `$id.tsx`. So in a type that has no use for variables, a `$` is itself. */
export function hasVariables(check: Check): boolean {
  const own = namesAt(check, 'scope');
  if (/^(only_imports|companion|changes_with)$/.test(check.type)) return own.length > 0;
  return check.type === 'no_import' && namesAt(check, 'path').some((name) => own.includes(name));
}

/** A glob of a check that covers every value of its variables. */
export function widened(check: Check, glob: string): string {
  if (!glob.includes('$') || !hasVariables(check)) return glob;
  const wide = glob.replace(VARIABLE, '*');
  return wide.endsWith('/*') && !glob.endsWith('*') ? `${wide}/**` : wide;
}

/** Refuses a variable that some glob of the scope would leave without a value. */
function requireBound(check: Check): void {
  for (const name of [...namesAt(check, 'path'), ...namesAt(check, 'allow')]) {
    if (!textsAt(check, 'scope').every((glob) => namesIn(glob).includes(name)))
      throw badInput(`$${name} is not in its scope`);
  }
}

export function filledIn(
  template: string,
  binding: Binding,
  spell = (name: string) => name,
): string {
  return template.replace(VARIABLE, (whole, braced, plain) => {
    const value = binding.get(braced ?? plain);
    return value === undefined ? whole : spell(value);
  });
}

/** Gives the values of a glob's variables in a path that it matches. */
function binderOf(written: string): (path: string) => Binding | undefined {
  const [glob = ''] = written.split(EXCEPT);
  const parts = glob.includes('/') ? glob.replace(/^\.?\//, '').split('/') : ['**', glob];
  const [first, last] = [parts.indexOf('**'), parts.lastIndexOf('**')];
  const binders = parts.map((part, at) => {
    if (first < at && at < last && namesIn(part).length > 0)
      throw badInput(`${part} stands between two **, so it could be any folder`);
    return segmentBinder(part);
  });
  return (path) => {
    const names = path.split('/');
    const extra = names.length - parts.length;
    const binding: Binding = new Map();
    if (first >= 0 && first === last)
      binding.set('**', names.slice(first, first + extra + 1).join('/'));
    for (const [at, bind] of binders.entries()) {
      if (!bind) continue;
      const position = first >= 0 && at > last ? at + extra : at;
      // `$name/**` is a folder, never a file beside the folders.
      if (at < parts.length - 1 && position === names.length - 1) return undefined;
      const value = bind.valueIn(names[position] ?? '');
      if (value === undefined || (binding.get(bind.name) ?? value) !== value) return undefined;
      binding.set(bind.name, value);
    }
    return binding;
  };
}

function segmentBinder(part: string) {
  const [found, second] = part.matchAll(VARIABLE);
  if (!found) return undefined;
  if (second) throw badInput(`${part} has two variables in one name`);
  // The letter keeps `.` and an empty text from being read as paths.
  const fits = (glob: string) => {
    const { matches } = compileGlob(`./x${glob}x`);
    return (text: string) => matches(`x${text}x`);
  };
  const [before, after] = [
    fits(part.slice(0, found.index)),
    fits(part.slice(found.index + found[0].length)),
  ];
  const valueIn = (name: string) => {
    const start = Array.from(name, (_, at) => at).find((at) => before(name.slice(0, at)));
    for (let end = (start ?? name.length) + 1; end <= name.length; end++)
      if (after(name.slice(end))) return name.slice(start, end);
    return undefined;
  };
  return { name: found[1] ?? found[2] ?? '', valueIn };
}

/** The binding of a file, by the first glob of the scope that has it. */
export function bindingFinder(check: Check): (path: string) => Binding | undefined {
  requireBound(check);
  const globs = textsAt(check, 'scope').map((glob) => ({
    matches: compileGlob(widened(check, glob)).matches,
    bind: binderOf(glob),
  }));
  return (path) => globs.find(({ matches }) => matches(path))?.bind(path);
}
