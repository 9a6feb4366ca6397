import { LANGUAGES } from '../../code/languages.ts';
import { familyOf } from '../../code/unread-languages.ts';
import { list } from '../../sqlite/sqlite.ts';
import type { Index } from '../model/index.ts';
import type { SymbolRow } from './symbols.ts';
export interface CallView {
  /** The symbol at the other end. Null for code outside any symbol, or an unresolved callee. */
  ref: string | null;
  name: string;
  file: string;
  line: number;
  connection_type: string;
  /** The interface method that the call goes through, or a possible call as it is written. */
  via: string | null;
}

/** The ref and the name of the symbol with an id. SQLite would read all of `symbols` for an outer join. */
const otherEnd = (id: string, otherwise: string) =>
  `(SELECT 'symbol:' || ref FROM symbols WHERE id = ${id}) AS ref,
   coalesce((SELECT substr(ref, length(place) + 2) FROM symbols WHERE id = ${id}), ${otherwise}) AS name`;

const CALLER = otherEnd('caller_id', "'(top level)'");

/** A class is called through its constructor, and a method through the interfaces that it implements. */
export async function callersOf(index: Index, twins: SymbolRow[]): Promise<CallView[]> {
  const db = await index.with('calls');
  const initialisers = twins.flatMap(({ kind, file, name }) =>
    kind === 'class'
      ? db.column<number>(
          `SELECT id FROM symbols WHERE file = ? AND receiver = ?
           AND name IN ('constructor', '__init__', receiver)`,
          file,
          name,
        )
      : [],
  );
  return db.all<CallView>(
    `WITH own AS (SELECT value AS id FROM json_each(?)),
     targets (id, via) AS (
       SELECT id, NULL FROM own
       UNION SELECT caller_id, (SELECT 'symbol:' || ref FROM symbols WHERE id = caller_id)
       FROM own CROSS JOIN call_rows ON callee_id = own.id WHERE connection_type = 'interface')
     SELECT DISTINCT ${CALLER},
       f.path AS file, call_line AS line,
       iif(via IS NULL, connection_type, 'interface') AS connection_type, via
     FROM targets CROSS JOIN call_rows c ON callee_id = targets.id
     JOIN file_manifest f ON f.id = coalesce(caller_id, c.id) >> 20
     WHERE c.connection_type <> 'interface' ORDER BY f.is_test, via IS NOT NULL, f.path, line`,
    list([...twins.map(({ id }) => id), ...initialisers]),
  );
}

export async function calleesOf(index: Index, twins: SymbolRow[]): Promise<CallView[]> {
  const db = await index.with('calls');
  return db.all<CallView>(
    `SELECT ${otherEnd('callee_id', 'callee_name')},
       f.path AS file, min(call_line) AS line, connection_type, NULL AS via
     FROM json_each(?) CROSS JOIN call_rows c ON caller_id = value
     JOIN file_manifest f ON f.id = caller_id >> 20
     GROUP BY 1, 2, connection_type ORDER BY ref IS NULL, line, 1, 2`,
    list(twins.map(({ id }) => id)),
  );
}

/** Calls that are not resolved, in the same family of languages, of the name that one of these functions has. */
export async function possibleCallersOf(index: Index, symbols: SymbolRow[]): Promise<CallView[]> {
  const db = await index.with('calls');
  const names = symbols
    .filter(({ kind }) => /^(func|method|class)$/.test(kind))
    .flatMap(({ name, kind, file }) =>
      LANGUAGES.filter((language) => (language.family ?? language.name) === familyOf(file)).flatMap(
        (language) =>
          (kind === 'method' ? [`.${name}`] : [name, `.${name}`]).map((one) => [
            one,
            language.name,
          ]),
      ),
    );
  const types = new Set(['Self', ...symbols.flatMap(({ receiver }) => receiver.split('.'))]);
  // `Vec::new` is no call of another type's `new`. One letter is a type parameter.
  const namesOtherType = ({ via }: CallView) =>
    !types.has(/\b([A-Z]\w+)::\w+$/.exec(via ?? '')?.[1] ?? 'Self');
  const calls = db.all<CallView>(
    `SELECT DISTINCT ${CALLER},
       f.path AS file, call_line AS line, 'possible' AS connection_type, callee_name AS via
     FROM json_each(?) wanted CROSS JOIN call_rows c ON open_name = wanted.value ->> 0
     JOIN file_manifest f ON f.id = c.id >> 20 AND f.language = wanted.value ->> 1
     ORDER BY f.is_test, f.path, line`,
    JSON.stringify(names),
  );
  return calls.filter((call) => !namesOtherType(call));
}

export interface Reached {
  symbol: SymbolRow;
  distance: number;
}

/** The symbols that depend on some, breadth first. Test files are listed too, since many tests are calls outside any symbol. */
export async function dependantsOf(
  index: Index,
  start: SymbolRow[],
  paths: string[],
): Promise<{ reached: Reached[]; files: Map<string, number> }> {
  const db = await index.with('calls', 'imports');
  const reached = start.map((symbol) => ({ symbol, distance: 0 }));
  const seen = new Set(start.map(({ id }) => id));
  const importers = `SELECT file FROM imports JOIN files f ON f.path = resolved
    WHERE imports.is_test AND f.path IN (SELECT value FROM json_each(?))`;
  const files = new Map(db.column<string>(importers, list(paths)).map((file) => [file, 1]));
  for (let [frontier, distance] = [[...seen], 1]; frontier.length > 0; distance++) {
    // Going from an implementation up to its interface is no step: callers of either are as near.
    const withInterfaces = list([
      ...frontier,
      ...db.column<number>(
        `SELECT caller_id FROM json_each(?) CROSS JOIN call_rows ON callee_id = value
         WHERE connection_type = 'interface'`,
        list(frontier),
      ),
    ]);
    const ids = db.column<number>(
      `SELECT caller_id FROM json_each(?) CROSS JOIN call_rows ON callee_id = value
       WHERE connection_type <> 'interface' AND caller_id IS NOT NULL
       UNION SELECT symbol_id FROM json_each(?) CROSS JOIN symbol_deps ON dep_id = value`,
      withInterfaces,
      withInterfaces,
    );
    const loose = `SELECT DISTINCT f.path FROM json_each(?)
      CROSS JOIN call_rows c ON callee_id = value JOIN files f ON f.id = c.id >> 20
      WHERE caller_id IS NULL AND f.is_test`;
    for (const file of db.column<string>(loose, withInterfaces)) {
      if (!files.has(file)) files.set(file, distance);
    }
    frontier = ids.filter((id) => !seen.has(id));
    for (const id of frontier) seen.add(id);
    const symbols = db.all<SymbolRow>(
      'SELECT s.* FROM json_each(?) CROSS JOIN symbols s ON s.id = value ORDER BY file, line_start',
      list(frontier),
    );
    for (const symbol of symbols) reached.push({ symbol, distance });
  }
  return { reached, files };
}
