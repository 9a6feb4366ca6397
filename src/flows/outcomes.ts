import { groupBy } from '../platform/collections.ts';
import type { EntryPoint } from './entries.ts';
import { contentId } from './ids.ts';
import { type Mark, type MarkOf, marksThat, type Spot, spotOf } from './marks.ts';
import { locatorOf, type Node, nodeOf } from './nodes.ts';

export interface Outcome extends Spot {
  id: string;
  category: string;
  label: string;
  /** The table, the service or the file. */
  target: string;
  /** It is a response that reports a failure. */
  fails: boolean;
  /** It is what the handler returns, so it comes after all that the handler does. */
  returned: boolean;
  node: Node;
}

const LABELS: Record<string, string> = {
  db_write: 'Database write',
  http_response: 'HTTP response',
  http_request: 'Outgoing request',
  file_write: 'File written',
  message: 'Message published',
  mail: 'Mail sent',
  process: 'Process started or ended',
};

export const OUTCOME_CATEGORIES = Object.keys(LABELS);

type Found = Omit<MarkOf<'outcome'>, 'is'>;

/** A handler's responses are one outcome. Any other outcome is one call. */
export function outcomesOf(marks: Mark[], entries: EntryPoint[]): Outcome[] {
  const locate = locatorOf(marks);
  // An inline handler's node has a line in it, which an id must not depend on.
  const entryRefs = new Map<Node | null, string>();
  for (const { handlers, ref } of entries.toReversed()) {
    for (const handler of handlers.filter(({ end }) => end)) entryRefs.set(nodeOf(handler), ref);
  }
  const keyOf = (found: Found) => {
    const node = locate(found);
    const owner = entryRefs.get(node) ?? node.replace(/@\d+$/, '');
    return `${owner} ${found.category} ${isResponse(found) ? '' : `${found.call} ${found.target}`}`;
  };
  const returned = entries
    .flatMap(({ responds, handlers }) => (responds ? handlers : []))
    .map((handler) => ({ ...handler, category: 'http_response', call: 'return', target: '' }));

  const alike = groupBy<Found, string>([...marksThat(marks, 'outcome'), ...returned], keyOf);
  return [...alike].flatMap(([key, same]) =>
    (same.some(isResponse)
      ? [same.findLast(({ fails }) => !fails) ?? same[0] ?? []].flat()
      : same
    ).map((found, index) => ({
      id: contentId('FO', `${key} ${index}`),
      category: found.category,
      label: labelOf(found),
      target: /^https?:\/\/([^/?#]+)/.exec(found.target)?.[1] ?? found.target,
      fails: found.fails === true,
      returned: found.call === 'return',
      ...spotOf(found),
      node: locate(found),
    })),
  );
}

function isResponse({ category }: Found): boolean {
  return category === 'http_response';
}

function labelOf(found: Found): string {
  const label = LABELS[found.category] ?? found.category;
  return isResponse(found) ? label : `${label}: ${`${found.target} ${found.call}`.trim()}`;
}
