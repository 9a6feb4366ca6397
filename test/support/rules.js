import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { parse } from 'yaml';
import { decision, evidence, Repo } from './repo.js';

/** A repository with these files, and one record for each check, which may be given as YAML. */
export function withRules(files, ...checks) {
  const records = checks.map((check, at) =>
    decision(
      `rule-${at}`,
      `Rule ${at}`,
      'reasoning: It has a reason.',
      evidence(typeof check === 'string' ? parse(check) : check),
    ),
  );
  return Repo.initialised(Object.assign({}, files, ...records));
}

/** `passed`, `unchecked`, or `failed` with the places. */
export function verdictOf(repo, ...flags) {
  const { errors, warnings } = JSON.parse(repo.recon('verify', '--json', ...flags).stdout);
  const failures = errors.filter(({ code }) => code !== 'unchecked_evidence');
  const places = failures.flatMap(({ hits = [] }) =>
    hits.map(({ path, line }) => `${path}:${line}`),
  );
  const state =
    (failures[0] && 'failed') ??
    (errors[0] && 'unchecked') ??
    (warnings[0] && 'warned') ??
    'passed';
  return {
    said: [state, ...places].join(' '),
    why: [...errors, ...warnings].map(({ message }) => message).join('\n'),
  };
}

/** Each case is a name, a check, the files and the verdict. */
export function testVerdicts(cases) {
  for (const [name, check, files, expected] of cases) {
    test(name, () => {
      const { said, why } = verdictOf(withRules(files, check));
      assert.is(said, expected, `${said}: ${why}`);
    });
  }
}
