import { compareText, flatMapInTurn, uniqueBy } from '../../../platform/collections.ts';
import { baseName } from '../../../platform/paths.ts';
import { splitRef } from '../../../records/refs.ts';
import { lastPart } from '../../../snapshot/tree/code-source.ts';
import { codeFinder } from '../../../store/code/named-code.ts';
import type { ShownSection } from '../../../store/queries/guide-sections.ts';
import { narrowed, sectionsOfGuide } from '../../../store/queries/guide-sections.ts';
import { documentNames, isLeftOut, movedNames } from '../../../store/queries/mentions.ts';
import type { Summary } from '../../../store/queries/summary.ts';
import { summaryOf } from '../../../store/queries/summary.ts';
import type { Snapshot } from '../../../workspace/snapshot/snapshot.ts';

/** The names in documents that mean any of these refs. With `moved`, a path that has moved counts as its successor. */
async function namesOf(
  snapshot: Snapshot,
  refs: string[],
  owner?: string,
  moved = new Map<string, string>(),
) {
  const ends = new Set(
    refs.flatMap((ref) => [/[^:/.]*$/.exec(ref)?.[0], baseName(splitRef(ref).target)]),
  );
  const isAlike = (name: string) =>
    moved.has(name) ||
    ends.has(baseName(name.replace(/\/$/, ''))) ||
    (!name.includes('/') &&
      ends.has(lastPart(name)) &&
      !refs.some((ref) => ref.startsWith('file:') && ref.endsWith(`.${lastPart(name)}`)));
  const alike = documentNames(snapshot, owner).filter(({ name }) => isAlike(name));
  const find = await codeFinder(
    snapshot,
    alike.map(({ name }) => name),
  );
  return alike.map((row) => ({ ...row, via: find(row.name) ?? moved.get(row.name) }));
}

/** The documents whose text names any of these refs, once for each ref. */
export async function mentionsOfCode(
  snapshot: Snapshot,
  refs: string[],
): Promise<(Summary & { via: string })[]> {
  const alike = await namesOf(snapshot, refs);
  // History is asked only where a path of this very name is gone.
  const mayHaveMoved = alike.some(({ name, via }) => !via && name.includes('/'));
  const all = mayHaveMoved
    ? await namesOf(snapshot, refs, undefined, await movedNames(snapshot))
    : alike;
  const found = await flatMapInTurn(all, async ({ owner, via }) =>
    via && refs.includes(via) && !isLeftOut(snapshot, owner, via)
      ? { ...(await summaryOf(snapshot, owner)), via }
      : [],
  );
  return uniqueBy(found, ({ ref, via }) => `${ref} ${via}`).sort((a, b) =>
    compareText(a.ref, b.ref),
  );
}

/** What a guide says of some code. Undefined for any other record. */
export async function sectionsNaming(
  snapshot: Snapshot,
  { ref, kind, document }: Summary,
  refs: string[],
): Promise<ShownSection[] | undefined> {
  const sections = document && kind === 'pattern' ? sectionsOfGuide(snapshot, ref) : [];
  if (sections.length === 0) return undefined;
  const named = (await namesOf(snapshot, refs, ref)).flatMap(({ name, via }) =>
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
