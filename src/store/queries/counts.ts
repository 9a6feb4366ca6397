import { KINDS } from '../../records/kinds.ts';
import type { Index } from '../model/index.ts';

/** Beside these, one count for each kind of record, under the name of its folder. */
export type Counts = Record<'packages' | 'files' | 'symbols' | 'edges' | 'decisions', number> &
  Record<string, number>;

export async function countsOf(index: Index): Promise<Counts> {
  const db = await index.with('code');
  const count = (table: string) => db.value<number>(`SELECT count(*) FROM ${table}`) ?? 0;
  const records = db.map<string, number>('SELECT kind, count(*) FROM records GROUP BY kind');
  return {
    packages: count('packages'),
    files: count('files'),
    symbols: count('declarations'),
    decisions: 0,
    ...Object.fromEntries(KINDS.map(({ name, folder }) => [folder, records.get(name) ?? 0])),
    edges: db.value<number>('SELECT count(*) FROM edges WHERE NOT derived') ?? 0,
  };
}
