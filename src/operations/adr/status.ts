import { badInput, named } from '../../platform/errors.ts';
import { setRowStatus } from '../../records/authoring/index-table.ts';
import { addBesideStatus, setStatus } from '../../records/authoring/status-line.ts';
import { documentReader } from '../../records/documents/log-records.ts';
import { summarySoFar, supersededBy } from '../../store/queries/summary.ts';
import { applyEdits, planEdits } from '../../workspace/write.ts';
import { argument, DRY_RUN, text } from '../contract/inputs.ts';
import { operation } from '../contract/operation.ts';
import { TypedRefs } from '../typed/typed-refs.ts';
import { adrNamed, logOfDocument, naming, openLog } from './log.ts';
import { handOver } from './succeed.ts';

export const adrStatus = operation({
  summary: "Change an ADR's status, in the log's own words",
  about:
    'When an ADR is accepted, those that it supersedes are marked so, and it takes over their links and rules.',
  inputs: {
    ref: argument(text('ref', 'The ADR, as in ADR-7')),
    status: argument(
      text(
        'status',
        "accepted, proposed, rejected, deprecated, superseded, or one of the log's own words",
      ),
    ),
    by: text('ref', 'With superseded: the ADR that replaces it'),
    dryRun: DRY_RUN,
  },
  examples: ['recon adr status ADR-8 accepted', 'recon adr status ADR-3 superseded --by ADR-8'],
  async run(workspace, input) {
    const isSuperseded = /^super[sc]eded$/i.test(input.status);
    if (isSuperseded !== (input.by !== undefined))
      throw badInput(`The status superseded and ${named('by')} go together.`);
    const plan = await planEdits(workspace, async (edits, snapshot) => {
      const view = await snapshot.view();
      const refs = new TypedRefs(snapshot, workspace.repository);
      const record = adrNamed(snapshot, refs, input.ref);
      const heir = input.by === undefined ? record : adrNamed(snapshot, refs, input.by);
      if (isSuperseded && (heir.ref === record.ref || !heir.governs))
        throw badInput(
          `${heir.label ?? heir.ref} cannot replace it, since it ${heir.governs ? 'is that ADR' : 'does not govern'}.`,
        );
      const { open, words, log, editIndex } = await openLog(
        view,
        edits,
        logOfDocument(view, heir.document),
      );
      const draft = open(heir.document);
      const { word, status } = isSuperseded
        ? { word: words.supersededBy, status: 'archived' }
        : words.wordFor(input.status);
      const replaced = supersededBy(snapshot, heir.ref).map((ref) => summarySoFar(snapshot, ref));
      if (!isSuperseded) {
        setStatus(draft, () => word);
        const { data, lines } = documentReader(view.config.statusWords)(
          log,
          draft.path,
          draft.read(),
        );
        if (data.status !== status)
          throw badInput(
            `${draft.path}:${lines.status} would still make it ${data.status}. Change the status there yourself.`,
          );
        editIndex((index, isStatus) => setRowStatus(index, draft.path, word, isStatus));
        if (record.path !== record.document) edits.open(record.path).status = undefined;
      } else if (!replaced.some(({ ref }) => ref === record.ref))
        addBesideStatus(draft, words.supersedes, naming(draft, open(record.document)));
      edits.putText(draft.path, draft.text);
      const due = isSuperseded
        ? [record]
        : replaced.filter((old) => status === 'active' && old.status === 'active');
      const olds = due.flatMap(({ document, ...old }) => (document ? { ...old, document } : []));
      for (const old of olds)
        await handOver({ view, snapshot, edits }, old, draft, edits.open(heir.path));
      const { ref, label, title, document } = record;
      return {
        ref,
        label,
        title,
        document,
        status,
        word,
        superseded: olds.map((old) => old.document),
      };
    });
    return {
      ...plan.value,
      ...(await applyEdits(workspace, plan, 'changing a status')),
    };
  },
});
