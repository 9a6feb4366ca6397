import type { StaleMention } from '../../knowledge/mentions/stale.ts';
import { staleMentions } from '../../knowledge/mentions/stale.ts';
import type { Knowledge, KnownRecord } from '../../knowledge/records/knowledge.ts';
import { meantAt, renumberings } from '../../knowledge/records/numbering.ts';
import { uniqueBy } from '../../platform/collections.ts';
import { baseName } from '../../platform/paths.ts';
import { labelKey, labelOf, meansLabel, stemOf } from '../../records/documents/labels.ts';
import type { Finding } from './finding.ts';
import { about } from './finding.ts';

/** An ADR describes its own day, so only a guide or a rule file can be out of date. */
export const isGuidance = ({ governs, kind, document, origin }: KnownRecord) =>
  governs && !origin && document !== undefined && kind.name === 'pattern';

/** What only the history shows. */
export async function findingsOfHistory(state: Knowledge): Promise<Finding[]> {
  const stale = await staleMentions(state, [...state.records.values()].filter(isGuidance));
  return [
    ...uniqueBy(
      stale,
      ({ document, line, name }) => `${document}:${line} ${name.replace(/\/$/, '')}`,
    ).map(findingOfMention),
    ...misledCitations(state),
  ];
}

/** Comments that cite a number which their document has since given up to another. */
function misledCitations({ view, citations, records }: Knowledge): Finding[] {
  const byLabel = citations.filter(
    ({ token, records: meant }) => meant.length === 1 && labelKey(token),
  );
  const renumbered = byLabel.length > 0 ? renumberings(view) : [];
  return byLabel.flatMap(({ path, line, token, records: [ref = ''] }) => {
    const cited = records.get(ref);
    const move = renumbered.find(({ from }) =>
      meansLabel(labelKey(token) ?? '', labelOf(stemOf(from))),
    );
    if (!move || !cited?.document || cited.document.path === move.to) return [];
    if (meantAt(view, path, line, [move.from, cited.document.path]) !== move.from) return [];
    const label = labelOf(stemOf(move.to));
    return about(cited, {
      type: 'citation',
      severity: 'warning',
      code: 'stale_citation',
      path,
      line,
      subject: `${path} ${token}`,
      message: `cites ${token}, which was ${baseName(move.from)} when this was written. That is now ${label}`,
      remedy: { edit: `Cite ${label}.` },
    });
  });
}

export function findingOfMention({
  record,
  document,
  line,
  name,
  successor,
  note,
}: StaleMention): Finding {
  return about(record, {
    type: 'ref',
    severity: 'warning',
    code: 'stale_mention',
    path: document,
    line,
    subject: name,
    message: `names ${name}, which ${successor ? `is now ${successor}` : `is gone${note ? ` (${note})` : ''}`}`,
    moved_to: successor,
    remedy: successor
      ? {
          edit: `Write ${successor} there.`,
          command: record.kind.name === 'pattern' ? 'recon heal --documents' : undefined,
        }
      : { edit: 'Name what took its place, or take that part out.' },
  });
}
