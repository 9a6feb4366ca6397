import { groupBy } from '../../platform/collections.ts';
import type { Thought } from '../../store/memory/thoughts.ts';
import { excerpt, type Lines } from './lines.ts';
import { dim, yellow } from './terminal.ts';

const DEEPEST = 12;

const bare = (link: string | null) => link?.replace(/^thought:/, '');

/** A line of thought runs straight down. Branches and revisions fork off to the right. */
export function thoughtTree(thoughts: Thought[]): Lines {
  const byId = new Map(thoughts.map((thought) => [thought.id, thought]));
  const parentOf = (thought: Thought) =>
    [thought.branch_from, thought.previous_thought_id, thought.revises_thought]
      .map((link) => byId.get(bare(link) ?? ''))
      .find(Boolean);
  const children = groupBy(thoughts, parentOf);
  const revisions = groupBy(thoughts, ({ revises_thought }) => bare(revises_thought));
  const nameOf = (link: string | null) =>
    byId.has(bare(link) ?? '') ? `#${byId.get(bare(link) ?? '')?.number}` : link;

  const lines: string[] = [];
  const drawn = new Set<Thought>();
  // The thoughts of a cycle have no root, so each that is left over starts a tree.
  for (const root of [...(children.get(undefined) ?? []), ...thoughts]) {
    const pending = [{ thought: root, depth: 0, forks: false }];
    for (let next = pending.pop(); next; next = pending.pop()) {
      const { thought, depth, forks } = next;
      if (drawn.has(thought)) continue;
      if (thought === root && drawn.size > 0) lines.push('');
      drawn.add(thought);
      const notes = [
        thought === root &&
          thought.previous_thought_id &&
          `after ${nameOf(thought.previous_thought_id)}`,
        thought.branch_from && `branches from ${nameOf(thought.branch_from)}`,
        thought.revises_thought && `revises ${nameOf(thought.revises_thought)}`,
        ...(revisions.get(thought.id) ?? []).map(({ number }) => `revised by #${number}`),
        thought.confidence !== null && `confidence ${thought.confidence}`,
      ].filter(Boolean);
      const margin = '│ '.repeat(Math.min(depth, DEEPEST));
      const [first, ...rest] = excerpt(thought.content, 6);
      lines.push(
        `${forks ? `${margin.slice(2)}├─` : margin}● ${yellow(`#${thought.number}`)} ${first}${notes.length > 0 ? dim(` (${notes.join('; ')})`) : ''}`,
      );
      lines.push(...rest.map((line) => `${margin}│ ${line}`));

      const own = children.get(thought) ?? [];
      const straight = own.findLast(
        (child) => !child.branch_from && bare(child.previous_thought_id) === thought.id,
      );
      if (straight) pending.push({ thought: straight, depth, forks: false });
      for (const child of own.toReversed()) {
        if (child !== straight) pending.push({ thought: child, depth: depth + 1, forks: true });
      }
    }
  }
  return lines;
}
