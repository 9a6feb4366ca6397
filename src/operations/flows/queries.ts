import { ENTRY_CATEGORIES, type EntryPoint } from '../../flows/entries.ts';
import { spotOf } from '../../flows/marks.ts';
import { OUTCOME_CATEGORIES, type Outcome } from '../../flows/outcomes.ts';
import { type Flows, type Pathway, passesThrough } from '../../flows/pathways.ts';
import type { Survey } from '../../flows/survey.ts';
import { ambiguous, ReconError } from '../../platform/errors.ts';
import { unreadByFlows } from '../../store/code/unread.ts';
import { annotatorOf, type Dimensions } from '../../store/flows/annotations.ts';
import type { Snapshot } from '../../workspace/snapshot/snapshot.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { argument, limit, text } from '../contract/inputs.ts';
import { operation } from '../contract/operation.ts';
import { TypedRefs } from '../typed/typed-refs.ts';

const CATEGORIES = [...ENTRY_CATEGORIES, ...OUTCOME_CATEGORIES];

export type PathwayView = ReturnType<typeof pathwayView> & { annotations?: Dimensions };

function entryView({ id, ref, category, label, file, line, handlers: [first] }: EntryPoint) {
  return {
    id,
    ref,
    category,
    label,
    file,
    line,
    handler: first ? { name: first.name, ...spotOf(first) } : null,
  };
}

function outcomeView({ id, category, label, target, file, line }: Outcome) {
  return { id, category, label, target, file, line };
}

export function pathwayView({ id, entry, outcome, steps, onTheWay, fails }: Pathway) {
  return {
    id,
    entry: entryView(entry),
    outcome: outcomeView(outcome),
    steps: steps.map(({ file, line, symbol, name, via, key }) => ({
      file,
      line,
      symbol,
      name,
      via,
      key,
    })),
    on_the_way: onTheWay.map(({ node: _, ...step }) => step),
    fails,
  };
}

export function withFlows<T>(
  workspace: Workspace,
  query: (flows: Flows, snapshot: Snapshot) => T | Promise<T>,
): Promise<T> {
  return workspace.read(async (snapshot) => query(await snapshot.flows(), snapshot));
}

/** Entry points or outcomes by id, ref, label or category, or else by a part of the label. */
function matching<Item extends EntryPoint | Outcome>(items: Item[], typed: string): Item[] {
  const exact = items.filter((item) =>
    [item.id, item.label, item.category, 'ref' in item && item.ref].includes(typed),
  );
  if (exact.length > 0 || CATEGORIES.includes(typed)) return exact;
  return items.filter(({ label }) => label.toLowerCase().includes(typed.toLowerCase()));
}

export function notFound(what: string, typed: string, listing: string): ReconError {
  return new ReconError('not_found', `There is no ${what} "${typed}". See \`recon ${listing}\`.`);
}

export function entryNamed(entries: EntryPoint[], typed: string): EntryPoint {
  const found = matching(entries, typed);
  const refs = found.map(({ ref }) => ref);
  if (!found[0]) throw notFound('entry point', typed, 'flows entries');
  if (found.length > 1) throw ambiguous(typed, refs);
  return found[0];
}

/** What may be missing from an answer about flows. */
async function caveatsOf(snapshot: Snapshot, { unknownFrameworks, idleRules }: Survey) {
  const unknown = `Recon has no rules for ${unknownFrameworks.join(', ')}, so flows through that are missing. Add rules to the config, or use \`recon flows declare\`.`;
  return {
    unread: await unreadByFlows(snapshot),
    unknown_frameworks: unknownFrameworks,
    warnings: [
      ...(unknownFrameworks.length > 0 ? [unknown] : []),
      ...idleRules.map(
        ({ role, module, call }) =>
          `The config's ${role} rule for "${call}" of "${module}" matches nothing.`,
      ),
    ],
  };
}

function fromSurvey<Result extends object>(select: (survey: Survey) => Result) {
  return (workspace: Workspace) =>
    workspace.read(async (snapshot) => {
      const survey = await snapshot.survey();
      return { ...select(survey), ...(await caveatsOf(snapshot, survey)) };
    });
}

const LIMIT = limit('Entries to show as text', 100);

export const listPathways = operation({
  summary: 'List pathways from entry points to outcomes',
  inputs: {
    from: text('entry', 'An entry point, by id, category or label'),
    to: text('outcome', 'An outcome, by id, category or label'),
    through: text('code', 'A path or a symbol on the route'),
    limit: LIMIT,
  },
  examples: ['recon flows list --to db_write', 'recon flows list --from "POST /api/orders"'],
  run: (workspace, { from = '', to = '', through }) =>
    withFlows(workspace, async (flows, snapshot) => {
      const { entries, outcomes, pathways } = flows;
      const code =
        through !== undefined &&
        (await new TypedRefs(snapshot, workspace.repository).code(through));
      const starts = new Set(matching(entries, from));
      const ends = new Set(matching(outcomes, to));
      if (from && starts.size === 0 && !CATEGORIES.includes(from)) {
        throw notFound('entry point', from, 'flows entries');
      }
      if (to && ends.size === 0 && !CATEGORIES.includes(to)) {
        throw notFound('outcome', to, 'flows outcomes');
      }
      const found = pathways
        .filter(({ entry, outcome }) => starts.has(entry) && ends.has(outcome))
        .filter((pathway) => !code || passesThrough(pathway, code))
        .map(pathwayView);
      return { pathways: found, ...(await caveatsOf(snapshot, flows)) };
    }),
});

export const showPathways = operation({
  summary: 'Show pathways with their steps and annotations',
  inputs: { id: argument(text('id', 'A pathway, an outcome or an entry point')) },
  examples: ['recon flows show "POST /api/orders"'],
  run: (workspace, { id: typed }) =>
    withFlows(workspace, async (flows, snapshot) => {
      const wanted = /^(PW|FO)-/.test(typed) ? typed : entryNamed(flows.entries, typed).id;
      const found = flows.pathways.filter(({ id, entry, outcome }) =>
        [id, entry.id, outcome.id].includes(wanted),
      );
      if (found.length === 0) throw notFound('pathway for', typed, 'flows list');
      const annotate = await annotatorOf(snapshot.db, await workspace.view(), flows);
      return {
        pathways: found.map(
          (pathway): PathwayView => ({ ...pathwayView(pathway), annotations: annotate(pathway) }),
        ),
      };
    }),
});

export const listEntries = operation({
  summary: 'List routes, commands, jobs and consumers',
  inputs: { limit: LIMIT },
  examples: ['recon flows entries'],
  run: fromSurvey(({ entries }) => ({ entries: entries.map(entryView) })),
});

export const listOutcomes = operation({
  summary: 'List writes, responses, requests and other outcomes',
  inputs: { limit: LIMIT },
  examples: ['recon flows outcomes'],
  run: fromSurvey(({ outcomes }) => ({ outcomes: outcomes.map(outcomeView) })),
});

export const openQuestions = operation({
  summary: 'List what static analysis could not connect',
  about: 'Answer one with `flows connect` or `flows resolve`.',
  inputs: { limit: LIMIT },
  examples: ['recon flows questions'],
  run: fromSurvey(({ questions }) => ({
    questions: questions.filter(({ resolution }) => resolution === null),
  })),
});
