import { remember } from '../platform/collections.ts';
import type { Evaluator } from './model/evaluator.ts';
import type { File, Sym } from './model/program.ts';
import { identityOf, isTypeLike, methodsOf, type Value } from './model/value.ts';

/**
 * A Go type's methods, promoted ones included, each under its name and signature. An
 * implementation has the same key as the interface's method. One from outside has no id.
 */
export type MethodSet<Id> = [isInterface: boolean, methods: Method<Id>[]];

type Method<Id> = [key: string, id: Id | null];

/** The methods of the standard library's interfaces that others most often embed. */
const WELL_KNOWN: Record<string, string[]> = {
  'error()': ['Error()string()'],
  'fmt.Stringer()': ['String()string()'],
  'io.Closer()': ['Close()error()'],
  'io.Reader()': ['Read([?]byte())int(),error()'],
  'io.Writer()': ['Write([?]byte())int(),error()'],
};

/** Those of a file's types, in a language whose types do not name their interfaces. */
export function methodSetsOf<Id>(
  evaluator: Evaluator,
  file: File,
  idOf: (symbol: Sym) => Id,
): MethodSet<Id>[] {
  if (file.language.linking.initialiser) return [];
  const keys = new Map<Sym, string>();
  const keyOf = (method: Sym) => remember(keys, method, () => methodKey(evaluator, method));
  const sets: MethodSet<Id>[] = [];
  for (const type of file.symbols) {
    if (!isTypeLike(type) || type.shape.alias) continue;
    const methods = new Map<string, Method<Id>>();
    for (const ancestor of evaluator.lineageOfType(type)) {
      if (ancestor?.is === 'external') {
        for (const key of WELL_KNOWN[identityOf(ancestor)] ?? []) {
          remember(methods, key.slice(0, key.indexOf('(')), (): Method<Id> => [key, null]);
        }
      } else if (ancestor?.is === 'instance') {
        evaluator.trace.places.add(ancestor.of.file.place);
        for (const method of methodsOf(ancestor.of)) {
          remember(methods, method.shape.name, (): Method<Id> => [keyOf(method), idOf(method)]);
        }
      }
    }
    if (methods.size > 0) sets.push([type.shape.structural === true, [...methods.values()]]);
  }
  return sets;
}

/** Each interface's method with each method that may run for it. It takes all types at once. */
export function implementationsAmong<Id>(sets: MethodSet<Id>[]): [from: Id, to: Id][] {
  const interfaces = sets.filter(([isInterface]) => isInterface).map(([, methods]) => methods);
  const abstract = new Set(interfaces.flat().map(([, id]) => id));
  const typesWith = new Map<string, Map<string, Id | null>[]>();
  for (const [isInterface, methods] of sets) {
    const byKey = new Map(isInterface ? [] : methods);
    for (const key of byKey.keys()) remember(typesWith, key, () => []).push(byKey);
  }

  const found = new Map<Id, Set<Id>>();
  for (const methods of interfaces) {
    const [rarest = []] = methods
      .map(([key]) => typesWith.get(key) ?? [])
      .sort((a, b) => a.length - b.length);
    for (const type of rarest.filter((candidate) => methods.every(([key]) => candidate.has(key)))) {
      for (const [key, from] of methods) {
        const to = type.get(key);
        if (from && to && !abstract.has(to)) remember(found, from, () => new Set()).add(to);
      }
    }
  }
  return [...found].flatMap(([from, all]) => [...all].map((to): [Id, Id] => [from, to]));
}

export function methodKey(evaluator: Evaluator, method: Sym): string {
  const { name } = method.shape;
  // An unexported method only matches within its package.
  const scope = /^\p{Lu}/u.test(name) ? '' : `${method.file.place}:`;
  return scope + name + signatureOf(evaluator, evaluator.ownValue(method));
}

function signatureOf(evaluator: Evaluator, fn: Value): string {
  if (fn?.is !== 'function') return '?';
  const { parameters = [], results = [] } = fn.file.detail.functions[fn.index] ?? {};
  const taken = parameters.map((_, position) =>
    typeKey(evaluator, evaluator.parameterOf(fn, position)),
  );
  return `(${taken})${results.map((result) => typeKey(evaluator, evaluator.evaluate(fn.file, result)))}`;
}

function typeKey(evaluator: Evaluator, type: Value): string {
  if (type?.is === 'function') return signatureOf(evaluator, type);
  if (type?.is === 'collection') {
    return `[${typeKey(evaluator, type.key)}]${typeKey(evaluator, type.item)}`;
  }
  if (type?.is === 'generic') return 'T';
  return type?.is === 'object' ? 'any()' : identityOf(type).replace(/^uint8\(\)$/, 'byte()');
}
