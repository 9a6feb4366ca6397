import { MOST_HITS } from '../../analysis/checks/results.ts';
import { named, ReconError } from '../../platform/errors.ts';
import { type Check, describeCheck, evidenceIdentity, evidenceOf } from '../../records/evidence.ts';
import { type Data, listAt } from '../../records/fields.ts';
import { tidyProse } from '../../records/scalars.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import type { TypedRefs } from '../lookup/typed-refs.ts';
import type { CheckInput } from './check-input.ts';

export interface EvidenceInput {
  evidenceSummary?: string;
  check?: CheckInput;
  removeCheck?: boolean;
}

export interface EvidenceEdit {
  /** The check that was added, and how it went. */
  check?: Check;
  result: { check: string; state: string; message: string } | null;
  removed: string | null;
}

/** Inside a read. A check that fails is refused, unless the record is only proposed. */
export async function editEvidence(
  workspace: Workspace,
  refs: TypedRefs,
  data: Data,
  { check: typed = {}, evidenceSummary: summary, removeCheck }: EvidenceInput,
): Promise<EvidenceEdit> {
  const isGiven = Object.values(typed).some((value) => value !== undefined);
  const checks = isGiven ? await import('./check-input.ts') : undefined;
  const check = checks?.checkFrom(typed, refs);
  if (removeCheck) return { result: null, removed: removeEvidence(data, check, summary) };
  addEvidence(data, check, summary);
  if (!checks || !check) return { result: null, removed: null };

  const outcome = await checks.tryCheck(workspace, workspace.db, check);
  const { state, message } = outcome;
  if (state === 'failed' && data.status !== 'proposed') {
    const advice = `Nothing was written. Mend the code or the check, or set ${named('status')} to proposed.`;
    const failure = `The check ${describeCheck(check)} fails: ${message}.`;
    throw new ReconError('check_failed', `${failure} ${advice}`, {
      check,
      ...outcome,
      hits: outcome.hits.slice(0, MOST_HITS),
    });
  }
  return { check, result: { check: describeCheck(check), state, message }, removed: null };
}

function addEvidence(data: Data, check: Check | undefined, typedSummary: string | undefined): void {
  const summary = tidyProse(typedSummary ?? '') || undefined;
  if (!check && !summary) return;
  const item = { summary, check };
  const items = listAt(data, 'evidence');
  const at = items.findIndex((other) => evidenceIdentity(other) === evidenceIdentity(item));
  if (at < 0) data.evidence = [...items, item];
  else if (summary) Object.assign(items[at] ?? {}, { summary });
}

/** Removes the evidence that the flags describe or, with no flags, the record's only check. */
function removeEvidence(data: Data, check: Check | undefined, summary: string | undefined): string {
  const all = evidenceOf(data);
  const isMeant = (evidence: (typeof all)[0]) => {
    if (check) return evidence.identity === evidenceIdentity({ check });
    return summary ? evidence.summary === summary : evidence.check;
  };
  const [meant, other] = all.filter(isMeant);
  const listed = all
    .map((evidence) => `\n  ${evidence.check ? describeCheck(evidence.check) : evidence.summary}`)
    .join('');
  if (!meant) {
    throw new ReconError(
      'not_found',
      `The record has no such check.${listed && ` It has:${listed}`}`,
    );
  }
  if (other) {
    throw new ReconError(
      'ambiguous',
      `Say which check, by ${named('checkType')} with its keys, or by ${named('evidenceSummary')}:${listed}`,
    );
  }
  data.evidence = listAt(data, 'evidence').filter(
    (item) => evidenceIdentity(item) !== meant.identity,
  );
  return meant.check ? describeCheck(meant.check) : meant.summary;
}
