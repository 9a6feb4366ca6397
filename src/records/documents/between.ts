/** The edges between documents. A document is retired only where nothing speaks against it. */
import { groupBy } from '../../platform/collections.ts';
import { baseName } from '../../platform/paths.ts';
import { ADDRESS } from '../refs.ts';
import { labelKey, labelOf } from './labels.ts';
import { type DocumentLink, documentFinder } from './links.ts';
import type { Logged } from './log-records.ts';

export interface EdgeBetween {
  from: Logged;
  relation: string;
  to: Logged;
  line: number;
}

/** A link with both its ends. `by` is the document that has it. */
type Claim = DocumentLink & { from: Logged; to: Logged; by: Logged };

const nameOf = ({ label, path }: Logged) => label ?? path;
const wordsOf = (text: string) => text.toLowerCase().match(/\p{L}{3,}/gu) ?? [];

/** A link that names no single document becomes a doubt. */
function claimsOf(all: Logged[]): Claim[] {
  const find = documentFinder(all);
  return all.flatMap((own) =>
    own.links.flatMap((link) => {
      const { relation, isIncoming, target, line } = link;
      const [other, rival] = find(own.path, target).filter((one) => one !== own);
      if (other && !rival)
        return { ...link, by: own, from: isIncoming ? other : own, to: isIncoming ? own : other };
      const isMeant =
        relation === 'supersedes' &&
        !ADDRESS.test(target) &&
        (labelOf(baseName(target)) ?? labelKey(target));
      if (isMeant)
        own.doubts.push({
          line,
          message: `the link to "${target}" names ${other ? 'several documents' : 'no other document'}`,
        });
      return [];
    }),
  );
}

/** Whether a link is about all of a document: its sentence ends with the link, or goes on only with a title. */
function isWhole({ relation, rest, isIncoming, from, to }: Claim): boolean {
  const title = new Set(wordsOf(String((isIncoming ? from : to).data.title)));
  const words = wordsOf(rest ?? '');
  const others = words.filter((word) => !title.has(word));
  return (
    relation === 'supersedes' &&
    (rest === undefined || (words.length > 0 && others.length * 4 <= words.length))
  );
}

/** What all the links between two documents come to. Where the two disagree, the older one gets a doubt. */
function edgeOf(all: Claim[]): EdgeBetween[] {
  const limit = all.find(({ relation }) => relation === 'limits');
  const claims = all
    .filter(({ relation }) => relation !== 'limits')
    .map((claim): Claim => (claim.by === limit?.by ? { ...claim, relation: 'amends' } : claim));
  const [first] = claims;
  if (!first) return [];
  const { from, to } = first;
  const ours = claims.filter(({ by }) => by === to);
  const theirs = claims.filter(({ by }) => by === from);
  const line = theirs[0]?.line ?? 1;
  const doubt = (message: string) =>
    to.doubts.push({ line: to.lines.status ?? 1, status: 'disputed', message });
  if (to.data.status === 'archived') {
    const isReplaced = theirs.length > 0 || ours.some(({ relation }) => relation === 'supersedes');
    const isPart = !claims.some(({ relation }) => relation === 'supersedes');
    if (
      !isPart &&
      ours.some(isWhole) &&
      theirs.length > 0 &&
      theirs.every(({ relation }) => relation === 'amends')
    )
      doubt(`it is superseded by its own word, but ${nameOf(from)} replaces only a part of it`);
    return isReplaced ? [{ from, relation: isPart ? 'amends' : 'supersedes', to, line }] : [];
  }
  const isRetired = ours.length > 0 ? ours.some(isWhole) : theirs.some(isWhole);
  if (
    from.data.status === 'active' &&
    to.data.status === 'active' &&
    !ours.some(isWhole) &&
    theirs.some(isWhole)
  )
    doubt(
      isRetired
        ? `its status does not say so, but ${nameOf(from)} supersedes it`
        : `it governs, since it says that ${nameOf(from)} only amends it, but that one says that it supersedes it`,
    );
  return [{ from, relation: isRetired ? 'supersedes' : 'amends', to, line }];
}

export function edgesBetween(all: Logged[]): EdgeBetween[] {
  return [...groupBy(claimsOf(all), ({ from, to }) => `${from.path}\0${to.path}`).values()].flatMap(
    edgeOf,
  );
}
