import { LANGUAGES } from '../../../code/languages.ts';
import { familyOf } from '../../../code/unread-languages.ts';
import { type Db, list } from '../../../sqlite/sqlite.ts';
import type { SymbolRow } from '../../../store/queries/symbols.ts';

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
export function callersOf(db: Db, twins: SymbolRow[]): CallView[] {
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

export function calleesOf(db: Db, twins: SymbolRow[]): CallView[] {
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
export function possibleCallersOf(db: Db, symbols: SymbolRow[]): CallView[] {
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
