import { asRecord } from '../../../platform/json.ts';
import {
  ALWAYS,
  chanceInRequest,
  chanceOfRules,
  NEVER,
  OF_PUSH,
  OF_REQUEST,
} from './gitlab-conditions.ts';
import {
  type Config,
  configIn,
  GITLAB_CI,
  includesOf,
  localPathOf,
  NotUnderstood,
  REFERENCE,
} from './gitlab-file.ts';
import { JOB_PATHS, type Pipelines } from './jobs.ts';

const KEYWORDS =
  /^(\.|(default|include|stages|variables|workflow|image|services|cache|before_script|after_script)$)/;
/** GitLab's own limit on levels of `extends`. */
const MOST_LEVELS = 11;

const jobNamesIn = (config: Config) => Object.keys(config).filter((name) => !KEYWORDS.test(name));

/** Maps are merged key by key, and anything else is replaced. */
function merged(base: unknown, over: unknown, depth = MOST_LEVELS): unknown {
  const [first, second] = [asRecord(base), asRecord(over)];
  if (!first || !second || depth === 0) return over;
  const entries = Object.entries(second).map(([key, value]) => [
    key,
    merged(first[key], value, depth - 1),
  ]);
  return { ...first, ...Object.fromEntries(entries) };
}

/** The main file with all that it includes. `hasMore` is set if some of that is not in this repository. */
function wholeConfig(read: (path: string) => string | undefined) {
  const seen = new Set(Object.values(JOB_PATHS.gitlab));
  let hasMore = false;
  const load = (path: string | undefined): Config => {
    if (path !== undefined && seen.has(path)) return {};
    const text = path && read(path);
    hasMore ||= text === undefined && path !== GITLAB_CI;
    if (path === undefined || text === undefined) return {};
    seen.add(path);
    const own = configIn(path, text);
    const parts = [...includesOf(own).map((item) => load(localPathOf(item))), own];
    return parts.reduce((all, part) => merged(all, part) as Config);
  };
  return { config: load(GITLAB_CI), hasMore };
}

/** With what it extends. Undefined if that is in a file that Recon cannot see. */
function jobIn(config: Config, name: string, depth = MOST_LEVELS): Config | undefined {
  const own = asRecord(config[name]);
  if (!own || depth === 0) return undefined;
  const parents = [own.extends ?? []].flat().map((one) => jobIn(config, String(one), depth - 1));
  if (parents.includes(undefined)) return own.rules === undefined ? undefined : own;
  return [...parents, own].reduce((all, part) => merged(all, part) as Config);
}

/** Puts in the rules that `!reference` names. One that is not there stays unknown. */
function rulesIn(config: Config, rules: unknown, depth = MOST_LEVELS): unknown {
  if (Array.isArray(rules)) return depth > 0 && rules.map((one) => rulesIn(config, one, depth - 1));
  const keys = asRecord(rules)?.[REFERENCE];
  if (!Array.isArray(keys)) return rules;
  const target = keys.reduce<unknown>((value, key) => asRecord(value)?.[String(key)], config);
  return depth > 0 && rulesIn(config, target ?? false, depth - 1);
}

/**
 * Where Recon's job can run without starting a merge request's pipeline alone. Such a pipeline would
 * be the one that counts, and failing tests could merge.
 */
function pipelinesIn(config: Config, hasMore: boolean): Pipelines {
  const workflow = rulesIn(config, asRecord(config.workflow)?.rules);
  const hasWorkflow = workflow !== undefined;
  const names = jobNamesIn(config);
  const seen = names.map((name) => jobIn(config, name)).filter((job) => job !== undefined);
  const isWhole = !hasMore && seen.length === names.length;
  // GitLab starts no pipeline for jobs of these stages alone.
  const jobs = seen.filter(({ stage }) => stage !== '.pre' && stage !== '.post');
  const chances = jobs.map((job) =>
    chanceInRequest({ ...job, rules: rulesIn(config, job.rules) }, hasWorkflow),
  );
  const hasPlainJob = jobs.some(
    ({ rules, only, except, when }) => !(rules || only || except || when),
  );
  if (hasWorkflow && (hasPlainJob || chanceOfRules(workflow, OF_REQUEST) === NEVER)) return 'all';
  if (chances.includes(ALWAYS)) return 'requests';
  if (hasPlainJob || (isWhole && names.length === 0)) return 'all';
  if (isWhole && chances.every((chance) => chance === NEVER)) {
    if (!hasWorkflow) return 'all';
    if (chanceOfRules(workflow, OF_PUSH) === ALWAYS) return 'branches';
  }
  throw new NotUnderstood(
    `none of the jobs ${isWhole ? '' : 'that it can see '}surely runs for each merge request or each branch, so its own might be all of a pipeline`,
  );
}

export function placeOfJob(read: (path: string) => string | undefined) {
  const { config, hasMore } = wholeConfig(read);
  const taken = jobNamesIn(config).find((name) => /^recon(-upstreams)?$/.test(name));
  if (taken)
    throw new NotUnderstood(
      `you have a job called "${taken}", which GitLab would merge with its own`,
    );
  // A file that Recon cannot see may list the stages, which then include those of the jobs that it can.
  const used = jobNamesIn(config).flatMap((name) =>
    jobIn(config, name) ? String(jobIn(config, name)?.stage ?? 'test') : [],
  );
  const stages: unknown[] = Array.isArray(config.stages)
    ? config.stages.flat()
    : [...(hasMore ? used : ['test'])];
  const stage = stages.includes('test')
    ? undefined
    : stages.find((one) => !String(one).startsWith('.'));
  return {
    pipelines: pipelinesIn(config, hasMore),
    runsIn: stage === undefined ? undefined : String(stage),
  };
}
