import { asRecord } from '../../../platform/json.ts';

/** Whether GitLab would run something in one kind of pipeline, as far as its config alone tells. */

export const [NEVER, MAYBE, ALWAYS] = [0, 0.5, 1];

/** The variables that a kind of pipeline always has. Null is one that it never has. */
export type Pipeline = Record<string, string | null>;

const ON_A_BRANCH = { CI_COMMIT_TAG: null, CI_COMMIT_REF_NAME: '\0', CI_DEFAULT_BRANCH: '\u0001' };

export const OF_REQUEST: Pipeline = {
  ...ON_A_BRANCH,
  CI_PIPELINE_SOURCE: 'merge_request_event',
  CI_MERGE_REQUEST_ID: '1',
  CI_MERGE_REQUEST_IID: '1',
  CI_OPEN_MERGE_REQUESTS: '1',
  CI_COMMIT_BRANCH: null,
};

export const OF_PUSH: Pipeline = {
  ...ON_A_BRANCH,
  CI_PIPELINE_SOURCE: 'push',
  CI_MERGE_REQUEST_ID: null,
  CI_MERGE_REQUEST_IID: null,
  CI_COMMIT_BRANCH: '\0',
};

const TOKEN = /\$\{?\w+\}?|"[^"]*"|'[^']*'|\/(?:\\.|[^/\\])*\/\w*|[=!][=~]|&&|\|\||\w+|\S/g;

/** An `if:`, such as `$CI_COMMIT_TAG == null && ($A || $B =~ /x/)`. What it cannot settle is MAYBE. */
function chanceOfCondition(condition: string, pipeline: Pipeline): number {
  const tokens: string[] = condition.match(TOKEN) ?? [];
  const take = (token: string) => tokens[0] === token && tokens.shift();
  const operand = () => {
    const token = tokens.shift() ?? '';
    if (token === 'null') return null;
    return /^["']/.test(token) ? token.slice(1, -1) : pipeline[token.replace(/[${}]/g, '')];
  };
  const comparison = (): number => {
    if (take('!')) return ALWAYS - comparison();
    if (take('(')) {
      const inner = either();
      return take(')') ? inner : MAYBE;
    }
    const left = operand();
    const sign = /^[=!][=~]$/.test(tokens[0] ?? '') ? tokens.shift() : undefined;
    const right = sign && operand();
    if (left === undefined) return MAYBE;
    if (!sign) return left ? ALWAYS : NEVER;
    if (sign.endsWith('~') && left !== null) return MAYBE;
    if (sign.endsWith('=') && right === undefined) return MAYBE;
    return (sign.endsWith('=') && left === right) === sign.startsWith('=') ? ALWAYS : NEVER;
  };
  const both = (): number => Math.min(comparison(), take('&&') ? both() : ALWAYS);
  const either = (): number => Math.max(both(), take('||') ? either() : NEVER);
  const chance = either();
  return tokens.length > 0 ? MAYBE : chance;
}

/** The first rule that matches decides. A manual job tests nothing by itself, so it never counts as sure. */
export function chanceOfRules(rules: unknown, pipeline: Pipeline): number {
  return [rules].flat(10).reduceRight<number>((otherwise, written) => {
    const rule = asRecord(written);
    if (!rule) return MAYBE;
    const matches = Math.min(
      rule.if === undefined ? ALWAYS : chanceOfCondition(String(rule.if), pipeline),
      rule.changes === undefined && rule.exists === undefined ? ALWAYS : MAYBE,
    );
    const runs = { never: NEVER, manual: MAYBE }[String(rule.when)] ?? ALWAYS;
    if (matches === NEVER) return otherwise;
    return matches === ALWAYS || runs === otherwise ? runs : MAYBE;
  }, NEVER);
}

/** Whether `only:` or `except:` names a merge request's pipeline. */
function namesRequests(filter: unknown): number {
  const { refs = [], ...conditions } = asRecord(filter) ?? { refs: filter };
  const names = [refs].flat().some((ref) => /^merge_requests(@|$)/.test(String(ref)));
  if (Object.keys(conditions).length === 0) return names ? ALWAYS : NEVER;
  return names ? MAYBE : NEVER;
}

/** Without `workflow: rules`, a job that does not ask for a merge request's pipeline is left out of it. */
export function chanceInRequest(job: Record<string, unknown>, hasWorkflow: boolean): number {
  const automatic = job.when === 'manual' ? MAYBE : ALWAYS;
  if (job.rules !== undefined) return Math.min(automatic, chanceOfRules(job.rules, OF_REQUEST));
  const asks = job.only === undefined ? Number(hasWorkflow) : namesRequests(job.only);
  const isConditional = Object.keys(asRecord(job.except) ?? {}).some((key) => key !== 'refs');
  const excepted = job.except === undefined ? NEVER : namesRequests(job.except);
  return Math.min(automatic, asks, ALWAYS - excepted, isConditional ? MAYBE : ALWAYS);
}
