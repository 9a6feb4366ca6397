import { withFiles } from '../../git/tree.ts';
import { logsIn, skippedIn, withPrefixes } from '../../knowledge/records/find-logs.ts';
import type { Knowledge, KnownRecord } from '../../knowledge/records/knowledge.ts';
import { compareText, lazy, unique, uniqueBy } from '../../platform/collections.ts';
import { badInput } from '../../platform/errors.ts';
import { folderOf, isWithin } from '../../platform/paths.ts';
import type { Log } from '../../records/config.ts';
import { documentReader } from '../../records/documents/log-records.ts';
import { logAt, logOf } from '../../records/documents/logs.ts';
import { readDocumentFile } from '../../records/documents/read.ts';
import { listAt, textAt } from '../../records/fields.ts';
import { type RecordName, recordNamed, statusOf } from '../../records/record.ts';
import { ATTRIBUTES_PATH, CONFIG_PATH, isReconPath } from '../../records/record-paths.ts';
import { judgeTree } from '../../review/judge.ts';
import type { TreeView } from '../../snapshot/tree/tree-view.ts';
import { allRecordRefs, storedRecords } from '../../store/queries/records.ts';
import { storedChecks } from '../../store/queries/results.ts';
import type { Edits } from '../../workspace/edits.ts';
import type { FileEdit } from '../../workspace/file-edits.ts';
import { askShared } from '../../workspace/read-variant.ts';
import type { Snapshot } from '../../workspace/snapshot/snapshot.ts';
import { applyEdits, planEdits } from '../../workspace/write.ts';
import { DRY_RUN, flag, optionalArgument, texts } from '../contract/inputs.ts';
import { operation } from '../contract/operation.ts';
import { proposalsOf } from '../rules/discover.ts';
import { configsIn } from '../rules/linters/configs.ts';
import { TypedRefs } from '../typed/typed-refs.ts';
import { setUp } from './init.ts';

/** The copy's keys give way to the document's. Only a retirement or a title that was written in the copy stays. */
function convertImports(
  edits: Edits,
  snapshot: Snapshot,
  view: TreeView,
  logs: Log[],
): RecordName[] {
  const rows = storedRecords(snapshot, { having: 'imported_from' })
    .filter(({ part }) => !part)
    .map(({ ref, title, path, data }) => ({
      ref,
      title,
      path,
      source: String(data.imported_from),
    }));
  const due = uniqueBy(rows, ({ source }) => source).filter(
    ({ source }) => view.tree.files.has(source) && logOf(logs, source),
  );
  const read = documentReader(view.config.statusWords);
  for (const { path, source, title } of due) {
    const data = edits.open(path);
    const text = textAt(data, 'reasoning') ?? '';
    const copy = readDocumentFile(source, Buffer.from(text));
    const imported = 'error' in copy ? {} : read({ path: source }, source, copy).data;
    const isRetired =
      /^(archived|rejected)$/.test(String(data.status)) && data.status !== imported.status;
    const isRetitled = !text.includes(title) && title !== imported.title;
    Object.assign(data, {
      document: source,
      imported_from: undefined,
      reasoning: undefined,
      title: isRetitled ? title : undefined,
      status: isRetired ? data.status : undefined,
    });
  }
  return due.map(recordNamed);
}

function decidingLine(
  record: KnownRecord,
  records: Knowledge['records'],
): { path: string; line: number } {
  const { ref, path, document, lines, supersededBy } = record;
  const heir = statusOf(record) === 'active' ? records.get(supersededBy[0] ?? '') : undefined;
  const edge = heir?.mentions.find(
    (one) => one.ref === ref && one.role === 'supersedes' && one.line > 1,
  );
  if (heir && edge) return { path: edge.path ?? heir.path, line: edge.line };
  return document?.own?.status
    ? { path, line: lines.status ?? 1 }
    : { path: document?.path ?? path, line: document?.lines.status ?? 1 };
}

async function reportOn(view: TreeView, files: FileEdit[], added: Log[]) {
  const written = new Map(
    files.flatMap(({ path, after }) => (after ? [[path, after] as const] : [])),
  );
  const state = await judgeTree(view.facts, withFiles(view.tree, written), { runsRules: false });
  const { findings } = state;
  const documents = [...state.records.values()]
    .flatMap((record) => {
      const { document, governs, mentions, supersededBy } = record;
      const code = (isCited: boolean) =>
        unique(
          mentions
            .filter(({ role, source }) => role === 'affects' && (source === 'cited') === isCited)
            .map(({ ref }) => ref),
        );
      const status = supersededBy.length > 0 ? 'superseded' : statusOf(record);
      return document
        ? {
            ...recordNamed(record),
            document: document.path,
            label: document.label ?? null,
            status,
            governs,
            /** For one that does not govern: the line that decided it. */
            decided_at: governs ? null : decidingLine(record, state.records),
            /** The globs and other code that it is linked to, and the code that cites it. */
            linked: code(false),
            cited: code(true),
          }
        : [];
    })
    .sort((a, b) => compareText(a.document, b.document));
  const all = state.view.config.documents;
  const logs = all.map((log) => {
    const own = documents.filter(({ document }) => logOf(all, document) === log);
    return {
      path: log.path,
      kind: log.kind ?? 'decision',
      added: added.some(({ path }) => path === log.path),
      documents: own.length,
      governing: own.filter(({ governs }) => governs).length,
    };
  });
  return {
    logs,
    documents,
    /** The files that look like guides or documents and are no records. */
    skipped: await skippedIn(state.view, new Set(documents.map(({ document }) => document))),
    /** Documents that do not load, and what is unclear in the others. */
    findings: findings.filter(
      ({ path, code }) => !isReconPath(path) || code === 'missing_documents',
    ),
  };
}

const FIRST_RULES = 3;

export const adopt = operation({
  summary: 'Read the guides, ADRs and rule files that this repository has, where they are',
  about:
    'It sets Recon up if need be, lists them in the config, and says what governs what. Safe to repeat.',
  inputs: {
    paths: optionalArgument(
      texts('path', 'Folders or documents. Without one, it looks for the usual folders'),
    ),
    dryRun: DRY_RUN,
    noHooks: flag('If Recon is not set up yet: install no git hooks'),
  },
  examples: ['recon adopt', 'recon adopt docs/design --dry-run'],
  reportsProblems: 'all',
  async run(workspace, { paths, dryRun, noHooks }) {
    const wanted = await workspace.read(async (snapshot) => {
      const view = await workspace.view();
      const refs = new TypedRefs(snapshot, workspace.repository);
      const sources = storedRecords(snapshot, { having: 'imported_from' }).map(({ data }) =>
        String(data.imported_from),
      );
      const found = await logsIn(view);
      const imported = unique(
        sources.filter((path) => view.tree.files.has(path) && !logOf(found, path)).map(folderOf),
      );
      const logs =
        paths.length > 0
          ? unique(paths.map((typed) => refs.plainPath(typed))).map(logAt)
          : [...found, ...imported.map(logAt)];
      const empty = logs.find(
        (log) => !view.filesBelow(log.path).some((path) => logOf([log], path)),
      );
      if (empty)
        throw badInput(
          `${empty.path} holds no document in Markdown, reStructuredText or AsciiDoc.`,
        );
      return { logs, isSetUp: view.tree.files.has(ATTRIBUTES_PATH) };
    });
    const initialised =
      wanted.isSetUp || dryRun ? null : await setUp(workspace, { hooks: !noHooks, husky: false });
    const plan = await planEdits(workspace, async (edits, snapshot) => {
      const view = await workspace.view();
      const known = view.config.documents;
      const added = withPrefixes(
        view,
        known,
        wanted.logs.filter(({ path }) => !known.some((log) => isWithin(path, log.path))),
        allRecordRefs(snapshot),
      );
      if (added.length > 0) {
        const config = edits.open(CONFIG_PATH);
        config.documents = [...listAt(config, 'documents'), ...added];
      }
      const converted = convertImports(edits, snapshot, view, [...known, ...added]);
      const propose = lazy(async () =>
        paths.length > 0 || storedChecks(snapshot).length > 0
          ? []
          : askShared(workspace, snapshot, (shared) => proposalsOf(shared, FIRST_RULES, false)),
      );
      // A failure comes out below, where it is awaited.
      workspace.budget.onLongWait = () => void propose().catch(() => {});
      const report = await reportOn(view, edits.render(), added).finally(() => {
        workspace.budget.onLongWait = undefined;
      });
      return {
        /** Earlier imports that are now their documents' records. */
        converted,
        ...report,
        /** The best rules that the code keeps, where the repository has none yet. */
        proposals: await propose(),
      };
    });
    const written = await applyEdits(workspace, plan, 'adopting');
    const linters = await workspace.read(async (snapshot) =>
      configsIn(await snapshot.view()).map(({ linter, path }) => ({
        tool: linter.name,
        config: path,
      })),
    );
    return {
      /** What `init` did, if Recon was not set up. */
      initialised,
      ...plan.value,
      /** The configs of other linters, for `rule import`. */
      linters,
      ...written,
    };
  },
});
