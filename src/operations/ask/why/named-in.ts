import { compareText, uniqueBy } from '../../../platform/collections.ts';
import { baseName } from '../../../platform/paths.ts';
import { splitRef } from '../../../records/refs.ts';
import { lastPart } from '../../../snapshot/tree/code-source.ts';
import type { Db } from '../../../sqlite/sqlite.ts';
import { isLeftOut } from '../../../store/lazy/derived-edges.ts';
import type { ShownSection } from '../../../store/queries/guide-sections.ts';
import { narrowed, sectionsOfGuide } from '../../../store/queries/guide-sections.ts';
import { codeFinder } from '../../../store/queries/named-code.ts';
import type { Summary } from '../../../store/queries/summary.ts';
import { summaryOf } from '../../../store/queries/summary.ts';

/** The names in documents that mean any of these refs. With `moved`, a path that has moved counts as its successor. */
function namesOf(db: Db, refs: string[], owner?: string, moved = new Map<string, string>()) {
  const ends = new Set(
    refs.flatMap((ref) => [/[^:/.]*$/.exec(ref)?.[0], baseName(splitRef(ref).target)]),
  );
  const find = codeFinder(db);
  return db
    .all<{ name: string; owner: string }>(
      'SELECT name, owner FROM document_names WHERE owner = coalesce(?, owner)',
      owner ?? null,
    )
    .flatMap((row) => {
      const { name } = row;
      const isAlike =
        ends.has(baseName(name.replace(/\/$/, ''))) ||
        (!name.includes('/') &&
          !refs.some((ref) => ref.startsWith('file:') && ref.endsWith(`.${lastPart(name)}`)) &&
          ends.has(lastPart(name)));
      return isAlike || moved.has(name) ? { ...row, via: find(name) ?? moved.get(name) } : [];
    });
}

/** The documents whose text names any of these refs. */
export function mentionsOfCode(db: Db, refs: string[]): (Summary & { via: string })[] {
  if (!db.value('SELECT 1 FROM document_names')) return [];
  const alike = namesOf(db, refs);
  // History is asked only where a path of this very name is gone.
  const mayHaveMoved = alike.some(({ name, via }) => !via && name.includes('/'));
  const all = mayHaveMoved
    ? namesOf(db, refs, undefined, db.map('SELECT name, target FROM moved_names'))
    : alike;
  const found = all.flatMap(({ owner, via }) =>
    via && refs.includes(via) && !isLeftOut(db, owner, via) ? { ...summaryOf(db, owner), via } : [],
  );
  return uniqueBy(found, ({ ref }) => ref).sort((a, b) => compareText(a.ref, b.ref));
}

/** What a guide says of some code. Undefined for any other record. */
export function sectionsNaming(
  db: Db,
  { ref, kind, document }: Summary,
  refs: string[],
): ShownSection[] | undefined {
  const sections = document && kind === 'pattern' ? sectionsOfGuide(db, ref) : [];
  if (sections.length === 0) return undefined;
  const named = namesOf(db, refs, ref).flatMap(({ name, via }) =>
    via && refs.includes(via) ? name : [],
  );
  const spells = (text: string) =>
    named.some((name) =>
      text
        .split(name)
        .slice(1)
        .some((after) => !/^[\w/-]|^\.\w/.test(after)),
    );
  return sections
    .filter(({ heading, text }) => spells(`${heading}\n${text}`))
    .map((section) => narrowed(section, spells));
}
