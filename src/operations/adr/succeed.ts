import { uniqueBy } from '../../platform/collections.ts';
import type { Draft } from '../../records/authoring/draft.ts';
import { setRowStatus } from '../../records/authoring/index-table.ts';
import { setStatus } from '../../records/authoring/status-line.ts';
import { edgeIdentity, edgesOf } from '../../records/edges.ts';
import { evidenceIdentity } from '../../records/evidence.ts';
import type { Data } from '../../records/fields.ts';
import { isData, listAt } from '../../records/fields.ts';
import { findKind } from '../../records/kinds.ts';
import { splitRef } from '../../records/refs.ts';
import type { TreeView } from '../../snapshot/tree/tree-view.ts';
import type { Summary } from '../../store/queries/summary.ts';
import { dataOf } from '../../store/queries/summary.ts';
import type { Edits } from '../../workspace/edits.ts';
import type { Snapshot } from '../../workspace/snapshot/snapshot.ts';
import { logOfDocument, naming, openLog } from './log.ts';

/** Marks a document as superseded, and gives its links and rules to the data of its successor's YAML. */
export async function handOver(
  { view, snapshot, edits }: { view: TreeView; snapshot: Snapshot; edits: Edits },
  old: Summary & { document: string },
  successor: Draft,
  data: Data,
): Promise<void> {
  const { open, words, editIndex } = await openLog(view, edits, logOfDocument(view, old.document));
  const draft = open(old.document);
  setStatus(draft, (isKey) => `${words.supersededBy} ${naming(draft, successor)(isKey)}`);
  edits.putText(draft.path, draft.text);
  editIndex((index, isStatus) =>
    setRowStatus(
      index,
      draft.path,
      `${words.supersededBy} ${naming(index, successor)(true)}`,
      isStatus,
    ),
  );
  const before = dataOf(snapshot, old.ref);
  const links = edgesOf(before).filter(
    ({ to, relation }) => relation === 'affects' && !findKind(splitRef(to).type),
  );
  data.edges = uniqueBy(
    [...listAt(data, 'edges'), ...links.map(({ relation, to }) => ({ relation, to }))],
    edgeIdentity,
  );
  const rules = listAt(before, 'evidence').filter((item) => isData(item) && item.check);
  data.evidence = uniqueBy([...listAt(data, 'evidence'), ...rules], evidenceIdentity);
  // A status in the YAML would win over the document's.
  if (old.path !== old.document) edits.open(old.path).status = undefined;
}
