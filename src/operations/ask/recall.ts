import { unique } from '../../platform/collections.ts';
import { badInput, named } from '../../platform/errors.ts';
import { spaceOut, splitCamelCase, stemsOf, unspacedRuns } from '../../platform/words.ts';
import { wordingOf } from '../../records/edges.ts';
import { KINDS } from '../../records/kinds.ts';
import type { Db } from '../../sqlite/sqlite.ts';
import { type EdgeView, type End, edgesAround } from '../../store/queries/edges.ts';
import { recordsNear } from '../../store/queries/governing.ts';
import type { ShownSection } from '../../store/queries/guide-sections.ts';
import { narrowed, sectionsOfGuide } from '../../store/queries/guide-sections.ts';
import { type Explained, explained, summaryOf } from '../../store/queries/summary.ts';
import { readAt } from '../../workspace/read-at.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import {
  AT,
  argument,
  count,
  flag,
  limit,
  type Omitted,
  PATH_FILTER,
  text,
  texts,
} from '../contract/inputs.ts';
import { operation } from '../contract/operation.ts';
import { TypedRefs } from '../typed/typed-refs.ts';

interface RecallInput {
  text: string;
  kind?: string;
  path?: string;
  all?: boolean;
  at?: string;
  depth?: number;
  limit: number;
}

export interface Neighbor extends End, Pick<EdgeView, 'relation' | 'state' | 'moved_to'> {
  direction: 'out' | 'in';
  /** The relation as it reads from this side. */
  wording: string;
  neighbors?: Neighbor[];
}

export interface Recalled {
  results: (Explained & { neighbors: Neighbor[]; sections?: ShownSection[] })[];
  total: number;
  /** As it was asked for. Without it, one edge is followed, and the text only counts them. */
  depth: number | null;
  /** Matches that no longer govern, or do not yet. */
  hidden: number;
  /** The first of those that were rejected. */
  rejected: Explained[];
  omitted: Omitted<'results'>;
}

const STOP_WORDS = new Set(
  `a an and are as at be by can did do does for from has have how i if in is it of on or our should so
   that the there this to use used was we were what when where which who why will with you`.split(
    /\s+/,
  ),
);

/** One alternative for each word. All are quoted, so no input is FTS syntax. */
function termsOf(text: string): string[] {
  const words = text.split(/\s+/).filter((word) => /[\p{L}\p{N}]/u.test(word));
  const telling = words.filter(
    (word) => !STOP_WORDS.has(word.toLowerCase().replace(/[?!.,]+$/, '')),
  );
  const quote = (phrase: string) => `"${spaceOut(phrase).replace(/["\0]/g, ' ')}"`;
  return unique(telling.length > 0 ? telling : words)
    .slice(0, 40)
    .map((word) => {
      // A question in a script without spaces is one long word: look for its pairs of characters.
      const pairs = unspacedRuns(word).flatMap((run) =>
        [...run].slice(1).map((second, at) => [...run][at] + second),
      );
      const latin = pairs.length > 0 ? (word.match(/[A-Za-z\d]+/g) ?? []) : [];
      return `(${unique([word, splitCamelCase(word), ...latin, ...pairs.slice(0, 40)])
        .map(quote)
        .join(' OR ')})`;
    });
}

function search(db: Db, text: string): { ref: string; kind: string; live: number }[] {
  const terms = termsOf(text);
  const ranked = (query: string) =>
    db.all<{ ref: string; kind: string; live: number }>(
      `SELECT ref, kind, live FROM records_fts JOIN records r ON r.id = records_fts.rowid
       WHERE records_fts MATCH ? ORDER BY bm25(records_fts, 6, 2, 1), ref`,
      query,
    );
  const any = terms.length > 0 ? ranked(terms.join(' OR ')) : [];
  const every = new Set(terms.length > 1 ? ranked(terms.join(' AND ')).map(({ ref }) => ref) : []);
  if (any.length > 0) {
    return any.sort((a, b) => Number(every.has(b.ref)) - Number(every.has(a.ref)));
  }
  // Punctuation and parts of words are not in the full-text index.
  return db.all(
    `SELECT ref, kind, live FROM records WHERE id IN (SELECT rowid FROM records_fts) AND instr(lower(
       concat_ws(' ', title, data ->> 'reasoning', data ->> 'description', data ->> 'example',
       data ->> 'notes')), lower(?))
     ORDER BY ref`,
    text,
  );
}

function recallRecords(workspace: Workspace, input: RecallInput): Promise<Recalled> {
  const kinds = KINDS.filter(({ quiet }) => !quiet).map(({ name }) => name);
  if (input.text.trim() === '') throw badInput('Give some text to look for.');
  const { depth = 1 } = input;
  if (depth > 2) {
    throw badInput(
      `${named('depth')} is at most 2. Beyond that, everything is related to everything.`,
    );
  }
  if (input.kind !== undefined && !kinds.includes(input.kind)) {
    throw badInput(`${named('kind')} must be one of ${kinds.join(', ')}, not "${input.kind}".`);
  }
  return readAt(workspace, input.at, async (db) => {
    const near =
      input.path === undefined
        ? undefined
        : recordsNear(db, new TypedRefs(db, workspace.repository).plainPath(input.path));
    const found = search(db, input.text.trim()).filter(
      ({ ref, kind }) => (input.kind ?? kind) === kind && near?.has(ref) !== false,
    );
    const shown = found.filter(({ live }) => live || input.all);
    const results = shown.slice(0, input.limit).map(({ ref }) => ({
      ...explained(db, ref),
      neighbors: neighborsOf(db, [ref], depth, kinds),
      sections: ref.startsWith('pattern:') ? sectionsAbout(db, ref, input.text) : undefined,
    }));
    return {
      results,
      total: shown.length,
      depth: input.depth ?? null,
      omitted: { results: shown.length - results.length },
      hidden: found.length - shown.length,
      rejected: (input.all
        ? []
        : found.filter(({ ref, live }) => !live && summaryOf(db, ref).status === 'rejected')
      )
        .slice(0, 3)
        .map(({ ref }) => explained(db, ref)),
    };
  });
}

const MOST_SECTIONS = 3;

/** The sections of a guide that have most of the words. A word in the heading counts double. */
function sectionsAbout(db: Db, ref: string, question: string): ShownSection[] | undefined {
  const sections = sectionsOfGuide(db, ref);
  if (sections.length === 0) return undefined;
  const wanted = unique(
    stemsOf(
      question
        .split(/\s+/)
        .filter((word) => !STOP_WORDS.has(word.toLowerCase()))
        .join(' '),
    ),
  );
  const shared = (text: string) => {
    const own = new Set(stemsOf(text));
    return wanted.filter((stem) => own.has(stem)).length;
  };
  const scored = sections.map((section) => ({
    section,
    score: shared(`${section.heading} ${section.text}`) + shared(section.heading),
  }));
  const best = Math.max(1, ...scored.map(({ score }) => score));
  return scored
    .filter(({ score, section }) => score * 1.5 >= best && section.text !== '')
    .sort((a, b) => b.score - a.score)
    .slice(0, MOST_SECTIONS)
    .map(({ section }) =>
      shared(section.heading) > 0 ? section : narrowed(section, (text) => shared(text) > 0),
    );
}

function neighborsOf(db: Db, trail: string[], depth: number, kinds: string[]): Neighbor[] {
  if (depth === 0) return [];
  const { outgoing, incoming } = edgesAround(db, trail.at(-1) ?? '');
  const side = (edges: EdgeView[], direction: 'out' | 'in') =>
    edges.map(({ relation, state, moved_to, ...edge }): Neighbor => {
      return {
        ...(direction === 'out' ? edge.to : edge.from),
        relation,
        direction,
        wording: wordingOf(relation, direction),
        state,
        moved_to,
      };
    });
  return [...side(outgoing, 'out'), ...side(incoming, 'in')]
    .filter(
      ({ ref, number }) =>
        !trail.includes(ref) &&
        (number === null || kinds.some((kind) => ref.startsWith(`${kind}:`))),
    )
    .map((near) =>
      near.number === null || depth === 1
        ? near
        : { ...near, neighbors: neighborsOf(db, [...trail, near.ref], depth - 1, kinds) },
    );
}

export const recall = operation({
  summary: 'Search the records',
  inputs: {
    text: argument(texts('text', 'Words, or a plain question')),
    kind: text('kind', 'Only this kind of record'),
    path: PATH_FILTER,
    limit: limit('Records to show', 10),
    depth: count('List the edges of each, this many steps out, up to 2', 0),
    all: flag('Include records that do not govern'),
    at: AT,
  },
  examples: ['recon recall "error handling"', 'recon recall why do we use sqlite --depth 2'],
  run: (workspace, input) => recallRecords(workspace, { ...input, text: input.text.join(' ') }),
});
