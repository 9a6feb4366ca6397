import type { Expr } from '../../../code/model/detail.ts';
import { fullName } from '../../../code/model/outline.ts';
import { remember } from '../../../platform/collections.ts';
import { commonFolder } from '../../../platform/paths.ts';
import { Evaluator } from '../evaluator.ts';
import type { File, Sym } from '../program.ts';
import type { Value } from '../value.ts';
import { isTypeLike } from '../value.ts';

export type Name = Extract<Expr, ['name', ...unknown[]]>;

const arityOf = ({ shape }: Sym) => shape.typeParameters?.length ?? 0;

/** Finds the type that a name means: nested in a class around it, imported, or in a namespace that the file sees. */
export abstract class TypeNames extends Evaluator {
  readonly #types = new Map<string, Sym | undefined>();
  readonly #parts = new Map<Sym, Sym[]>();

  /** C# tells `Result` from `Result<T>`, so the number of type arguments counts. */
  protected typeNamed(file: File, name: Name, arity = 0): Sym | undefined {
    const key = `${file.id} ${arity} ${name}`;
    if (!this.#types.has(key)) {
      // A class can name its own nested type as its base.
      this.#types.set(key, undefined);
      this.#types.set(key, this.#lookUp(file, name, arity));
    }
    return this.#types.get(key);
  }

  #lookUp(file: File, [, name, ...selves]: Name, arity: number): Sym | undefined {
    const path = name.split('.');
    const nested = (owner: Value) => this.#nestedType(owner, path, arity);
    for (const self of selves) {
      const found = nested(this.evaluate(file, ['local', self]));
      if (found) return found;
    }
    return (
      this.#typesCalled(file, name, arity)[0] ??
      this.openedTypes(file).flatMap((owner) => nested(owner) ?? [])[0]
    );
  }

  #nestedType(owner: Value, [name, ...rest]: string[], arity: number): Sym | undefined {
    for (const ancestor of this.lineage(owner)) {
      const types =
        ancestor?.is === 'instance'
          ? this.membersOf(ancestor.of, name ?? '').filter(isTypeLike)
          : [];
      const type = types.find((one) => arityOf(one) === arity) ?? types[0];
      if (type) return rest.length > 0 ? this.#nestedType(instanceOf(type), rest, arity) : type;
    }
    return undefined;
  }

  /** Two projects of a repository may declare one name, so the nearest comes first. */
  #typesCalled(file: File, name: string, arity: number): Sym[] {
    const { name: qualified = '', files } = this.declaring(file, name);
    const nearness = ({ file: other }: Sym) =>
      commonFolder([other.path, file.path]).length + Number(other === file);
    return files
      .flatMap((other) => {
        const own = other.package ? qualified.slice(other.package.length + 1) : qualified;
        const types = other.module.symbols.get(own)?.filter(isTypeLike);
        if (types || !own.includes('.')) return types ?? [];
        const [head = '', ...rest] = own.split('.');
        const outer = other.module.symbols.get(head)?.find(isTypeLike);
        return (outer && this.#nestedType(instanceOf(outer), rest, arity)) ?? [];
      })
      .sort(
        (a, b) =>
          Number(arityOf(b) === arity) - Number(arityOf(a) === arity) || nearness(b) - nearness(a),
      );
  }

  protected declaring(file: File, name: string): { name?: string; files: File[] } {
    const found = this.program.declaring(file, name);
    this.trace.files.add(file.id);
    for (const part of `${name}.${found?.name ?? ''}`.split(/[.#]/)) this.trace.names.add(part);
    for (const { id } of found?.files ?? []) this.trace.files.add(id);
    return found ?? { files: [] };
  }

  /** The types whose static members a file has imported all at once. */
  protected openedTypes(file: File): Value[] {
    const all = this.once(file.detail.opened, () => ({
      is: 'object',
      file,
      fields: [],
      bases: file.detail.opened
        .filter((name) => this.#typesCalled(file, `.${name}`, 0).length > 0)
        .map((name) => ['of', ['name', `.${name}`]]),
    }));
    return all?.is === 'object' ? all.bases.map((type) => this.evaluate(file, type)) : [];
  }

  #partsOf(type: Sym): Sym[] {
    const { file, name, shape } = type;
    if (!shape.partial) return [type];
    return remember(this.#parts, type, () =>
      this.#typesCalled(
        file,
        `.${fullName({ receiver: file.package, name })}`,
        arityOf(type),
      ).filter((part) => part.shape.partial && arityOf(part) === arityOf(type)),
    );
  }

  protected membersOf(type: Sym, name: string): Sym[] {
    return this.#partsOf(type).flatMap(({ file, name: owner, ordinal }) => {
      this.trace.files.add(file.id);
      const { symbols } = file.module;
      const next =
        symbols.get(owner)?.find((twin) => twin.ordinal > ordinal)?.ordinal ?? file.symbols.length;
      return (symbols.get(`${owner}.${name}`) ?? []).filter(
        (one) => one.ordinal > ordinal && one.ordinal < next,
      );
    });
  }

  protected override bases(value: Value): Value[] {
    if (value?.is !== 'instance') return super.bases(value);
    return this.#partsOf(value.of).flatMap((of) => super.bases({ ...value, of }));
  }
}

export function instanceOf(of: Sym): Value {
  return { is: 'instance', of, args: [] };
}
