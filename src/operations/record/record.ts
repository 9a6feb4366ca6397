import { flatMapInTurn, mapInTurn, unique } from '../../platform/collections.ts';
import { badInput, named, ReconError } from '../../platform/errors.ts';
import { cleanPath } from '../../platform/paths.ts';
import { stemsOf, wordsOfName } from '../../platform/words.ts';
import { folderOfLog } from '../../records/documents/logs.ts';
import { type Data, textAt } from '../../records/fields.ts';
import type { Kind } from '../../records/kinds.ts';
import { DECISION } from '../../records/kinds.ts';
import { isReconPath, newId } from '../../records/record-paths.ts';
import { placeOf, splitRef } from '../../records/refs.ts';
import { toSeconds } from '../../records/scalars.ts';
import { upstreamOfRef } from '../../records/upstream-paths.ts';
import { documentsOf, nameOfRecord, pathOfRecord } from '../../store/queries/records.ts';
import { titledWith } from '../../store/queries/search.ts';
import {
  dataOf,
  type Summary,
  summariesOf,
  summaryOf,
  supersededBy,
} from '../../store/queries/summary.ts';
import type { Edits } from '../../workspace/edits.ts';
import { askShared } from '../../workspace/read-variant.ts';
import type { Snapshot } from '../../workspace/snapshot/snapshot.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { type Action, applyEdits, planEdits, type Written } from '../../workspace/write.ts';
import { fieldInput } from '../typed/field-input.ts';
import { ownRecord } from '../typed/records.ts';
import { TypedRefs } from '../typed/typed-refs.ts';
import { type AutoLink, findAutoLinks } from './auto-link.ts';
import { requireOwnKeys } from './document-part.ts';
import { addAutoEdge, addManualEdge, removeEdges } from './edge-edits.ts';
import { type EdgeRequest, heldTarget, targetOf } from './edge-targets.ts';

export interface RecordInput {
  /** The record to change. Without one, a record is created. */
  update?: string;
  /** Values by the kind's own keys: title, reasoning, status and so on. */
  values: Record<string, string | undefined>;
  links?: EdgeRequest[];
  unlink?: string[];
  confirm?: boolean;
  autoLink?: boolean;
  subfolder?: string;
}

/** A record that is being written, for a caller that changes more of it, such as its rules. */
export interface RecordEdit {
  ref: string;
  data: Data;
  /** From its file or its document. */
  status: string | undefined;
  refs: TypedRefs;
  snapshot: Snapshot;
}

type More<Extra> = (edit: RecordEdit) => Promise<Extra>;

interface Planned {
  id: string;
  path: string;
  title: string;
  linked: { relation: string; to: string }[];
  auto_linked: AutoLink[];
  unlinked: { relation: string; to: string }[];
  warnings: string[];
}

export interface Recorded extends Planned, Partial<Omit<Summary, keyof Planned>>, Written {
  action: Action;
  /** The file as it would be, in a dry run. */
  yaml?: string;
  /** The records that it puts aside. */
  supersedes: Summary[];
}

/** Creates or changes a decision or a pattern. */
export async function writeRecord<Extra extends object = object>(
  workspace: Workspace,
  kind: Kind,
  input: RecordInput,
  more?: More<Extra>,
): Promise<Recorded & Extra> {
  const { dryRun } = workspace;
  const isNew = input.update === undefined;
  const plan = await planEdits(workspace, (edits, snapshot) =>
    planRecord(workspace, kind, input, edits, snapshot, more),
  );
  const written = await applyEdits(
    workspace,
    plan,
    `${isNew ? 'recording' : 'changing'} a ${kind.name}`,
  );
  const { id, warnings } = plan.value;
  const ref = `${kind.name}:${id}`;
  const { path } = plan.records.find((record) => record.ref === ref) ?? plan.value;
  const action = isNew ? 'created' : 'updated';
  return workspace.reread(async (snapshot) => ({
    action: plan.files.length > 0 ? action : 'unchanged',
    ...(pathOfRecord(snapshot, ref) === undefined
      ? { kind: kind.name, ref }
      : await summaryOf(snapshot, ref)),
    ...plan.value,
    path,
    ...written,
    yaml: dryRun ? plan.files.find((file) => file.path === path)?.after?.toString() : undefined,
    supersedes: await summariesOf(snapshot, supersededBy(snapshot, ref)),
    warnings: [...warnings, ...written.warnings],
  }));
}

async function planRecord<Extra>(
  workspace: Workspace,
  kind: Kind,
  input: RecordInput,
  edits: Edits,
  snapshot: Snapshot,
  more: More<Extra> | undefined,
): Promise<Planned & Extra> {
  const refs = new TypedRefs(snapshot, workspace.repository);
  const values: Data = {};
  for (const [key, text] of Object.entries(input.values)) {
    if (text !== undefined) values[key] = fieldInput(key, kind.fields[key], text);
  }
  const { id, path, data } =
    input.update === undefined
      ? create(kind, input, values, edits, snapshot)
      : open(kind, input, refs, edits, snapshot);
  const ref = `${kind.name}:${id}`;
  requireOwnKeys(snapshot, ref, Object.keys(values));
  for (const [key, value] of Object.entries(values)) {
    // What a record leaves out, it has from its document.
    const fallback = data.document === undefined ? kind.fields[key]?.default : undefined;
    if (value !== (data[key] ?? fallback)) data[key] = value;
  }
  if (input.confirm) data.confirmed = toSeconds(new Date());

  const unlinked = await flatMapInTurn(input.unlink ?? [], (typed) =>
    unlink(snapshot, edits, refs, ref, typed),
  );
  const linked = (
    await mapInTurn(input.links ?? [], async (link) => ({
      relation: link.relation,
      to: await targetOf(refs, kind, link),
    }))
  ).filter((edge) => addManualEdge(snapshot, ref, data, edge));

  const { privateFiles } =
    linked.length > 0 && workspace.seen?.untracked.length ? await snapshot.view() : {};
  const untracked = linked
    .map(({ to }) => placeOf(splitRef(to)) ?? '')
    .find((file) => privateFiles?.().has(file));
  if (untracked)
    refs.notes.push(
      `The record names ${untracked}, which git does not track. Add that file with it.`,
    );

  const status = textAt(data, 'status') ?? textAt(dataOf(snapshot, ref), 'status');
  const extra = (await more?.({ ref, data, status, refs, snapshot })) as Extra;

  const written = {
    title: textAt(values, 'title'),
    prose: textAt(values, kind.proseKeys[0] ?? ''),
  };
  if (input.update === undefined)
    refs.notes.push(
      ...nearTitles(
        snapshot,
        kind,
        textAt(data, 'title') ?? '',
        linked.map(({ to }) => to),
      ),
    );
  const log =
    input.update === undefined &&
    kind === DECISION &&
    documentsOf(snapshot).find((one) => one.label && !upstreamOfRef(one.ref))?.path;
  if (log)
    refs.notes.push(
      `This repository keeps ADRs in ${folderOfLog(log)}. \`recon adr new\` writes the next one there.`,
    );
  const pruned = new Set(unlinked.map(({ to }) => to));
  const implied = input.autoLink ? await findAutoLinks(snapshot, written) : [];
  const candidates =
    implied.length > 0 && workspace.seen?.untracked.some((file) => !isReconPath(file))
      ? await askShared(workspace, snapshot, (shared) => findAutoLinks(shared, written))
      : implied;
  return {
    id,
    path,
    title: textAt(data, 'title') ?? nameOfRecord(snapshot, ref).title,
    linked,
    unlinked,
    auto_linked: candidates.filter(({ to }) => !pruned.has(to) && addAutoEdge(data, to)),
    ...extra,
    warnings: refs.remarks,
  };
}

/** A correction that is recorded afresh leaves two records that govern. Those that it is linked to are known already. */
function nearTitles(snapshot: Snapshot, kind: Kind, title: string, linked: string[]): string[] {
  const wordsOf = (text: string) =>
    unique(
      wordsOfName(text.toLowerCase()).filter((word) => !/^(a|an|the|is|are|of|to|for)$/.test(word)),
    );
  const words = wordsOf(title);
  const stems = words.flatMap(stemsOf);
  const isNear = (other: string[]) =>
    other.flatMap(stemsOf).filter((stem) => stems.includes(stem)).length >=
    Math.max(other.length, words.length) * 0.75;
  return titledWith(snapshot, kind, words)
    .filter((row) => isNear(wordsOf(row.title)) && !linked.includes(row.ref))
    .slice(0, 2)
    .map(
      (row) =>
        `${row.ref} has a similar title: "${row.title}". If it says the same, update that one and archive this one.`,
    );
}

function create(kind: Kind, input: RecordInput, values: Data, edits: Edits, snapshot: Snapshot) {
  const title = textAt(values, 'title');
  if (title === undefined) throw badInput(`A ${kind.name} needs a title.`);
  if (input.unlink?.length) {
    throw badInput(`${named('unlink')} goes with ${named('update')}.`);
  }
  const subfolder = cleanPath(input.subfolder ?? '.');
  if (subfolder === undefined || /(^|\/)\.[^/]|[\p{Cc}:]/u.test(subfolder)) {
    throw badInput(
      `${named('in')} takes a folder below .recon/${kind.folder}/, such as "payments".`,
    );
  }
  let id = newId(kind, title);
  while (pathOfRecord(snapshot, `${kind.name}:${id}`)) id = newId(kind, title);
  const data: Data = {
    title,
    status: 'active',
    confidence: 'medium',
    created: toSeconds(new Date()),
  };
  return { id, data, path: edits.create(kind, id, data, subfolder) };
}

function open(kind: Kind, input: RecordInput, refs: TypedRefs, edits: Edits, snapshot: Snapshot) {
  if (input.subfolder !== undefined) {
    throw badInput(
      `${named('in')} is for a new record. Move an existing one with \`git mv\`: its id stays.`,
    );
  }
  const { id, path } = ownRecord(snapshot, refs, kind, input.update ?? '');
  return { id, path, data: edits.open(path) };
}

async function unlink(
  snapshot: Snapshot,
  edits: Edits,
  refs: TypedRefs,
  from: string,
  typed: string,
) {
  const to = await heldTarget(snapshot, refs, from, typed);
  const relations = await removeEdges(snapshot, edits, from, to);
  if (relations.length === 0) {
    throw new ReconError(
      'not_found',
      `${from} has no edge to ${to}. See \`recon edges --from ${from}\`.`,
    );
  }
  return relations.map((relation) => ({ relation, to }));
}
