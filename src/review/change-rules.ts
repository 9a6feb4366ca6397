import type { FileChange } from '../git/tree.ts';
import { contentChanges } from '../git/tree.ts';
import { rulesOf } from '../knowledge/records/knowledge.ts';
import { isWithin } from '../platform/paths.ts';
import { splitRef } from '../records/refs.ts';
import { findCheckType } from '../rules/check-types.ts';
import { followed, refsOfCheck } from '../rules/held-refs.ts';
import type { Rule, Ruling } from '../rules/model/check-type.ts';
import { verdict } from '../rules/model/results.ts';
import { judgeChange } from '../rules/run.ts';
import type { Base } from './between-trees.ts';
import type { Finding } from './findings/finding.ts';
import { keyOf, waiving } from './findings/finding.ts';
import { findingsOfRule } from './findings/of-rules.ts';
import type { Judged } from './judge.ts';

const isAboutChanges = ({ check }: Rule) => findCheckType(check.type)?.judge !== undefined;
const isSound = ({ state, cause }: Ruling) => state !== 'unchecked' && cause !== 'bad_rule';

/** The rules about changes that a change breaks: its own, and those of its base that it no longer has. */
export async function brokenByChange(base: Base, after: Judged): Promise<Finding[]> {
  const own = after.rulings.filter(isAboutChanges).filter(isSound);
  const olds: Ruling[] = [];
  for (const rule of rulesOf(base).filter(isAboutChanges))
    olds.push({ ...rule, ...(await base.resultOf(rule.check)) });
  const { changes } = base;
  const findings: Finding[] = [];
  const caught = new Set<string>();
  for (const ruling of [...own, ...olds.filter(isSound)]) {
    const isOwn = own.includes(ruling);
    const record =
      after.records.get(base.renamed.get(ruling.owner) ?? ruling.owner) ??
      base.records.get(ruling.owner);
    const check = followed(
      { ...ruling.check, upstream: isOwn ? ruling.check.upstream : undefined },
      (ref) => after.refs.get(ref),
    );
    const all = await judgeChange(
      after,
      check,
      await sinceMoves(base, after, ruling.owner, changes),
    );
    const hits = all.filter(({ path }) => isOwn || !caught.has(`${check.type} ${path}`));
    for (const { path } of isOwn ? hits : []) caught.add(`${check.type} ${path}`);
    if (hits.length === 0 || !record) continue;
    const [finding] = findingsOfRule(record, {
      ...ruling,
      ...verdict(hits, []),
      cause: undefined,
    }) as [Finding];
    findings.push({
      ...finding,
      ...(!isOwn && {
        code: 'weakened_rule',
        key: keyOf('weakened_rule', record.ref, finding.subject),
      }),
      remedy: {
        edit: `${finding.remedy.edit} If the team agrees to this change, add a waiver.`,
        command: waiving(record),
      },
    });
  }
  return findings;
}

/** Where a folder that the record's rules name has moved, its files are compared with what they were there. */
async function sinceMoves(
  base: Base,
  after: Judged,
  owner: string,
  changes: FileChange[],
): Promise<FileChange[]> {
  const roots = (base.records.get(owner)?.checks ?? []).flatMap(({ check }) => refsOfCheck(check));
  const moves: [from: string, to: string][] = [];
  for (const { ref } of roots.filter((one) => one.ref.startsWith('import:'))) {
    const now = await base.follow(ref);
    if (now !== ref) moves.push([splitRef(ref).target, splitRef(now).target]);
  }
  if (moves.length === 0) return changes;
  const moved = [...base.view.tree.files].map(([path, entry]): [string, string] => {
    const [from = '', to = ''] = moves.find(([root]) => isWithin(path, root)) ?? [];
    return [to + path.slice(from.length), entry];
  });
  return contentChanges({ ...base.view.tree, files: new Map(moved) }, after.view.tree);
}
