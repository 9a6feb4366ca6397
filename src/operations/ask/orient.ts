import { isWithin } from '../../platform/paths.ts';
import type { Finding } from '../../review/findings/finding.ts';
import { caveat } from '../../snapshot/tree/gaps.ts';
import { APPLICATION_CODE, unreadCode } from '../../store/code/unread.ts';
import { countsOf } from '../../store/queries/counts.ts';
import { recordsNear } from '../../store/queries/governing.ts';
import type { Ranked } from '../../store/queries/records.ts';
import { summarySoFar } from '../../store/queries/summary.ts';
import { breakages } from '../../workspace/news.ts';
import { count, orElse, text } from '../contract/inputs.ts';
import { operation } from '../contract/operation.ts';
import { TypedRefs } from '../typed/typed-refs.ts';
import { knowledgeByModule, type Module, modulesOf, recentCommits } from './modules.ts';

const CHARACTERS_PER_TOKEN = 4;
const MOST_PER_MODULE = 5;

export const orient = operation({
  summary: 'Show the modules, what governs them and what is broken',
  inputs: {
    budget: orElse(
      {
        ...count('About how many tokens to use, on the most important things first'),
        value: 'tokens',
      },
      1500,
    ),
    path: text('path', 'Only this part of the repository'),
  },
  examples: ['recon orient', 'recon orient --path services/payments --budget 500'],
  /** An overview within a budget of tokens. What is broken comes first, then what governs the most active code. */
  run: (workspace, input) =>
    workspace.read(async (snapshot) => {
      const { languages, frameworks, folders } = await snapshot.overview();
      const root =
        input.path === undefined
          ? '.'
          : new TypedRefs(snapshot, workspace.repository).plainPath(input.path);
      const near = root === '.' ? undefined : await recordsNear(snapshot, root);
      const { byModule, general } = await knowledgeByModule(snapshot, near);
      const modules = modulesOf(folders, root, byModule, await recentCommits(workspace));
      const problems = (await breakages(snapshot, 'hurried')).filter(
        ({ record }) => !record || near?.has(record.ref) !== false,
      );

      // The heading and the lines that count what was left out come out of the budget too.
      const unread = await unreadCode(
        snapshot,
        (path) => isWithin(path, root) && APPLICATION_CODE(path),
      );
      let left =
        input.budget * CHARACTERS_PER_TOKEN -
        330 -
        caveat(unread.slice(0, 3)).length -
        Math.min(languages.length, 6) * 18 -
        frameworks.join(', ').length;
      const take = <T>(items: T[], share: number, cost: (item: T) => number): T[] => {
        const floor = left * (1 - share);
        const taken: T[] = [];
        for (const item of items) {
          if (left - cost(item) < floor) break;
          left -= cost(item);
          taken.push(item);
        }
        return taken;
      };
      const recordCost = ({ title, failing }: Ranked) => title.length + 32 + failing * 20;
      const moduleCost = ({ path }: Module) => Math.max(path.length, 36) + 36;
      const allOf = ({ path }: Module) => byModule.get(path) ?? [];
      const topOf = (module: Module) => allOf(module).slice(0, MOST_PER_MODULE);

      const problemCost = ({ message, path, record }: Finding) =>
        message.length + (record?.title ?? path).length + 12;
      // Nothing else is shown in place of the first problem.
      const shownProblems = take(problems.slice(0, 1), 1, problemCost);
      if (problems.length > 0 && shownProblems.length === 0) left = 0;
      shownProblems.push(...take(problems.slice(1), 0.25, problemCost));
      const shownGeneral = take(general, 0.2, recordCost);
      // Modules that nothing governs are context, and need not fill the budget.
      const worthShowing = modules.slice(0, byModule.size + Math.ceil(input.budget / 50));
      const shown = take(
        worthShowing,
        1,
        (module) =>
          moduleCost(module) +
          topOf(module).reduce(
            (sum, record) => sum + recordCost(record),
            allOf(module).length > MOST_PER_MODULE ? 18 : 0,
          ),
      );
      // A module whose records do not all fit is still worth its line and the first of them.
      const fitting = new Map(shown.map((module) => [module, topOf(module)]));
      for (const module of take(
        worthShowing.slice(shown.length, shown.length + 1),
        1,
        (next) => moduleCost(next) + 18,
      )) {
        fitting.set(module, take(topOf(module), 1, recordCost));
      }
      shownGeneral.push(...take(general.slice(shownGeneral.length), 1, recordCost));

      const summaries = (records: Ranked[]) =>
        records.map(({ ref }) => summarySoFar(snapshot, ref));
      return {
        branch: workspace.seen?.branch ?? null,
        counts: await countsOf(snapshot),
        languages,
        frameworks,
        problems: shownProblems,
        modules: [...fitting].map(([module, records]) => ({
          ...module,
          knowledge: summaries(records),
          more: allOf(module).length - records.length,
        })),
        /** Governing records that are tied to no module. */
        general: summaries(shownGeneral),
        unread,
        omitted: {
          problems: problems.length - shownProblems.length,
          modules: modules.length - fitting.size,
          general: general.length - shownGeneral.length,
        },
      };
    }),
});
