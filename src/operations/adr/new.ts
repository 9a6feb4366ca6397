import { mapInTurn } from '../../platform/collections.ts';
import { badInput, named, ReconError } from '../../platform/errors.ts';
import { baseName, cleanPath, extensionOf, isWithin, readingsOf } from '../../platform/paths.ts';
import { Draft } from '../../records/authoring/draft.ts';
import { addRow } from '../../records/authoring/index-table.ts';
import {
  emptied,
  FIRST_TEMPLATE,
  fillSection,
  labelledLike,
  nextPath,
  numberOfDocument,
  setDate,
} from '../../records/authoring/new-document.ts';
import { addBesideStatus, setStatus } from '../../records/authoring/status-line.ts';
import type { Log } from '../../records/config.ts';
import { labelOf, labelOfTitle, stemOf } from '../../records/documents/labels.ts';
import { DATES, idOfDocument } from '../../records/documents/log-records.ts';
import { findLogs, isDocument, logOf } from '../../records/documents/logs.ts';
import { DECISION_HEADING } from '../../records/documents/read.ts';
import type { Data } from '../../records/fields.ts';
import { listAt } from '../../records/fields.ts';
import { DECISION } from '../../records/kinds.ts';
import { CONFIG_PATH, isReconPath } from '../../records/record-paths.ts';
import { tidyProse } from '../../records/scalars.ts';
import { UPSTREAM_FOLDER, upstreamOfRef } from '../../records/upstream-paths.ts';
import { readTexts } from '../../snapshot/tree/texts.ts';
import type { TreeView } from '../../snapshot/tree/tree-view.ts';
import type { Edits } from '../../workspace/edits.ts';
import { applyEdits, planEdits } from '../../workspace/write.ts';
import { argument, DRY_RUN, orElse, prose, text, texts } from '../contract/inputs.ts';
import { operation } from '../contract/operation.ts';
import { TypedRefs } from '../typed/typed-refs.ts';
import type { OpenLog } from './log.ts';
import {
  adrNamed,
  decisionLogs,
  logOfDocument,
  naming,
  nextNumber,
  numberOf,
  openLog,
} from './log.ts';
import { handOver } from './succeed.ts';

const CONTEXT = /^(\d+\.? )?(context|background|problem|motivation|contexte|contexto|kontext)/i;
const NOW_OWN =
  "A comment that cites ADR-1 now means this log. One that means an upstream's needs its name, as in org/ADR-1.";
const TEMPLATE = /^(.*[-_])?template\b/i;

/** The log that was named, the one around the current folder, or the only one. Without any, it is where adr-tools would start one. */
function chooseLog(view: TreeView, prefix: string, typed: string | undefined): Log {
  const known = decisionLogs(view);
  const logs = known.length > 0 ? known : findLogs(view.tree.files).filter(({ kind }) => !kind);
  if (typed !== undefined) {
    const readings = readingsOf(prefix, typed).filter(
      (path) => !isReconPath(`${path}/`) && !/(^|\/)\.git(\/|$)/i.test(path),
    );
    const path = readings.find((one) => view.hasFolder(one)) ?? readings[0];
    if (path === undefined)
      throw badInput(`"${typed}" is no folder for ADRs inside the repository.`);
    return logs.find((log) => log.path === path) ?? { path };
  }
  const here = logs.filter(
    ({ path }) =>
      prefix !== '' && prefix !== '.' && (isWithin(path, prefix) || isWithin(prefix, path)),
  );
  const [only, other] = here.length === 1 ? here : logs;
  if (other)
    throw new ReconError(
      'ambiguous',
      `Say which log, by ${named('in')}: ${logs.map(({ path }) => path).join(', ')}.`,
    );
  const [[, chosen = ''] = []] = readTexts(
    view,
    view.tree.files.has('.adr-dir') ? ['.adr-dir'] : [],
    [],
  );
  return only ?? { path: (chosen.trim() && cleanPath(chosen.trim())) || 'docs/adr' };
}

function startDraft(
  view: TreeView,
  edits: Edits,
  { log, documents, open }: OpenLog,
  title: string,
  today: string,
): Draft {
  const latest = documents.at(-1);
  const number = nextNumber(view, log, documents);
  const path = nextPath(log.path, latest?.path, number, title, today);
  const template = view
    .filesBelow(log.path)
    .filter(
      (one) =>
        TEMPLATE.test(baseName(one)) && extensionOf(one) === extensionOf(path) && !isDocument(one),
    )
    .sort((a, b) => a.length - b.length)[0];
  const model = template ?? latest?.path;
  const draft = new Draft(path, model ? open(model).text : FIRST_TEMPLATE, view.config.statusWords);
  if (edits.textOf(path) !== undefined) throw badInput(`${path} exists already.`);
  if (!template && latest)
    emptied(
      draft,
      documents.slice(-20).map(({ document }) => document),
    );
  const pattern = latest?.document.title?.text;
  draft.setTitle((old) => labelledLike(template && pattern ? pattern : old, number, title));
  setDate(draft, today, latest?.document.labelled.find(({ name }) => DATES.test(name))?.value);
  for (const field of draft
    .read()
    .labelled.filter(({ name }) => /^(id|number|navorder|adr)$/.test(name))) {
    const old = latest?.document.labelled.find(({ name }) => name === field.name)?.value ?? '';
    if (latest && Number(/\d+/.exec(old)) === numberOfDocument(latest.path))
      draft.setValue(
        field,
        old.replace(/\d+/, (digits) => String(number).padStart(digits.length, '0')),
      );
  }
  return draft;
}

export const newAdr = operation({
  summary: "Write the next ADR of this repository's log",
  about:
    "It has the log's own numbering, template, markup and words. Where there is no log, it starts one in docs/adr.",
  inputs: {
    title: argument(text('title', 'One line that states the decision')),
    status: orElse(text('status', "accepted, proposed, or one of the log's own words"), 'proposed'),
    supersedes: texts('ref', 'An ADR that it replaces, once it is accepted'),
    affects: texts('ref', 'A folder, file or symbol that it governs'),
    context: prose('The text of its section on the context'),
    decision: prose('The text of its section on the decision'),
    in: text('folder', 'The log, where there are several'),
    dryRun: DRY_RUN,
  },
  examples: ['recon adr new "Keep sessions in Redis" --supersedes ADR-7 --affects src/sessions'],
  async run(workspace, input) {
    const title = input.title.replace(/\s+/g, ' ').trim();
    if (title === '') throw badInput('An ADR needs a title.');
    const plan = await planEdits(workspace, async (edits, snapshot) => {
      const view = await snapshot.view();
      const refs = new TypedRefs(snapshot, workspace.repository);
      // An upstream's document is not this repository's to edit, so an edge supersedes it.
      const theirs = input.supersedes.filter((typed) =>
        upstreamOfRef(refs.record(typed, [DECISION.name])),
      );
      const olds = input.supersedes
        .filter((typed) => !theirs.includes(typed))
        .map((typed) => adrNamed(snapshot, refs, typed));
      const log =
        olds[0] && input.in === undefined
          ? logOfDocument(view, olds[0].document)
          : chooseLog(view, workspace.repository.prefix, input.in);
      const opened = await openLog(view, edits, log);
      const { word, status } = opened.words.wordFor(input.status);
      const today = new Date().toLocaleDateString('sv');
      const draft = startDraft(view, edits, opened, title, today);
      setStatus(draft, () => word);
      for (const old of olds.toReversed())
        addBesideStatus(draft, opened.words.supersedes, naming(draft, opened.open(old.document)));
      if (input.context) fillSection(draft, CONTEXT, 'Context', tidyProse(input.context));
      if (input.decision)
        fillSection(draft, DECISION_HEADING, 'Decision', tidyProse(input.decision));
      edits.putText(draft.path, draft.text);
      const latest = opened.documents.at(-1);
      const row = { path: draft.path, number: nextNumber(view, log, opened.documents), title };
      if (latest)
        opened.editIndex((index, isStatus) =>
          addRow(
            index,
            { ...latest, number: numberOf(latest), title: '' },
            row,
            word,
            today,
            isStatus,
          ),
        );
      if (!logOf(view.config.documents, draft.path)) {
        const config = edits.open(CONFIG_PATH);
        config.documents = [...listAt(config, 'documents'), { path: log.path }];
      }
      const id = idOfDocument(log, draft.path);
      const data: Data = {
        document: draft.path,
        edges: [
          ...(await mapInTurn(input.affects, async (typed) => ({
            relation: 'affects',
            to: typed.startsWith('glob:') ? await refs.any(typed) : await refs.code(typed),
          }))),
          ...theirs.map((typed) => ({
            relation: 'supersedes',
            to: refs.record(typed, [DECISION.name]),
          })),
        ],
      };
      const superseded = status === 'active' ? olds : [];
      for (const old of superseded) await handOver({ view, snapshot, edits }, old, draft, data);
      if (listAt(data, 'edges').length + listAt(data, 'evidence').length > 0)
        edits.create(DECISION, id, data);
      return {
        ref: `${DECISION.name}:${id}`,
        label: labelOf(stemOf(draft.path)) ?? labelOfTitle(draft.read().title?.text ?? '') ?? null,
        title,
        document: draft.path,
        status,
        text: draft.text,
        superseded: superseded.map(({ document }) => document),
        remarks: [
          ...refs.remarks,
          ...(decisionLogs(view).length === 0 && view.hasFolder(UPSTREAM_FOLDER) ? [NOW_OWN] : []),
        ],
      };
    });
    const written = await applyEdits(workspace, plan, 'writing an ADR');
    const { remarks, ...value } = plan.value;
    return { ...value, ...written, warnings: [...remarks, ...written.warnings] };
  },
});
