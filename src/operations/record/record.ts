import type { Db } from '../../db/sqlite.ts';
import { badInput, ReconError } from '../../platform/errors.ts';
import { cleanPath } from '../../platform/paths.ts';
import { type Data, textAt } from '../../records/fields.ts';
import type { Kind } from '../../records/kinds.ts';
import { newId } from '../../records/layout.ts';
import { toSeconds } from '../../records/scalars.ts';
import type { Edits } from '../../workspace/edits.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { changeRecords } from '../../workspace/write.ts';
import { type AutoLink, findAutoLinks } from '../lookup/auto-link.ts';
import { fieldInput } from '../lookup/field-input.ts';
import { ownRecord, type Summary, summaryOf, supersededBy } from '../lookup/summary.ts';
import { TypedRefs } from '../lookup/typed-refs.ts';
import { addAutoEdge, addManualEdge, pathOfRecord, removeEdges } from './edge-edits.ts';
import { heldTarget, type Link, targetOf } from './edge-targets.ts';
import { type EvidenceEdit, type EvidenceInput, editEvidence } from './evidence-edits.ts';

export interface RecordInput extends EvidenceInput {
  /** The record to change. Without one, a record is created. */
  update?: string;
  /** Values by the kind's own keys: title, reasoning, status and so on. */
  values: Record<string, string | undefined>;
  links?: Link[];
  unlink?: string[];
  confirm?: boolean;
  autoLink?: boolean;
  subfolder?: string;
  dryRun?: boolean;
}

interface Plan {
  id: string;
  path: string;
  title: string;
  linked: { relation: string; to: string }[];
  auto_linked: AutoLink[];
  unlinked: { relation: string; to: string }[];
  check: EvidenceEdit['result'];
  removed_check: string | null;
  warnings: string[];
}

export interface Recorded extends Plan, Partial<Omit<Summary, keyof Plan>> {
  action: 'created' | 'updated' | 'unchanged';
  dry_run: boolean;
  /** The file as it would be, in a dry run. */
  yaml?: string;
  /** The records that it puts aside. */
  supersedes: Summary[];
}

/** Creates or changes a decision or a pattern. */
export function writeRecord(
  workspace: Workspace,
  kind: Kind,
  input: RecordInput,
): Promise<Recorded> {
  const { dryRun = false } = input;
  const action = input.update === undefined ? 'created' : 'updated';
  const verb = input.update === undefined ? 'recording' : 'changing';
  return changeRecords(
    workspace,
    { reason: `${verb} a ${kind.name}`, dryRun },
    (edits, db) => planRecord(workspace, kind, input, edits, db),
    ({ plan, files, warnings }, db) => {
      const ref = `${kind.name}:${plan.id}`;
      const exists = pathOfRecord(db, ref) !== undefined;
      return {
        action: files.length > 0 ? action : 'unchanged',
        ...(exists ? summaryOf(db, ref) : { kind: kind.name, ref }),
        ...plan,
        dry_run: dryRun,
        yaml: dryRun ? files.find(({ path }) => path === plan.path)?.after?.toString() : undefined,
        supersedes: supersededBy(db, ref).map((older) => summaryOf(db, older)),
        warnings: [...plan.warnings, ...warnings],
      };
    },
  );
}

async function planRecord(
  workspace: Workspace,
  kind: Kind,
  input: RecordInput,
  edits: Edits,
  db: Db,
): Promise<Plan> {
  const refs = new TypedRefs(db, workspace.repository);
  const values: Data = {};
  for (const [key, text] of Object.entries(input.values)) {
    if (text !== undefined) values[key] = fieldInput(key, kind.fields[key], text);
  }
  const { id, path, data } =
    input.update === undefined
      ? create(kind, input, values, edits, db)
      : open(kind, input, refs, edits, db);
  const ref = `${kind.name}:${id}`;
  for (const [key, value] of Object.entries(values)) {
    if (value !== (data[key] ?? kind.fields[key]?.default)) data[key] = value;
  }
  if (input.confirm) data.confirmed = toSeconds(new Date());

  const unlinked = (input.unlink ?? []).flatMap((typed) => unlink(db, edits, refs, ref, typed));
  const linked = (input.links ?? [])
    .map((link) => ({ relation: link.relation, to: targetOf(refs, kind, link) }))
    .filter((edge) => addManualEdge(db, ref, data, edge));

  const { check, result, removed } = await editEvidence(workspace, refs, data, input);

  const written = {
    title: textAt(values, 'title'),
    prose: textAt(values, kind.proseKeys[0] ?? ''),
    checks: check ? [check] : [],
  };
  const pruned = new Set(unlinked.map(({ to }) => to));
  const candidates = input.autoLink === false ? [] : findAutoLinks(db, refs, written);
  return {
    id,
    path,
    title: textAt(data, 'title') ?? '',
    linked,
    unlinked,
    removed_check: removed,
    auto_linked: candidates.filter(({ to }) => !pruned.has(to) && addAutoEdge(data, to)),
    check: result,
    warnings: refs.remarks,
  };
}

function create(kind: Kind, input: RecordInput, values: Data, edits: Edits, db: Db) {
  const title = textAt(values, 'title');
  if (title === undefined) throw badInput(`A ${kind.name} needs a title.`);
  if (input.unlink?.length || input.removeCheck) {
    throw badInput('--unlink and --remove-check go with --update <ref>.');
  }
  const subfolder = cleanPath(input.subfolder ?? '.');
  if (subfolder === undefined || /(^|\/)\.[^/]|[\p{Cc}:]/u.test(subfolder)) {
    throw badInput(`--in takes a folder below .recon/${kind.folder}/, such as "payments".`);
  }
  let id = newId(kind, title);
  while (pathOfRecord(db, `${kind.name}:${id}`)) id = newId(kind, title);
  const data: Data = {
    title,
    status: 'active',
    confidence: 'medium',
    created: toSeconds(new Date()),
  };
  return { id, data, path: edits.create(kind, id, data, subfolder) };
}

function open(kind: Kind, input: RecordInput, refs: TypedRefs, edits: Edits, db: Db) {
  if (input.subfolder !== undefined) {
    throw badInput('--in is for a new record. Move an existing one with `git mv`: its id stays.');
  }
  const { id, path } = ownRecord(db, refs, kind, input.update ?? '');
  return { id, path, data: edits.open(path) };
}

function unlink(db: Db, edits: Edits, refs: TypedRefs, from: string, typed: string) {
  const to = heldTarget(db, refs, from, typed);
  const relations = removeEdges(db, edits, from, to);
  if (relations.length === 0) {
    throw new ReconError(
      'not_found',
      `${from} has no edge to ${to}. See \`recon edges --from ${from}\`.`,
    );
  }
  return relations.map((relation) => ({ relation, to }));
}
