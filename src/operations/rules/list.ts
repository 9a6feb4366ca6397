import { globIfValid } from '../../platform/glob.ts';
import { countOfKnown, describeCheck } from '../../records/evidence.ts';
import type { Ruling } from '../../rules/model/check-type.ts';
import { globsOfCheck } from '../../rules/model/spelling.ts';
import { nameOfRecord } from '../../store/queries/records.ts';
import { optedOutRules, rulings } from '../../store/queries/results.ts';
import { summarySoFar } from '../../store/queries/summary.ts';
import { text } from '../contract/inputs.ts';
import { operation } from '../contract/operation.ts';
import { pathIn } from '../review/sides.ts';

export const listRules = operation({
  summary: 'List the rules, with how each stands and its debt',
  inputs: { path: text('path', 'Only the rules that apply to this part of the repository') },
  examples: ['recon rule list'],
  reportsProblems: 'in_records',
  run: (workspace, input) =>
    workspace.read(async (snapshot) => {
      await snapshot.judge();
      const view = await snapshot.view();
      const files =
        input.path === undefined
          ? undefined
          : view.filesBelow(pathIn(workspace, input.path, [view.tree]));
      const applies = ({ check }: Ruling) => {
        const globs = globsOfCheck(check);
        return (
          !files ||
          globs.length === 0 ||
          globs.some((glob) => files.some((path) => globIfValid(glob)?.matches(path)))
        );
      };
      const rules = (await rulings(snapshot, 'live'))
        .filter(applies)
        .map(({ owner, check, line, state, cause, message, hits, tolerated }) => {
          const { ref, number, kind, id, label, title } = summarySoFar(snapshot, owner);
          return {
            record: {
              ref,
              number,
              kind,
              id,
              label,
              title,
              path: nameOfRecord(snapshot, owner).path,
            },
            line,
            rule: describeCheck(check),
            check: { ...check, known: undefined },
            state: cause === 'idle' ? cause : state,
            message,
            hit_count: hits.length,
            known: { listed: countOfKnown(check), remaining: tolerated?.length ?? 0 },
          };
        });
      const order = ['failed', 'unchecked', 'passed', 'idle'];
      return {
        rules: rules.sort((a, b) => order.indexOf(a.state) - order.indexOf(b.state)),
        opted_out: optedOutRules(snapshot),
      };
    }),
});
