import { citedFinder, vocabularyOf } from '../../knowledge/records/citations.ts';
import type { Knowledge, KnownRecord } from '../../knowledge/records/knowledge.ts';
import { citablesOf, heirOf } from '../../knowledge/records/knowledge.ts';
import { groupBy, lazy } from '../../platform/collections.ts';
import { statusOf } from '../../records/record.ts';
import { splitRef } from '../../records/refs.ts';
import { readTexts } from '../../snapshot/tree/texts.ts';
import { about, type Finding } from './finding.ts';

/** A guide that says "Follow ADR-1" is out of date once that is replaced. It is no link to code. */
function citationsInGuides({ records, view }: Knowledge): Knowledge['citations'] {
  const guides = [...records.values()].flatMap(({ kind, governs, document, origin }) =>
    governs && !origin && kind.name === 'pattern' && document ? document.path : [],
  );
  const citable = guides.length > 0 ? citablesOf(records).filter(({ label }) => label) : [];
  if (citable.length === 0) return [];
  const [pattern, find] = [new RegExp(vocabularyOf(citable), 'gi'), citedFinder(citable)];
  return [...readTexts(view, guides, [])].flatMap(([path, text]) =>
    text.split('\n').flatMap((words, at) =>
      (/super[sc]ed|replac|former|histor|earlier/i.test(words)
        ? []
        : (words.match(pattern) ?? [])
      ).flatMap((token) => {
        const meant = find({ path, token });
        return meant?.length === 1
          ? { path, token, line: at + 1, last: at + 1, target: `file:${path}`, records: meant }
          : [];
      }),
    ),
  );
}

/** For each record that does not govern and is cited, one finding at the first place. */
export function staleCitations(state: Knowledge): Finding[] {
  const { records, citations } = state;
  const nameOf = ({ document, id, title }: KnownRecord) => `${document?.label ?? id} "${title}"`;
  const replacing = lazy(
    () =>
      new Map(
        [...records.values()].flatMap((record) =>
          record.mentions
            .filter(({ role }) => role === 'supersedes')
            .map(({ ref }) => [splitRef(ref).target, record] as const),
        ),
      ),
  );
  const hasBroken = state.broken.some(({ ref }) => ref !== null);
  const alike = groupBy(
    [...citations, ...citationsInGuides(state)],
    ({ token, records: meant }) => meant.join() || token,
  );
  return [...alike].flatMap(([subject, [first, ...others]]): Finding[] => {
    const {
      path,
      line,
      token,
      records: [ref = '', rival],
    } = first as Knowledge['citations'][number];
    const record = records.get(ref);
    // It may mean a record that does not load.
    if (!rival && (record ? record.live || statusOf(record) === 'proposed' : hasBroken)) return [];
    const successor = record
      ? heirOf(records, record)
      : replacing().get(token.replace(/^.*[: ]/, ''));
    const standing =
      record && (record.supersededBy.length > 0 ? 'is superseded' : `is ${statusOf(record)}`);
    const message = rival
      ? `cites ${token}, which may be ${ref} or ${rival}`
      : `cites ${record ? nameOf(record) : token}, which ${standing ?? 'is gone'}${successor ? `; ${nameOf(successor)} replaces it` : ''}`;
    const edit = rival
      ? "Cite the document's path."
      : `Check that this code still does right, then cite ${successor ? 'that one' : 'what governs it now, or nothing'}.`;
    return [
      about(record, {
        type: 'citation',
        severity: 'warning',
        code: 'stale_citation',
        path,
        line,
        message:
          message +
          (others.length > 0
            ? `. So ${others.length > 1 ? `do ${others.length} more places` : 'does one more place'}`
            : ''),
        subject: `${subject} ${token}`,
        remedy: { edit },
      }),
    ];
  });
}
