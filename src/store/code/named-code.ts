import { remember, uniqueBy } from '../../platform/collections.ts';
import { baseName } from '../../platform/paths.ts';
import { isReconPath } from '../../records/record-paths.ts';
import { lastPart } from '../../snapshot/tree/code-source.ts';
import type { Db } from '../../sqlite/sqlite.ts';
import type { Index } from '../model/index.ts';
import { PathList } from './path-list.ts';
import type { SymbolRow } from './symbols.ts';

const SYMBOL_NAME = /^[\p{L}_$][\p{L}\p{N}_$.]*$/u;

type Finder = (name: string) => string | undefined;

type Meant = Pick<SymbolRow, 'ref' | 'kind' | 'receiver'>;

/** Tells the one file, folder or symbol that each of some names from `namesInText` means. One wrong link costs the trust in all. */
export async function codeFinder(index: Index, names: string[]): Promise<Finder> {
  const paths = new PathList(index);
  const maySpellSymbol = (name: string) => SYMBOL_NAME.test(name) && !paths.byName().has(name);
  return finderOfCode(names.some(maySpellSymbol) ? await index.with('code') : index.db);
}

/** The same for a caller that has had the code read. */
export function finderOfCode(db: Db): Finder {
  const files = new PathList({ db });
  const known = new Map<string, string | undefined>();
  const pathNamed = (name: string) => {
    const path = name.replace(/^(\.{0,2}\/)+/, '').replace(/\/$/, '');
    if (!/\w/.test(path) || isReconPath(`${path}/`)) return undefined;
    // A top-level folder is a single word, so it counts only when it is written as a path.
    const type = /[/.]|[a-z]_[a-z]/.test(name) ? files.typeOf(path) : undefined;
    const alike = path.includes('.') ? (files.byName().get(baseName(path)) ?? []) : [];
    const [only, other] = alike.filter((file) => file.endsWith(`/${path}`));
    if (type) return `${type}:${path}`;
    return only && !other && !/^[A-Z][a-z]+\.js$/.test(path) ? `file:${only}` : undefined;
  };
  const symbolNamed = (name: string) => {
    if (!SYMBOL_NAME.test(name) || files.byName().has(name)) return undefined;
    const rows = db.all<Meant>(
      'SELECT ref, kind, receiver FROM symbols WHERE name = ? AND NOT minor AND NOT is_test',
      lastPart(name),
    );
    // `store.Open` names a package or a module before the symbol.
    const spelled = ({ ref }: Meant) =>
      `.${ref.replace(/(\.\w+)?:/, '.').replaceAll('/', '.')}`.endsWith(`.${name}`);
    const meant = uniqueBy(rows.filter(spelled), ({ ref }) => ref);
    const [only, other] =
      meant.length > 1 && meant.every(({ ref }) => ref.startsWith(meant[0]?.ref ?? ''))
        ? meant.slice(0, 1)
        : meant;
    // A field shares its name with keys, columns and parameters.
    const isField =
      only && only.receiver !== '' && /^(var|property)$/.test(only.kind) && !name.includes('.');
    return only && !other && !isField ? `symbol:${only.ref}` : undefined;
  };
  return (name) => remember(known, name, () => pathNamed(name) ?? symbolNamed(name));
}
