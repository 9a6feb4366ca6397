import { didYouMean } from '../../platform/suggest.ts';
import { firstSentence } from '../../platform/wording.ts';
import type { Check } from '../../records/evidence.ts';
import { ruleOf } from '../../records/evidence.ts';
import { fieldAt } from '../../records/fields.ts';
import { KINDS } from '../../records/kinds.ts';
import { CONFIG_PATH, RECON_FOLDER } from '../../records/layout.ts';
import type { Note } from '../../records/record.ts';
import { reasonOf } from '../../records/record.ts';
import type { RefState } from '../../records/refs.ts';
import { CODE_TYPES, describeRefState, splitRef } from '../../records/refs.ts';
import type { CheckResult } from '../checks/check-type.ts';
import { describeResult, MOST_HITS } from '../checks/results.ts';
import { CHECK_TYPE_NAMES, findCheckType } from '../checks/types.ts';
import type { BrokenFile } from '../records/load-records.ts';
import type { Mention } from '../records/mentions.ts';
import { describeUnread } from '../tree/gaps.ts';
import {
  about,
  archiving,
  type Draft,
  type Finding,
  type Remedy,
  shellWord,
  unlinkCommand,
} from './findings.ts';
import type { Knowledge, KnownRecord } from './knowledge.ts';

/** Gives the text of a line of a record's file. */
export type LineOf = (path: string, line: number) => string;

const REF_TYPES = [
  ...CODE_TYPES,
  'glob',
  'url',
  'entry',
  'import',
  ...KINDS.map(({ name }) => name),
];

/** What is wrong within single files: they do not load, or have typos, broken refs or failing checks. */
export function findingsWithin(state: Knowledge, lineOf: LineOf): Finding[] {
  const ofConfig = state.view.config.warnings.map(
    (note): Finding => ({ ...typo(note), path: CONFIG_PATH, record: null }),
  );
  const ofRecords = [...state.records.values()].flatMap((record) =>
    draftsOf(state, record, lineOf).map((draft) => about(record, draft)),
  );
  const ignored = state.misplaced
    .filter(({ isError }) => !isError)
    .map(
      ({ path, line, message }): Finding => ({
        severity: 'warning',
        code: 'misplaced_records',
        path,
        line,
        message,
        record: null,
        subject: path,
        remedy: { edit: `Move or rename ${path}.` },
      }),
    );
  return [...state.broken.map(unloadable), ...ignored, ...ofConfig, ...ofRecords];
}

function draftsOf(state: Knowledge, record: KnownRecord, lineOf: LineOf): Draft[] {
  const typos = record.warnings.map((note) => typo(note, lineOf(record.path, note.line)));
  if (!record.live) return typos;
  const refs = record.mentions.flatMap((mention) => {
    const found = state.refs.get(mention.ref);
    if (!found || found.state === 'resolved') return [];
    const draft = refFinding(record, mention, found, () =>
      lineOf(mention.path ?? record.path, mention.line),
    );
    // Recon never rewrites a document.
    if (draft && mention.path)
      return { ...draft, path: mention.path, remedy: { edit: draft.remedy.edit } };
    return draft ?? [];
  });
  return [...refs, ...checkFindings(state, record), ...typos];
}

function unloadable({ path, ref, line, message }: BrokenFile): Finding {
  return {
    severity: 'error',
    code: 'invalid_record',
    path,
    line,
    message: `does not load: ${message}`,
    record: null,
    remedy: {
      edit:
        ref === null && path !== CONFIG_PATH
          ? `Put the records in a real ${RECON_FOLDER} folder at the top level.`
          : `Mend line ${line} of ${path}.`,
    },
    subject: path,
  };
}

function typo({ line, message }: Note, written = ''): Draft {
  const [, wrong, right] = /"([^"]+)"\. Did you mean "([^"]+)"/.exec(message) ?? [];
  const mended = wrong && right && written.includes(wrong) && written.replace(wrong, right).trim();
  return {
    severity: 'warning',
    code: 'typo',
    line,
    message,
    subject: message,
    remedy: { edit: mended ? `Change line ${line} to: ${mended}` : `Correct line ${line}.` },
  };
}

function refFinding(
  record: KnownRecord,
  mention: Mention,
  found: RefState,
  written: () => string,
): Draft | undefined {
  const { ref, line, source, role } = mention;
  if (found.unreadable && role !== 'check') {
    const remedy = {
      edit: 'Mend that file or check it out, so that Recon can look for the symbol.',
    };
    const message = `${ref} is unchecked (${found.note})`;
    return { severity: 'warning', code: 'unchecked_ref', line, message, subject: ref, remedy };
  }
  if (found.state === 'unchecked') {
    const { type } = splitRef(ref);
    const hint = REF_TYPES.includes(type) ? '' : didYouMean(type, REF_TYPES);
    if (!hint) return undefined;
    return typo({ line, message: `Unknown ref type "${type}".${hint}` }, written());
  }

  const note = found.note ? ` (${found.note})` : '';
  const message = describeRefState(ref, found.state, found.target) + note;
  if (found.state === 'moved') {
    const edit = replacing(mention, found.target, written());
    const remedy = { command: 'recon heal', edit };
    return { severity: 'warning', code: 'moved_ref', line, message, subject: ref, remedy };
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
  { candidates = [], note }: RefState,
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
  if (note?.includes('lacks the history')) return { command: 'git fetch --unshallow', edit };
  return { command: field ? undefined : unlinkCommand(record.ref, role, ref), edit };
}

function checkFindings(state: Knowledge, record: KnownRecord): Draft[] {
  return record.checks.flatMap(({ check, identity, line }): Draft[] => {
    const result = state.checks.get(identity);
    if (!check || !result || result.state === 'passed') return [];
    const subject = ruleOf(check);
    const { hits, unread, cause } = result;
    if (cause === 'unknown_type' && didYouMean(check.type, CHECK_TYPE_NAMES)) {
      return [
        typo({
          line,
          message: `Unknown type "${check.type}".${didYouMean(check.type, CHECK_TYPE_NAMES)}`,
        }),
      ];
    }
    const unchecked = (why: string): Draft => {
      const message = describeResult(check, 'unchecked', why);
      const edit =
        cause === 'unknown_type'
          ? 'Upgrade Recon.'
          : `Mend what cannot be read, or narrow the check at line ${line} to what can.`;
      return {
        severity: 'warning',
        code: 'unchecked_evidence',
        line,
        message,
        subject,
        unread,
        remedy: { edit },
      };
    };
    if (result.state === 'unchecked') return [unchecked(result.message)];
    const failure: Draft = {
      severity: 'error',
      code: 'failing_evidence',
      line,
      message: describeResult(check, result.state, result.message),
      subject,
      hits: hits.slice(0, MOST_HITS),
      reason: firstSentence(reasonOf(record)) || undefined,
      remedy: remedyForFailure(record, check, line, result),
    };
    // Beside old violations, which `--since` lets pass, there may be new ones in what was not read.
    return unread.length > 0
      ? [failure, unchecked(unread.map(describeUnread).join('; '))]
      : [failure];
  });
}

function remedyForFailure(
  record: KnownRecord,
  check: Check,
  line: number,
  { cause }: CheckResult,
): Remedy {
  if (cause === 'empty_scope') {
    return {
      edit: `If that file or folder was renamed, put its new name in the scope at line ${line}.`,
    };
  }
  if (cause === 'out_of_time') {
    return { edit: 'Narrow the scopes or simplify the patterns of the slowest checks.' };
  }
  if (cause === 'bad_rule') return { edit: `Correct the check at line ${line}.` };
  const { mend } = findCheckType(check.type) ?? {};
  const first = mend
    ? `Mend the code: ${mend}. Where the rule should not apply, add the place to "except" at line ${line}.`
    : 'Mend the code.';
  return { edit: archiving(record, `${first} Only if the record no longer holds`).edit };
}
