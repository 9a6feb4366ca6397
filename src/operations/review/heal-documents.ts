import type { StaleMention } from '../../knowledge/mentions/stale.ts';
import { staleMentions } from '../../knowledge/mentions/stale.ts';
import { groupBy } from '../../platform/collections.ts';
import { mentionedIn } from '../../records/documents/mentioned.ts';
import { isGuidance } from '../../review/findings/of-history.ts';
import type { Edits } from '../../workspace/edits.ts';
import type { Snapshot } from '../../workspace/snapshot/snapshot.ts';

type Named = { record: string; title: string; path: string };

const BEFORE_TARGET =
  /(\]\(<?|^\s*\[[^\]]+\]:\s+<?|\b(link|xref):|\b(href|src)=["']|`[^`<]*<)[./]*$/;

/** Whether a link's target comes after this start of a line. In a sample of code, a link is only text. */
function isTarget(before: string): boolean {
  const isSample =
    /^( {4}|\t)(?!\s*([-*+]|\d+\.) )/.test(before) ||
    (before.split('`').length % 2 === 0 && !/<[./]*$/.test(before));
  return BEFORE_TARGET.test(before) && !isSample;
}

/**
 * Rewrites the mentions whose successor is certain, and no other byte. An ADR's words describe
 * its own day, so only the targets of its links are mended.
 */
export async function healDocuments(snapshot: Snapshot, edits: Edits) {
  const state = await snapshot.knowledge([]);
  const governing = [...state.records.values()].filter(
    ({ governs, document }) => governs && document,
  );
  const rewritten: (Named & { from: string; to: string })[] = [];
  const unresolved: (Named & { ref: string; state: string; note: string; candidates: string[] })[] =
    [];
  for (const [path, stale] of groupBy(
    await staleMentions(state, governing),
    ({ document }) => document,
  )) {
    const text = edits.textOf(path) ?? '';
    const [{ record }] = stale as [StaleMention];
    const holder = { record: record.ref, title: record.title, path };
    const successors = new Map(
      stale.flatMap(({ name, successor }) => (successor ? [[name, successor]] : [])),
    );
    const lines = new Set(stale.map(({ line, name }) => `${line} ${name}`));
    let healed = text;
    const mended = new Map<string, string>();
    // The offsets are taken again, from the text with its own line endings.
    for (const { name, line, offset } of mentionedIn(text, record.kind.name === 'pattern').sort(
      (a, b) => b.offset - a.offset,
    )) {
      const successor = successors.get(name);
      const isAddress = isTarget(text.slice(text.lastIndexOf('\n', offset) + 1, offset));
      if (!successor || !(isAddress || (isGuidance(record) && lines.has(`${line} ${name}`))))
        continue;
      const written = isAddress ? successor.replaceAll(' ', '%20') : successor;
      healed = healed.slice(0, offset) + written + healed.slice(offset + name.length);
      mended.set(name, successor);
    }
    edits.putText(path, healed);
    rewritten.push(...[...mended].reverse().map(([from, to]) => ({ ...holder, from, to })));
    for (const { name, line, successor } of isGuidance(record) ? stale : [])
      if (!successor)
        unresolved.push({
          ...holder,
          ref: name,
          state: 'missing',
          note: `mend it at ${path}:${line}`,
          candidates: [],
        });
  }
  return { rewritten, unresolved };
}
