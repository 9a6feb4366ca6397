import type { KnownRecord } from '../../knowledge/records/knowledge.ts';
import type { Mention } from '../../knowledge/records/mentions.ts';
import { firstSentence } from '../../platform/wording.ts';
import { fieldAt } from '../../records/fields.ts';
import { KINDS } from '../../records/kinds.ts';
import { noteOnSlip, reasonOf } from '../../records/record.ts';
import {
  describeRefState,
  REF_TYPES,
  type RefState,
  shownRef,
  splitRef,
} from '../../records/refs.ts';
import { homeAfter } from '../../rules/held-refs.ts';
import {
  about,
  type Draft,
  type Finding,
  type Remedy,
  shellWord,
  unlinkCommand,
} from './finding.ts';
import { type LineOf, typo } from './of-files.ts';

const TYPE_NAMES = [...REF_TYPES, ...KINDS].map(({ name }) => name);

function refFinding(
  record: KnownRecord,
  mention: Mention,
  found: RefState,
  written: () => string,
): Draft | undefined {
  const { ref, line, source, role } = mention;
  if (found.cause === 'unreadable' && role !== 'check') {
    const remedy = {
      edit: 'Mend that file or check it out, so that Recon can look for the symbol.',
    };
    const message = `${ref} is unchecked (${found.note})`;
    return { severity: 'warning', code: 'unchecked_ref', line, message, subject: ref, remedy };
  }
  if (found.state === 'unchecked') {
    const { type } = splitRef(ref);
    const note = TYPE_NAMES.includes(type)
      ? undefined
      : noteOnSlip(line, 'ref type', type, TYPE_NAMES);
    return note && typo(note, written());
  }

  const note = found.note ? ` (${found.note})` : '';
  const message = describeRefState(ref, found.state, found.target) + note;
  if (found.state === 'moved') {
    const edit = replacing(mention, homeAfter(mention, found.target), written());
    const remedy = { command: 'recon heal', edit };
    return {
      severity: 'warning',
      code: 'moved_ref',
      line,
      message,
      subject: ref,
      remedy,
      moved_to: shownRef(found.target),
    };
  }
  // The check's own failure says it.
  if (role === 'check') return undefined;

  const options = found.candidates?.slice(0, 3).join(' or ');
  return {
    severity: source === 'manual' ? 'error' : 'warning',
    code:
      source === 'manual'
        ? `${found.state}_ref`
        : `broken_${source === 'declared' ? source : 'auto'}_link`,
    line,
    message: options ? `${message}; perhaps ${options}` : message,
    subject: ref,
    remedy: remedyForBroken(record, mention, found, written()),
  };
}

function replacing({ ref, line, role }: Mention, successor: string, written: string): string {
  const [old, next] = [splitRef(ref).target, splitRef(successor).target];
  if (role === 'check' || !written.includes(old)) {
    return `At line ${line}, replace ${old} with ${next}`;
  }
  return `Change line ${line} to: ${written.replace(old, () => next).trim()}`;
}

function remedyForBroken(
  record: KnownRecord,
  mention: Mention,
  { candidates = [], cause }: RefState,
  written: string,
): Remedy {
  const { ref, line, role } = mention;
  const [candidate] = candidates;
  if (candidate) {
    return {
      command: `recon heal --map ${shellWord(`${ref}=${candidate}`)}`,
      edit: replacing(mention, candidate, written),
    };
  }
  const field = fieldAt(record.kind.fields, role);
  const otherwise = field && field.type !== 'list' ? 'delete the record' : 'delete it';
  const edit = `Point line ${line} at what took its place, or ${otherwise}: ${written.trim()}`;
  if (cause === 'shallow') return { command: 'git fetch --unshallow', edit };
  return { command: field ? undefined : unlinkCommand(record.ref, role, ref), edit };
}

/** The refs of a record that do not resolve. */
export function findingsOfRefs(
  record: KnownRecord,
  refs: ReadonlyMap<string, RefState>,
  lineOf: LineOf,
): Finding[] {
  // A rule file lists the endings that it would apply to, whether or not a repository has each.
  const isDeclared = ({ ref, source }: Mention) => source === 'declared' && ref.startsWith('glob:');
  const isSpareGlob = (mention: Mention) =>
    record.kind.name === 'pattern' &&
    isDeclared(mention) &&
    record.mentions.some(
      (other) => isDeclared(other) && (refs.get(other.ref)?.state ?? 'resolved') === 'resolved',
    );
  // One move of a folder would otherwise be a finding for each known violation in it.
  const [firstKnown, ...otherKnown] = record.mentions.filter(
    ({ at, ref }) => at.includes('known') && refs.get(ref)?.state === 'moved',
  );
  const folded = new Set(otherKnown);
  return record.mentions.flatMap((mention) => {
    if (folded.has(mention) || mention.isUpstreams) return [];
    const { ref, path, line } = mention;
    const found = refs.get(ref);
    if (found?.state === 'missing' && isSpareGlob(mention)) return [];
    const draft =
      found &&
      found.state !== 'resolved' &&
      refFinding(record, mention, found, () => lineOf(path ?? record.path, line));
    if (!draft) return [];
    return about(record, {
      ...draft,
      ...(mention === firstKnown &&
        folded.size > 0 && { message: `${folded.size + 1} places of known violations have moved` }),
      type: 'ref',
      path,
      reason: firstSentence(reasonOf(record)) || undefined,
      remedy: path
        ? {
            edit: draft.remedy.edit,
            command:
              record.kind.name === 'pattern' && draft.moved_to
                ? 'recon heal --documents'
                : undefined,
          }
        : draft.remedy,
    });
  });
}
