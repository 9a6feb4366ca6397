import { absentAmong, mentionsIn } from '../knowledge/mentions/absent.ts';
import { lostBy, mayBeLost } from '../knowledge/mentions/lost.ts';
import { finderAmong, respelled } from '../knowledge/mentions/stale.ts';
import type { Knowledge } from '../knowledge/records/knowledge.ts';
import { lastPart } from '../snapshot/tree/code-source.ts';
import type { Base } from './between-trees.ts';
import type { Finding } from './findings/finding.ts';
import { findingOfMention } from './findings/of-history.ts';

/** The mentions, in any governing document, of what a change takes away. The base tells what existed, so history is not asked. */
export async function mentionsBrokenBy(base: Base, after: Knowledge): Promise<Finding[]> {
  const governing = [...after.records.values()].filter(
    ({ governs, document }) => governs && document,
  );
  if (governing.length === 0) return [];
  const { changes } = base;
  const lost = await lostBy(after.view.facts, changes, base.view.tree, after.view.tree);
  const suspects = mentionsIn(after.view, governing).filter(({ name }) => mayBeLost(lost, name));
  const removed = changes.filter((change) => !change.after).map(({ path }) => path);
  const refsFor = finderAmong(removed);
  const findings: Finding[] = [];
  for (const mention of await absentAmong(after, suspects)) {
    const symbols = lost.symbols.get(lastPart(mention.name)) ?? [];
    const isPlaced = mention.symbol?.split(':').length === 3;
    const [ref, rival] = mention.symbol
      ? symbols.filter((one) => !isPlaced || one === mention.symbol)
      : refsFor(mention);
    const now = ref && !rival ? await base.follow(ref) : ref;
    const successor =
      ref && now && now !== ref
        ? respelled(mention, isPlaced ? ref : (mention.symbol ?? ref), now)
        : undefined;
    if (ref && successor !== mention.name)
      findings.push(findingOfMention({ ...mention, successor }));
  }
  return findings;
}
