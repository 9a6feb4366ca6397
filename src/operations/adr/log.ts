import { compareText } from '../../platform/collections.ts';
import { badInput } from '../../platform/errors.ts';
import { folderOf } from '../../platform/paths.ts';
import { Draft } from '../../records/authoring/draft.ts';
import { numberOfDocument } from '../../records/authoring/new-document.ts';
import { wordFinder } from '../../records/authoring/status-line.ts';
import type { Log } from '../../records/config.ts';
import { labelOf, labelOfTitle, stemOf } from '../../records/documents/labels.ts';
import { folderOfLog, isDocument, logOf } from '../../records/documents/logs.ts';
import type { Document } from '../../records/documents/read.ts';
import { statusReader } from '../../records/documents/status.ts';
import { DECISION } from '../../records/kinds.ts';
import type { TreeView } from '../../snapshot/tree/tree-view.ts';
import type { Summary } from '../../store/queries/summary.ts';
import { summarySoFar } from '../../store/queries/summary.ts';
import type { Edits } from '../../workspace/edits.ts';
import type { Snapshot } from '../../workspace/snapshot/snapshot.ts';
import type { TypedRefs } from '../typed/typed-refs.ts';

/** A log of ADRs, with all that a new or changed document has to look like. */
export interface OpenLog {
  log: Log;
  /** By their numbers, and then their names. */
  documents: { path: string; document: Document }[];
  words: ReturnType<typeof wordFinder>;
  open(path: string): Draft;
  /** Lets its README or index be changed, if it has one. */
  editIndex(change: (index: Draft, isStatus: (word: string) => boolean) => void): void;
}

export const decisionLogs = (view: TreeView) =>
  view.config.documents.filter(({ kind = 'decision' }) => kind === 'decision');

export async function openLog(view: TreeView, edits: Edits, log: Log): Promise<OpenLog> {
  const paths = view.filesBelow(log.path).filter((path) => logOf([log], path));
  const { statusWords } = view.config;
  const { isHeading, read } = statusReader(statusWords);
  const documents = [...(await view.facts.all('document', view.tree, paths))]
    .flatMap(([path, document]) => ('error' in document ? [] : { path, document }))
    .sort((a, b) => numberOf(a) - numberOf(b) || compareText(a.path, b.path));
  const statuses = documents.flatMap(
    ({ document }) => document.labelled.find(({ name }) => isHeading(name))?.value ?? [],
  );
  const open = (path: string) => new Draft(path, edits.textOf(path) ?? '', statusWords);
  const editIndex: OpenLog['editIndex'] = (change) => {
    for (const path of view
      .filesBelow(log.path)
      .filter((one) => folderOf(one) === log.path && /\/(readme|index)\.md$/i.test(one))) {
      const index = open(path);
      change(index, (word) => read(word).isClear);
      if (index.text !== edits.textOf(path)) edits.putText(path, index.text);
    }
  };
  return { log, documents, words: wordFinder(statuses, statusWords), open, editIndex };
}

/** By its file's name, or else by its heading. */
export const numberOf = ({ path, document }: OpenLog['documents'][number]) =>
  numberOfDocument(path) ||
  Number(/\d+$/.exec(labelOfTitle(document.title?.text ?? '') ?? '') ?? 0);

/** Files that do not load have their numbers too. */
export function nextNumber(
  view: TreeView,
  { path }: Log,
  documents: OpenLog['documents'] = [],
): number {
  const numbers = [
    ...view.filesBelow(path).filter(isDocument).map(numberOfDocument),
    ...documents.map(numberOf),
  ];
  return 1 + numbers.reduce((most, one) => Math.max(most, one), 0);
}

/** The ADR that was typed. */
export function adrNamed(
  snapshot: Snapshot,
  refs: TypedRefs,
  typed: string,
): Summary & { document: string } {
  const record = summarySoFar(snapshot, refs.record(typed, [DECISION.name]));
  if (record.document && record.kind === DECISION.name)
    return { ...record, document: record.document };
  throw badInput(
    `${record.ref} is no ADR. Change it with \`recon ${record.kind === DECISION.name ? 'decide' : record.kind} --update\`.`,
  );
}

export function logOfDocument(view: TreeView, path: string): Log {
  return logOf(view.config.documents, path) ?? { path: folderOfLog(path) };
}

/** How one document names another: by its label in front matter, and else by a link. */
export function naming(from: Draft, to: Draft): (isInFrontMatter: boolean) => string {
  // log4brains takes the text of a link for the name of a document.
  const text = (numberOfDocument(to.path) > 0 && to.read().title?.text) || stemOf(to.path);
  return (isInFrontMatter) =>
    isInFrontMatter ? (labelOf(stemOf(to.path)) ?? stemOf(to.path)) : from.linkTo(to.path, text);
}
