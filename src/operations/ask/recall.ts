import { mapInTurn, unique } from '../../platform/collections.ts';
import { badInput, named } from '../../platform/errors.ts';
import { stemsOf, tellingWords } from '../../platform/words.ts';
import { wordingOf } from '../../records/edges.ts';
import { KINDS } from '../../records/kinds.ts';
import { type EdgeView, type End, edgesAround } from '../../store/queries/edges.ts';
import { recordsNear } from '../../store/queries/governing.ts';
import type { ShownSection } from '../../store/queries/guide-sections.ts';
import { narrowed, sectionsOfGuide } from '../../store/queries/guide-sections.ts';
import { searchRecords } from '../../store/queries/search.ts';
import { type Explained, explained, summarySoFar } from '../../store/queries/summary.ts';
import { readAt } from '../../workspace/read-at.ts';
import type { Snapshot } from '../../workspace/snapshot/snapshot.ts';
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
  return readAt(workspace, input.at, async (snapshot) => {
    const near =
      input.path === undefined
        ? undefined
        : await recordsNear(
            snapshot,
            new TypedRefs(snapshot, workspace.repository).plainPath(input.path),
          );
    const found = (await searchRecords(snapshot, input.text.trim())).filter(
      ({ ref, kind }) => (input.kind ?? kind) === kind && near?.has(ref) !== false,
    );
    const shown = found.filter(({ live }) => live || input.all);
    const results = await mapInTurn(shown.slice(0, input.limit), async ({ ref }) => ({
      ...(await explained(snapshot, ref)),
      neighbors: await neighborsOf(snapshot, [ref], depth, kinds),
      sections: ref.startsWith('pattern:') ? sectionsAbout(snapshot, ref, input.text) : undefined,
    }));
    return {
      results,
      total: shown.length,
      depth: input.depth ?? null,
      omitted: { results: shown.length - results.length },
      hidden: found.length - shown.length,
      rejected: await mapInTurn(
        (input.all
          ? []
          : found.filter(
              ({ ref, live }) => !live && summarySoFar(snapshot, ref).status === 'rejected',
            )
        ).slice(0, 3),
        ({ ref }) => explained(snapshot, ref),
      ),
    };
  });
}

const MOST_SECTIONS = 3;

/** The sections of a guide that have most of the words. A word in the heading counts double. */
function sectionsAbout(
  snapshot: Snapshot,
  ref: string,
  question: string,
): ShownSection[] | undefined {
  const sections = sectionsOfGuide(snapshot, ref);
  if (sections.length === 0) return undefined;
  const wanted = unique(stemsOf(tellingWords(question).join(' ')));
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

async function neighborsOf(
  snapshot: Snapshot,
  trail: string[],
  depth: number,
  kinds: string[],
): Promise<Neighbor[]> {
  if (depth === 0) return [];
  const { outgoing, incoming } = await edgesAround(snapshot, trail.at(-1) ?? '');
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
  return mapInTurn(
    [...side(outgoing, 'out'), ...side(incoming, 'in')].filter(
      ({ ref, number }) =>
        !trail.includes(ref) &&
        (number === null || kinds.some((kind) => ref.startsWith(`${kind}:`))),
    ),
    async (near) =>
      near.number === null || depth === 1
        ? near
        : {
            ...near,
            neighbors: await neighborsOf(snapshot, [...trail, near.ref], depth - 1, kinds),
          },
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
