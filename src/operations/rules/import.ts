import { mapInTurn } from '../../platform/collections.ts';
import { badInput, ReconError } from '../../platform/errors.ts';
import { shortHash } from '../../platform/hash.ts';
import { folderOf } from '../../platform/paths.ts';
import { counted } from '../../platform/wording.ts';
import {
  type Check,
  type Evidence,
  evidenceOf,
  exceptionTexts,
  ruleOf,
} from '../../records/evidence.ts';
import { type Data, listAt, sameValue } from '../../records/fields.ts';
import { PATTERN } from '../../records/kinds.ts';
import { tidyProse, toSeconds } from '../../records/scalars.ts';
import { slugOf } from '../../records/slug.ts';
import type { Hit } from '../../rules/model/check-type.ts';
import { describeHit } from '../../rules/model/results.ts';
import type { Gap } from '../../snapshot/tree/gaps.ts';
import { pathOfRecord, titlesOf } from '../../store/queries/records.ts';
import { applyEdits, planEdits } from '../../workspace/write.ts';
import { DRY_RUN, optionalArgument, texts } from '../contract/inputs.ts';
import { operation } from '../contract/operation.ts';
import { TypedRefs } from '../typed/typed-refs.ts';
import { type Config, configsIn, dataOf, LINTERS } from './linters/configs.ts';
import { Inexact } from './linters/linter.ts';
import { prove } from './prove.ts';
import { ACCEPT_EXISTING } from './rule-inputs.ts';
import { checkFrom } from './typed-rule.ts';

/** What became of one rule of another linter. */
export interface Carried {
  tool: string;
  config: string;
  name: string;
  /** The record that has it, or null. */
  ref: string | null;
  /** Why it was not carried over. */
  reason: string | null;
  known: number;
}

const WHOLE_CONFIG = 'the whole config';

/** Why a rule cannot be stored. Any other trouble ends the command. */
function obstacleOf(error: unknown): string {
  if (error instanceof Inexact) return error.message;
  if (!(error instanceof ReconError) || !/^(check_failed|bad_input)$/.test(error.code)) throw error;
  const { hits = [], message = error.message } = (error.details ?? {}) as {
    hits?: Hit[];
    message?: string;
  };
  const [first] = hits;
  return first
    ? `the code breaks it, as at ${describeHit(first)}. With --accept-existing, what is there passes`
    : message;
}

/** The stored rule that an imported one updates: the same rule, or else one in its position that is still about the same thing. */
function formerOf(stored: Evidence[], checks: Check[], at: number): Evidence | undefined {
  const check = checks[at] as Check;
  const same = stored.find((one) => one.check && ruleOf(one.check) === ruleOf(check));
  const old = stored[at]?.check;
  if (same || old?.type !== check.type || checks.some((one) => ruleOf(one) === ruleOf(old)))
    return same;
  return sameValue(old.path, check.path) || sameValue(old.scope, check.scope)
    ? stored[at]
    : undefined;
}

/** `twins` counts the earlier rules of that name in the config. */
const idOf = ({ linter, path }: Config, name: string, twins = 0) =>
  `${slugOf(name)}-${shortHash([linter.name, folderOf(path), name, twins].join('\0'), 4)}`;

/** What a person may have added by hand, and the import takes away. */
function lostExceptions(name: string, former: Check | undefined, check: Check): string[] {
  const lost = exceptionTexts(former ?? check).filter(
    (one) => !exceptionTexts(check).includes(one),
  );
  return lost.length > 0
    ? [`"${name}" no longer excepts ${lost.join(', ')}, since its config does not.`]
    : [];
}

export const importRules = operation({
  summary: "Turn another linter's config into rules",
  about: `It reads ${LINTERS.map(({ name }) => name).join(', ')}. A rule that Recon cannot carry over is listed with the reason. Importing again updates the rules.`,
  inputs: {
    configs: optionalArgument(texts('config', 'The files to read. Without any, all that it finds')),
    acceptExisting: ACCEPT_EXISTING,
    dryRun: DRY_RUN,
  },
  examples: ['recon rule import --dry-run', 'recon rule import pyproject.toml --accept-existing'],
  async run(workspace, input) {
    const plan = await planEdits(workspace, async (edits, snapshot) => {
      const view = await snapshot.view();
      const refs = new TypedRefs(snapshot, workspace.repository);
      const paths = input.configs.map((path) => refs.plainPath(path));
      const gaps: Gap[] = [];
      const configs = configsIn(view, paths, gaps);
      const [unreadable] = gaps;
      if (unreadable && 'reason' in unreadable)
        throw badInput(
          `${unreadable.path} cannot be read: ${unreadable.reason}. To go on without it, name the other configs.`,
        );
      const unknown = paths.find((path) => !configs.some((config) => config.path === path));
      if (unknown || configs.length === 0)
        throw badInput(
          `${unknown ?? 'This repository'} has no rules of ${counted(LINTERS.length, 'linter')} that Recon reads: ${LINTERS.map(({ name }) => name).join(', ')}.`,
        );
      const rules: Carried[] = [];
      const warnings: string[] = [];
      for (const config of configs) {
        const { linter, path } = config;
        const note = (name: string, outcome: Partial<Carried>) =>
          rules.push({
            tool: linter.name,
            config: path,
            name,
            ref: null,
            reason: null,
            known: 0,
            ...outcome,
          });
        const foreign = await dataOf(config).then(
          (data) => linter.rules({ path, data, view }),
          (error) => void note(WHOLE_CONFIG, { reason: obstacleOf(error) }),
        );
        for (const [at, { name, reason, checks }] of (foreign ?? []).entries()) {
          const twins = foreign?.slice(0, at).filter((other) => other.name === name).length;
          const id = idOf(config, name, twins);
          const ref = `${PATTERN.name}:${id}`;
          const file = pathOfRecord(snapshot, ref);
          const old = file === undefined ? undefined : edits.open(file);
          const stored = evidenceOf(old ?? {});
          try {
            // What a person added to the record stays.
            const evidence = [...listAt(old ?? {}, 'evidence')];
            const fresh = await mapInTurn(checks(), async (written) => {
              const except = written.except?.length ? written.except : undefined;
              return checkFrom({ spec: JSON.stringify({ ...written, except }) }, refs);
            });
            let known = 0;
            const lost: string[] = [];
            for (const [position, check] of fresh.entries()) {
              const former = formerOf(stored, fresh, position);
              for (const key of ['known', 'message', 'examples']) check[key] = former?.check?.[key];
              const proven = await prove(
                { snapshot, refs, status: 'active' },
                check,
                input.acceptExisting,
              );
              if (proven.state === 'unchecked') throw new Inexact(proven.message);
              lost.push(...lostExceptions(name, former?.check, check));
              known += proven.known ?? 0;
              const index = former?.index ?? evidence.length;
              evidence[index] = { ...(evidence[index] as Data | undefined), check };
            }
            const description = tidyProse(String(reason ?? '')) || undefined;
            if (old) Object.assign(old, { evidence, description: old.description ?? description });
            else
              edits.create(PATTERN, id, {
                title: name.replace(/\s+/g, ' ').trim(),
                status: 'active',
                created: toSeconds(new Date()),
                description: description ?? `This rule came from ${linter.name}, in ${path}.`,
                evidence,
              });
            note(name, { ref, known });
            warnings.push(...lost);
          } catch (error) {
            note(name, { reason: obstacleOf(error) });
          }
        }
      }
      for (const { id, title } of titlesOf(snapshot, [PATTERN])) {
        const source = configs.find((config) => id === idOf(config, title));
        const isListed = ({ name, tool }: Carried) =>
          tool === source?.linter.name && (name === title || name === WHOLE_CONFIG);
        if (source && !rules.some(isListed))
          warnings.push(
            `"${title}" is no longer in ${source.path}, and still holds here. To drop it: recon pattern --remove ${id}`,
          );
      }
      return { rules, warnings };
    });
    const { rules, warnings } = plan.value;
    const written = await applyEdits(workspace, plan, 'importing rules');
    return { rules, ...written, warnings: [...warnings, ...written.warnings] };
  },
  fails: ({ rules }) => rules.some(({ name, ref }) => name === WHOLE_CONFIG && !ref),
});
