import { badInput } from '../../platform/errors.ts';
import { anchorOf, sectionsIn } from '../../records/documents/guides.ts';
import { evidenceOf } from '../../records/evidence.ts';
import { canonical } from '../../records/fields.ts';
import { kindNamed } from '../../records/kinds.ts';
import { splitRef } from '../../records/refs.ts';
import { MOST_HITS } from '../../rules/model/results.ts';
import { leadingTo } from '../../store/memory/thoughts.ts';
import { edgesAround } from '../../store/queries/edges.ts';
import { rulings } from '../../store/queries/results.ts';
import { dataOf, explained } from '../../store/queries/summary.ts';
import { readAt } from '../../workspace/read-at.ts';
import type { Snapshot } from '../../workspace/snapshot/snapshot.ts';
import { AT, argument, text } from '../contract/inputs.ts';
import { operation } from '../contract/operation.ts';
import { TypedRefs } from '../typed/typed-refs.ts';

export type Shown = Awaited<ReturnType<typeof shownRecord>> & {
  /** Set where one section was asked for. The record's text is then that section alone. */
  section?: string;
};

export async function shownRecord(snapshot: Snapshot, ref: string) {
  const results = new Map(
    (await rulings(snapshot, { owner: ref })).map((ruling) => [canonical(ruling.check), ruling]),
  );
  const fields = dataOf(snapshot, ref);
  const evidence = (kindNamed(splitRef(ref).type).fields.evidence ? evidenceOf(fields) : []).map(
    ({ summary, check: written }) => {
      const {
        check = null,
        state = null,
        message = '',
        cause,
        hits = [],
        tolerated = [],
      } = results.get(canonical(written)) ?? {};
      return {
        summary,
        check,
        state: cause === 'idle' ? cause : state,
        message,
        hits: hits.slice(0, MOST_HITS),
        hit_count: hits.length,
        /** How many of its known violations are still there. */
        known_left: tolerated.length,
        known_hits: tolerated.slice(0, MOST_HITS),
      };
    },
  );
  const edges = await edgesAround(snapshot, ref);
  const origins = [
    ref,
    ...edges.outgoing.filter(({ relation }) => relation === 'evidenced_by').map(({ to }) => to.ref),
  ];
  const thoughts = leadingTo(
    snapshot,
    origins.filter((origin) => origin.startsWith('thought:')),
  );
  return {
    ...(await explained(snapshot, ref)),
    /** All that the file says, unknown keys included. */
    fields,
    evidence,
    ...edges,
    /** The thoughts that led to it, oldest first. */
    thoughts,
  };
}

/** The record with only one section of its text, and the sections below that. */
async function onlySection(record: Shown, wanted: string): Promise<Shown> {
  const { readDocumentFile } = await import('../../records/documents/read.ts');
  const { reasoning, document, kind, fields } = record;
  const read = readDocumentFile(document ?? 'record.md', Buffer.from(reasoning));
  const sections = sectionsIn(reasoning, 1, 'headings' in read ? read.headings : [], true);
  const anchor = anchorOf(wanted);
  const found =
    sections.find((one) => one.anchor === anchor) ??
    sections.find((one) => anchor !== '' && one.anchor.replace(/^[\d-]+/, '').startsWith(anchor));
  if (!found) {
    const known = sections.slice(0, 40).map((one) => one.anchor);
    throw badInput(
      `${record.label ?? record.ref} has no section "${wanted}". It has ${known.join(', ') || 'no headings'}.`,
    );
  }
  const text = `${found.heading}\n\n${found.text}`;
  const [key = ''] = kindNamed(kind).proseKeys;
  return { ...record, section: found.anchor, reasoning: text, fields: { ...fields, [key]: text } };
}

export const show = operation({
  summary: 'Show one record, or one section of it',
  inputs: {
    ref: argument(
      text('ref', 'A ref, a number, or the start of an id. Add #heading for one section'),
    ),
    at: AT,
  },
  examples: ['recon show decision:2', 'recon show exiterror-is'],
  run: (workspace, { ref, at }) =>
    readAt(workspace, at, async (snapshot): Promise<Shown> => {
      const refs = new TypedRefs(snapshot, workspace.repository);
      // `#7` and `ADR #7` are names.
      const [, name, section] = /^(.*\S)#(\D.*|\d+\D.*)$/.exec(ref) ?? [];
      return name && section
        ? onlySection(await shownRecord(snapshot, refs.record(name)), section)
        : shownRecord(snapshot, refs.record(ref));
    }),
});
