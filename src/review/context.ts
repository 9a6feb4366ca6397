import { languageOf, placeOfFile } from '../code/languages.ts';
import type { Knowledge, KnownRecord } from '../knowledge/records/knowledge.ts';
import { amendersOf } from '../knowledge/records/knowledge.ts';
import { compareText, groupBy, remember, unique } from '../platform/collections.ts';
import type { Glob } from '../platform/glob.ts';
import { globIfValid } from '../platform/glob.ts';
import { enclosingFolders, isWithin } from '../platform/paths.ts';
import { firstSentence } from '../platform/wording.ts';
import { labelKey, meansLabel } from '../records/documents/labels.ts';
import { textAt } from '../records/fields.ts';
import { type RecordName, reasonOf, recordNamed } from '../records/record.ts';
import { placeOf, splitRef } from '../records/refs.ts';
import { findCheckType } from '../rules/check-types.ts';
import { globsOfCheck } from '../rules/model/spelling.ts';
import { changedTexts } from './change-text.ts';
import { termsOf } from './terms.ts';

/** A record that governs some of the changed code. */
export interface Relevant extends RecordName {
  /** Its nearest link to that code. */
  via: string;
  /** The changed files that it governs. */
  files: string[];
  reason: string;
  document: string | null;
  label: string | null;
  amended_by: string[];
}

export interface Ranked {
  item: Relevant;
  /** Whether the change to one of its files is a small part of a large file. */
  isSmallPartOf(path: string): boolean;
  /** The change's own lines or messages cite the record, so its author has it in mind. */
  isCitedByChange: boolean;
}

/** A link to changed code, with how few files it covers: 1 for one file, 0 for all. */
interface Reach {
  via: string;
  files: string[];
  nearness: number;
}

const FIRST_FILES = 5;
/** A link to a file of up to this many lines is as exact as one to a symbol. */
const SMALL_FILE = 100;

/** A record's tie to a changed file. */
interface Governed {
  record: string;
  path: string;
  via: string;
  glob?: Glob;
}

/** What `why` lists for some files. A file need not exist any more, so its symbols are those that records and comments name there. */
function tiesOf({ refs }: Knowledge, records: KnownRecord[], paths: string[]): Governed[] {
  const around = paths.flatMap((path) =>
    [
      `symbol:${placeOfFile(path)}`,
      `file:${path}`,
      ...enclosingFolders(path).map((folder) => `package:${folder}`),
    ].map((place) => ({ place, path })),
  );
  const covered = groupBy(around, ({ place }) => place);
  return records.flatMap(({ ref: record, mentions, checks }) => {
    const edges = mentions.filter(
      ({ role, at }) => role === 'affects' && (at[0] ?? 'edges') === 'edges',
    );
    const scopes = checks.flatMap(({ check }) =>
      findCheckType(check.type)?.mend ? globsOfCheck(check) : [],
    );
    return [
      ...edges.map(({ ref }) => refs.get(ref)?.target ?? ref),
      ...scopes.map((glob) => `glob:${glob}`),
    ].flatMap((via): Governed[] => {
      const to = splitRef(via);
      const glob = to.type === 'glob' ? globIfValid(to.target) : undefined;
      const own = glob
        ? paths.filter((path) => isWithin(path, glob.root) && glob.matches(path))
        : (covered.get(`${to.type}:${placeOf(to)}`) ?? []).map(({ path }) => path);
      return own.map((path) => ({ record, path, via, glob }));
    });
  });
}

/** Each record's links to the changed code, the nearest first. */
function reachesOf({ view }: Knowledge, ties: Governed[]): Map<string, Reach[]> {
  const all = view.filesBelow('.').length;
  const known = new Map<string, number>();
  const nearnessOf = ({ via, glob, path }: Governed) => {
    // A symbol that changed comes first anyway. This is one that merely shares a file with the change.
    if (via.startsWith('symbol:')) return languageOf(path)?.folderScope ? 0.1 : 0.4;
    const covered = glob
      ? view.filesBelow(glob.root).filter(glob.matches)
      : view.filesBelow(splitRef(via).target);
    return 1 - Math.log(Math.max(covered.length, 1)) / Math.log(all + 1);
  };
  const linksOf = (own: Governed[]) =>
    [...groupBy(own, ({ via }) => via)]
      .map(([via, same]) => ({
        via,
        files: unique(same.map(({ path }) => path)),
        nearness: remember(known, via, () => nearnessOf(same[0] as Governed)),
      }))
      .sort((a, b) => b.nearness - a.nearness);
  return new Map(
    [...groupBy(ties, ({ record }) => record)].map(([record, own]) => [record, linksOf(own)]),
  );
}

type Weights = (term: string) => number;

/** Rarer terms weigh more, and the vector has length 1. */
function weighted(counts: Map<string, number>, rarity: Weights): Weights {
  const weigh = (count: number, term: string) => count && (1 + Math.log(count)) * rarity(term);
  let squares = 0;
  counts.forEach((count, term) => {
    squares += weigh(count, term) ** 2;
  });
  const length = Math.sqrt(squares) || 1;
  return (term) => weigh(counts.get(term) ?? 0, term) / length;
}

/**
 * Every governing record of the changed code, the most relevant first. Relevance is the nearness of its
 * link, plus the likeness of its text to the changed lines, their paths and the commits' messages.
 */
export function rankContext(
  before: Knowledge,
  after: Knowledge,
  records: KnownRecord[],
  changed: string[],
  messages: string[],
): Ranked[] {
  const byRecord = reachesOf(after, tiesOf(after, records, changed));
  const reaching = records
    .map((record) => ({ record, reaches: byRecord.get(record.ref) ?? [] }))
    .filter(({ reaches }) => reaches.length > 0);
  const texts = changedTexts(
    after.view.facts,
    before.view.tree,
    after.view.tree,
    unique(reaching.flatMap(({ reaches }) => reaches.flatMap(({ files }) => files))),
  );
  const own = new Map(
    records.map((record) => {
      const prose = record.kind.proseKeys
        .map((key) => textAt(record.data, key) ?? '')
        .join('\n')
        .slice(0, 50_000);
      return [record, termsOf(record.title, 3, termsOf(prose))];
    }),
  );
  const holders = new Map<string, number>();
  for (const terms of own.values())
    for (const term of terms.keys()) holders.set(term, (holders.get(term) ?? 0) + 1);
  const rarity = (term: string) => Math.log((records.length + 1) / (holders.get(term) ?? 1));
  const said = termsOf(messages.join('\n'));
  const keysIn = (text: string) =>
    (text.match(/\b[A-Z]{2,10}[- ]?\d{1,5}\b/g) ?? []).flatMap((token) => labelKey(token) ?? []);
  const countsOf = ({ citations }: Knowledge) =>
    groupBy(
      citations.filter(({ path }) => texts.has(path)),
      ({ token }) => token,
    );
  const [had, has] = [countsOf(before), countsOf(after)];
  const newlyCited = [...has].flatMap(([token, all]) =>
    all.length > (had.get(token)?.length ?? 0) ? token : [],
  );
  const labelsCited = keysIn([...messages, ...newlyCited].join('\n'));
  const vectors = new Map<string, Weights>();

  const scored = reaching.map(({ record, reaches }) => {
    const files = unique(reaches.flatMap((reach) => reach.files));
    const terms = own.get(record) ?? new Map<string, number>();
    const change = remember(vectors, files.join('\0'), () => {
      const all = termsOf(files.join('\n'), 1, new Map(said));
      for (const path of files)
        texts.get(path)?.terms.forEach((count, term) => {
          all.set(term, (all.get(term) ?? 0) + count);
        });
      return weighted(all, rarity);
    });
    const weightOf = weighted(terms, rarity);
    let likeness = 0;
    for (const term of terms.keys()) likeness += weightOf(term) * change(term);
    const isSmallPartOf = (path: string) => {
      const { share = 1, lines = 0 } = texts.get(path) ?? {};
      return share < 0.25 && lines > SMALL_FILE;
    };
    const [{ via = '', nearness = 0 } = {}] = reaches;
    const item = {
      ...recordNamed(record),
      via,
      files: files.slice(0, FIRST_FILES),
      reason: firstSentence(reasonOf(record)),
      document: record.document?.path ?? null,
      label: record.document?.label ?? null,
      amended_by: amendersOf(after.records, record.ref),
    };
    return {
      item,
      likeness,
      nearness,
      isSmallPartOf,
      isCitedByChange: labelsCited.some((key) => meansLabel(key, record.document?.label)),
    };
  });
  const best = scored.reduce((most, { likeness }) => Math.max(most, likeness), 0) || 1;
  const scoreOf = ({ likeness, nearness }: (typeof scored)[number]) =>
    likeness / best + nearness / 2;
  return scored.sort((a, b) => scoreOf(b) - scoreOf(a) || compareText(a.item.ref, b.item.ref));
}
