import type { Question } from '../../analysis/flows/connections.ts';
import { ENTRY_CATEGORIES, type Entry } from '../../analysis/flows/entries.ts';
import { OUTCOME_CATEGORIES, type Outcome } from '../../analysis/flows/outcomes.ts';
import {
  type Flows,
  type Pathway,
  passesThrough,
  type Step,
  storedFlows,
} from '../../analysis/flows/pathways.ts';
import type { Survey } from '../../analysis/flows/survey.ts';
import type { Db } from '../../db/sqlite.ts';
import { ambiguous, ReconError } from '../../platform/errors.ts';
import { annotatorOf, type Dimensions } from '../../tables/flows/annotations.ts';
import { storedSurvey } from '../../tables/flows/stored.ts';
import { ensureSurvey, ensureTraces } from '../../workspace/lazy-tables.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { TypedRefs } from '../lookup/typed-refs.ts';

const CATEGORIES = [...ENTRY_CATEGORIES, ...OUTCOME_CATEGORIES];

type EntryView = Pick<Entry, 'id' | 'ref' | 'category' | 'label' | 'file' | 'line'>;
type OutcomeView = Pick<Outcome, 'id' | 'category' | 'label' | 'file' | 'line'>;

export interface PathwayView {
  id: string;
  entry: EntryView;
  outcome: OutcomeView;
  steps: Omit<Step, 'node'>[];
  annotations?: Dimensions;
}

function entryView({ id, ref, category, label, file, line }: Entry): EntryView {
  return { id, ref, category, label, file, line };
}

function outcomeView({ id, category, label, file, line }: Outcome): OutcomeView {
  return { id, category, label, file, line };
}

export function pathwayView({ id, entry, outcome, steps }: Pathway): PathwayView {
  return {
    id,
    entry: entryView(entry),
    outcome: outcomeView(outcome),
    steps: steps.map(({ file, line, symbol, name, via, key }) => {
      return { file, line, symbol, name, via, key };
    }),
  };
}

/** Inside a read. */
export async function currentFlows(workspace: Workspace): Promise<Flows> {
  await ensureTraces(workspace);
  return storedFlows(workspace.db, storedSurvey(workspace.db));
}

export function withFlows<T>(
  workspace: Workspace,
  query: (flows: Flows, db: Db) => T | Promise<T>,
): Promise<T> {
  return workspace.read(async (db) => query(await currentFlows(workspace), db));
}

function readSurvey(workspace: Workspace): Promise<Survey> {
  return workspace.read(async (db) => {
    await ensureSurvey(workspace);
    return storedSurvey(db);
  });
}

export async function listEntries(workspace: Workspace): Promise<EntryView[]> {
  return (await readSurvey(workspace)).entries.map(entryView);
}

export async function listOutcomes(workspace: Workspace): Promise<OutcomeView[]> {
  return (await readSurvey(workspace)).outcomes.map(outcomeView);
}

export async function openQuestions(workspace: Workspace): Promise<Question[]> {
  return (await readSurvey(workspace)).questions.filter(({ resolution }) => resolution === null);
}

/** Entry points or outcomes by id, ref, label or category, or else by a part of the label. */
function matching<Item extends Entry | Outcome>(items: Item[], typed: string): Item[] {
  const exact = items.filter((item) =>
    [item.id, item.label, item.category, 'ref' in item && item.ref].includes(typed),
  );
  if (exact.length > 0 || CATEGORIES.includes(typed)) return exact;
  return items.filter(({ label }) => label.toLowerCase().includes(typed.toLowerCase()));
}

export function notFound(what: string, typed: string, listing: string): ReconError {
  return new ReconError('not_found', `There is no ${what} "${typed}". See \`recon ${listing}\`.`);
}

export function entryNamed(entries: Entry[], typed: string): Entry {
  const found = matching(entries, typed);
  const refs = found.map(({ ref }) => ref);
  if (!found[0]) throw notFound('entry point', typed, 'flows entries');
  if (found.length > 1) throw ambiguous(typed, refs);
  return found[0];
}

export function listPathways(
  workspace: Workspace,
  { from = '', to = '', through }: { from?: string; to?: string; through?: string },
): Promise<PathwayView[]> {
  return withFlows(workspace, ({ entries, outcomes, pathways }, db) => {
    const code = through !== undefined && new TypedRefs(db, workspace.repository).code(through);
    const starts = new Set(matching(entries, from));
    const ends = new Set(matching(outcomes, to));
    if (from && starts.size === 0 && !CATEGORIES.includes(from)) {
      throw notFound('entry point', from, 'flows entries');
    }
    if (to && ends.size === 0 && !CATEGORIES.includes(to)) {
      throw notFound('outcome', to, 'flows outcomes');
    }
    return pathways
      .filter(({ entry, outcome }) => starts.has(entry) && ends.has(outcome))
      .filter((pathway) => !code || passesThrough(pathway, code))
      .map(pathwayView);
  });
}

/** One pathway, or all those of an entry point or an outcome. */
export function showPathways(workspace: Workspace, typed: string): Promise<PathwayView[]> {
  return withFlows(workspace, async (flows, db) => {
    const wanted = /^(PW|FO)-/.test(typed) ? typed : entryNamed(flows.entries, typed).id;
    const found = flows.pathways.filter(({ id, entry, outcome }) =>
      [id, entry.id, outcome.id].includes(wanted),
    );
    if (found.length === 0) throw notFound('pathway for', typed, 'flows list');
    const annotate = await annotatorOf(db, await workspace.view(), flows);
    return found.map((pathway) => ({ ...pathwayView(pathway), annotations: annotate(pathway) }));
  });
}
