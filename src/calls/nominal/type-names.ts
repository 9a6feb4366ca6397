import type { Expr } from '../../code/model/detail.ts';
import { fullName } from '../../code/model/outline.ts';
import { groupBy, remember } from '../../platform/collections.ts';
import { commonFolder } from '../../platform/paths.ts';
import type { Evaluator } from '../model/evaluator.ts';
import type { File, Sym } from '../model/program.ts';
import { instanceOf, isTypeLike, type Value } from '../model/value.ts';
import { SCOPED } from '../scoped/lookup.ts';

export type Name = Extract<Expr, ['name', ...unknown[]]>;

const arityOf = ({ shape }: Sym) => shape.typeParameters?.length ?? 0;

/** Finds the type that a name means: nested in a class around it, imported, or in a namespace that the file sees. */

/** C# tells `Result` from `Result<T>`, so the number of type arguments counts. */
export function typeNamed(
  evaluator: Evaluator,
  file: File,
  name: Name,
  arity = 0,
): Sym | undefined {
  const known = remember(evaluator.memory.types, file, () => new Map<string, Sym | null>());
  const key = arity === 0 && name.length === 2 ? name[1] : `${name[1]} ${arity} ${name[2]}`;
  let type = known.get(key);
  if (type === undefined) {
    // A class can name its own nested type as its base.
    known.set(key, null);
    type = findName(evaluator, file, name, arity) ?? null;
    known.set(key, type);
  }
  return type ?? undefined;
}

function findName(
  evaluator: Evaluator,
  file: File,
  [, name, ...selves]: Name,
  arity: number,
): Sym | undefined {
  const path = name.split('.');
  const nested = (owner: Value) => nestedType(evaluator, owner, path, arity);
  for (const self of selves) {
    const found = nested(evaluator.evaluate(file, ['local', self]));
    if (found) return found;
  }
  return (
    typesCalled(evaluator, file, name, arity)[0] ??
    openedTypes(evaluator, file).flatMap((owner) => nested(owner) ?? [])[0]
  );
}

function nestedType(
  evaluator: Evaluator,
  owner: Value,
  [name, ...rest]: string[],
  arity: number,
): Sym | undefined {
  for (const ancestor of evaluator.lineage(owner)) {
    const types =
      ancestor?.is === 'instance'
        ? membersOf(evaluator, ancestor.of, name ?? '').filter(isTypeLike)
        : [];
    const type = types.find((one) => arityOf(one) === arity) ?? types[0];
    if (type) return rest.length > 0 ? nestedType(evaluator, instanceOf(type), rest, arity) : type;
  }
  return undefined;
}

/** Two projects of a repository may declare one name, so the nearest comes first. */
function typesCalled(evaluator: Evaluator, file: File, name: string, arity: number): Sym[] {
  const { name: qualified = '', files } = filesDeclaring(evaluator, file, name);
  const nearness = ({ file: other }: Sym) =>
    commonFolder([other.path, file.path]).length + Number(other === file);
  return files
    .flatMap((other) => {
      const own = other.package ? qualified.slice(other.package.length + 1) : qualified;
      const types = other.module.symbols.get(own)?.filter(isTypeLike);
      if (types || !own.includes('.')) return types ?? [];
      const [head = '', ...rest] = own.split('.');
      const outer = other.module.symbols.get(head)?.find(isTypeLike);
      return (outer && nestedType(evaluator, instanceOf(outer), rest, arity)) ?? [];
    })
    .sort(
      (a, b) =>
        Number(arityOf(b) === arity) - Number(arityOf(a) === arity) || nearness(b) - nearness(a),
    );
}

export function filesDeclaring(evaluator: Evaluator, file: File, name: string) {
  const found = evaluator.program.declaring(file, name);
  const { files, names } = evaluator.trace;
  files.add(file.id);
  for (const part of found.parts) names.add(part);
  for (const { id } of found.files) files.add(id);
  return found;
}

/** The types whose static members a file has imported all at once. */
export function openedTypes(evaluator: Evaluator, file: File): Value[] {
  const all = evaluator.once(file.detail.opened, () => ({
    is: 'object',
    file,
    fields: [],
    bases: file.detail.opened
      .filter((name) => typesCalled(evaluator, file, `.${name}`, 0).length > 0)
      .map((name) => ['of', ['name', `.${name}`]]),
  }));
  return all?.is === 'object' ? all.bases.map((type) => evaluator.evaluate(file, type)) : [];
}

function partsOfType(evaluator: Evaluator, type: Sym): Sym[] {
  const { file, name, shape } = type;
  if (!shape.partial) return [type];
  return remember(evaluator.memory.parts, type, () => {
    const [whole, arity] = [`.${fullName({ receiver: file.package, name })}`, arityOf(type)];
    const all = typesCalled(evaluator, file, whole, arity);
    return all.filter((part) => part.shape.partial && arityOf(part) === arity);
  });
}

export function membersOf(evaluator: Evaluator, type: Sym, name: string): Sym[] {
  const inPart = (part: Sym) => {
    evaluator.trace.files.add(part.file.id);
    return remember(ownMembers, part, () => membersByName(part)).get(name) ?? NONE;
  };
  return type.shape.partial ? partsOfType(evaluator, type).flatMap(inPart) : inPart(type);
}

const NONE: Sym[] = [];
const ownMembers = new WeakMap<Sym, Map<string, Sym[]>>();

/** A file may declare two types of one name, as C# does with other type parameters. */
function membersByName({ file, name, ordinal }: Sym): Map<string, Sym[]> {
  const { symbols, members } = file.module;
  const next =
    symbols.get(name)?.find((twin) => twin.ordinal > ordinal)?.ordinal ?? file.symbols.length;
  const own = members.get(name)?.filter((one) => one.ordinal > ordinal && one.ordinal < next);
  return groupBy(own ?? [], ({ shape }) => shape.name);
}

export function basesNominal(evaluator: Evaluator, value: Value): Value[] {
  if (value?.is !== 'instance') return SCOPED.bases(evaluator, value);
  return partsOfType(evaluator, value.of).flatMap((of) =>
    SCOPED.bases(evaluator, { ...value, of }),
  );
}
