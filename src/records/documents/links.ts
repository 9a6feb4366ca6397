import { groupBy } from '../../platform/collections.ts';
import { baseName, commonFolder, folderOf, joinPath } from '../../platform/paths.ts';
import { ADDRESS } from '../refs.ts';
import { labelKey, labelOf, meansLabel, stemOf } from './labels.ts';
import { isProse } from './logs.ts';
import { IN_PART } from './status.ts';

export interface DocumentLink {
  /** `limits` makes no edge. It says that an edge which is stated elsewhere is about a part. */
  relation: 'supersedes' | 'amends' | 'limits';
  /** What its sentence goes on to say, where that could name a part. It may also be the other's title. */
  rest?: string;
  /** The edge starts at the other document. */
  isIncoming: boolean;
  /** A path from the document's folder, an address, a label or a number. */
  target: string;
  line: number;
}

const BY = `super[sc]ee?ded(?: in part| partially|:? (?:on )?[0-9/.-]{8,10},?)?[ -](?:by|with)|replaced by|obsoleted by|deprecated (?:by|in favou?r of)|remplacée? par|ersetzt durch|abgelöst durch|(?:reemplazad|sustituid|substituíd)[oa] p(?:or|el[oa])|sostituit[oa] da`;
const VERBS = `(${BY})|(super[sc]ee?des|replaces|obsoletes|remplace|reemplaza a|substitui)|((?:amended|extended|refined|updated|modified) by)|(amends)`;
const TARGET = String.raw`(?:[A-Z]{2,5}s?[ -]?)?\[[^\]]{0,300}\]\(([^)]{1,500})\)|\[?\x60?((?:[\w./-]{0,200}\/)?(?:[A-Za-z]{2,10}(?:-[A-Za-z]{2,20})?[- #]{0,2})?\d{1,8}(?:[-_][\w.-]{1,200}\w)?)\b[\x60\]]?`;
const VERB = new RegExp(
  `(?<![\\p{L}])(?:${VERBS})[ :|]+(?:by )?(?<part>(?:[^.[\\n]{0,80}? )?(?:of|in) |the )??(?=${TARGET})`,
  'giu',
);
const NEXT_TARGET = new RegExp(`(?:${TARGET})(?:,? and |, | & )?`, 'y');
const PART_OF = new RegExp(`\\b(?:part|section|portion|aspect)s? of (?:${TARGET})`, 'gi');
const MOST_ALIKE = 200;
const KEYS: Record<string, string> = {
  supersedes: 'supersedes',
  supercedes: 'supersedes',
  replaces: 'supersedes',
  amends: 'amends',
  supersededby: 'superseded by',
  supercededby: 'superseded by',
  replacedby: 'superseded by',
  amendedby: 'amended by',
};

/** A key of the front matter as the sentence that it stands for. */
export function sentenceOfKey(key: string, values: string[]): string | undefined {
  return Object.hasOwn(KEYS, key) && values.length > 0
    ? `${KEYS[key]} ${values.join(', ')}`
    : undefined;
}

/** Before a verb whose subject is the document as a whole. */
const LEADS =
  /(?:^|[.;|] ?|^\P{L}*\p{L}+\P{L}*?(?:[,(:—–-]| and| but) ?|\b(?:this|the present) (?:adr|decision|document|record|proposal)(?: record)? (?:(?:is|was|has been|now|also|fully|hereby) )*|\bstatus: ?)\P{L}*$/iu;
/** After a target: words that take nothing from the whole. */
const HARMLESS =
  /\b(?:on|in|as of|since|in full|in its entirety|entirely|completely|fully|(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*)\b|\P{L}/giu;

/**
 * What a text says that a document supersedes or amends, or is superseded or amended by. Outside its
 * `status`, a verb counts only if the document is its subject, and supersedes only if it starts the line.
 */
export function linksIn(text: string, line: number, place: 'status' | 'prose'): DocumentLink[] {
  const verbs = [...text.matchAll(VERB)];
  if (verbs.length === 0 && place === 'status')
    return [...text.matchAll(PART_OF)].map(([, address, label]) => ({
      relation: 'limits',
      isIncoming: false,
      target: address?.replace(/[#?].*/, '') ?? label ?? '',
      line,
    }));
  // In `Supersedes 1, Amends 2`, the second verb only looks like a label's prefix.
  const starts = new Set(verbs.map(({ index }) => index));
  const after = (offset: number) => {
    NEXT_TARGET.lastIndex = offset;
    return NEXT_TARGET.exec(text);
  };
  return verbs.flatMap(({ 0: verb, 1: by, 2: supersedes, 3: amendedBy, index, groups }) => {
    const before = text
      .slice(Math.max(0, index - 80), index)
      .replace(/(?:partially|partly|in part) $/i, '');
    const leads = LEADS.test(index > 80 ? `more words ${before}` : before);
    if ((!leads && place === 'prose') || /\b(?:not|never|nor) (?:be |been )?$/i.test(before))
      return [];
    const targets: string[] = [];
    let end = index + verb.length;
    for (
      let found = after(end);
      found && !starts.has(found.index) && targets.length < 50;
      found = after(end)
    ) {
      end = found.index + found[0].length;
      const target =
        (found[1] ?? found[2] ?? '').replace(/[#?].*/, '').replaceAll('%20', ' ') ||
        (found[2] ?? '');
      // In a sentence, a bare number is far more often an amount.
      if (/\D|^0/.test(target) || (leads && !groups?.part)) targets.push(target);
    }
    const next = verbs.find((other) => other.index >= end)?.index;
    const [rest = ''] = text.slice(end, next).split(/[.;](?: |$)/);
    const isOfPart =
      /(?:of|in) $/.test(groups?.part ?? '') ||
      IN_PART.test(text.slice(Math.max(0, index - 12), index) + verb + rest.slice(0, 14));
    const isPlaced = place !== 'prose' || /^\P{L}*$/u.test(before);
    const isWhole = (by || supersedes) && leads && isPlaced && !isOfPart;
    return targets.map(
      (target): DocumentLink => ({
        relation: isWhole ? 'supersedes' : 'amends',
        rest: isWhole && rest.replace(HARMLESS, '') ? rest.slice(0, 200) : undefined,
        isIncoming: Boolean(by || amendedBy),
        target,
        line,
      }),
    );
  });
}

/** Finds the documents that a link from some file may mean. Logs each count from 1, so a number means the nearest. */
export function documentFinder<Other extends { path: string; label?: string | null }>(
  all: Other[],
): (from: string, target: string) => Other[] {
  const byStem = groupBy(all, ({ path }) => stemOf(path));
  const numberOf = (key = '') => key.slice(key.indexOf(' '));
  const byNumber = groupBy(all, ({ label }) => numberOf(labelKey(label ?? '')));
  return (from, target) => {
    const path = joinPath(folderOf(from), target);
    const stem = isProse(target)
      ? stemOf(target)
      : baseName(target.replace(/\/$/, '')).replace(/\.html$/, '');
    const named = byStem.get(stem)?.slice(0, MOST_ALIKE) ?? [];
    const exact = named.filter(
      (other) => other.path === path || `/${target}`.endsWith(`/${other.path}`),
    );
    // `docs/AGENTS.md` ends as `AGENTS.md` does, but does not mean it.
    const whole = exact.filter(
      (one) => one.path === path || !exact.some((other) => other.path.endsWith(`/${one.path}`)),
    );
    if (named.length > 0) return exact.length > 0 ? whole : nearest(from, named);
    // An address with an unknown name may be in another repository's log.
    const key = labelKey(stem) ?? labelKey(labelOf(stem) ?? '');
    const numbered = byNumber.get(numberOf(key))?.slice(0, MOST_ALIKE) ?? [];
    return nearest(
      from,
      numbered.filter(
        (other) =>
          key && other.path !== from && meansLabel(key, other.label) && !ADDRESS.test(target),
      ),
    );
  };
}

/** Those that share the most folders with a path. */
function nearest<Other extends { path: string }>(from: string, others: Other[]): Other[] {
  if (others.length < 2) return others;
  const depthOf = ({ path }: Other) => commonFolder([from, path]).replace(/^\.$/, '').length;
  const deepest = Math.max(...others.map(depthOf));
  return others.filter((other) => depthOf(other) === deepest);
}
