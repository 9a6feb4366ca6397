import { withoutCredentials } from '../../git/addresses.ts';
import { ignoredAmong } from '../../git/ignore.ts';
import type { Repository } from '../../git/repository.ts';
import type { Tree } from '../../git/tree.ts';
import { commitTree, resolveCommit, withFiles } from '../../git/tree.ts';
import type { Copy, Source } from '../../knowledge/upstreams/copies.ts';
import { copiesIn } from '../../knowledge/upstreams/copies.ts';
import { groupBy, unique } from '../../platform/collections.ts';
import { badInput, ReconError } from '../../platform/errors.ts';
import type { RecordName } from '../../records/record.ts';
import {
  folderOfCopy,
  UPSTREAM_FOLDER,
  upstreamAt,
  upstreamOfRef,
} from '../../records/upstream-paths.ts';
import type { Finding } from '../../review/findings/finding.ts';
import { findCheckType } from '../../rules/check-types.ts';
import { nameOfRecord } from '../../store/queries/records.ts';
import { rulings, rulingsSoFar } from '../../store/queries/results.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { applyEdits, planEdits } from '../../workspace/write.ts';
import { reportBetween } from '../review/diff.ts';
import { acceptUpstreamDebt } from '../rules/upstream-part.ts';
import type { PlannedCopy } from './plan-copy.ts';
import { planCopy } from './plan-copy.ts';

/** What taking, renewing or dropping an upstream's copy does here. */
export type Taken = Awaited<ReturnType<typeof take>>;

type Accepted = { record: RecordName; known: number }[];

export type Wanted = Pick<Source, 'url' | 'ref' | 'only'>;

function commitOf(clone: Repository, { url, ref }: Wanted): string {
  const commit = resolveCommit(clone, ref ?? 'HEAD');
  if (commit) return commit;
  throw new ReconError(
    'not_found',
    `${withoutCredentials(url)} has no ${ref === undefined ? 'commit on its default branch' : `branch, tag or commit "${ref}"`}.`,
  );
}

export async function copyFrom(
  workspace: Workspace,
  clone: Repository,
  wanted: Wanted,
): Promise<PlannedCopy> {
  const commit = commitOf(clone, wanted);
  return planCopy(await workspace.facts(clone), commitTree(clone, commit), {
    ...wanted,
    url: withoutCredentials(wanted.url),
    commit,
  });
}

/** A tree with an upstream's copy replaced or, without one, removed. */
export function withCopy(tree: Tree, name: string, copy: PlannedCopy | undefined): Tree {
  const files = [...(copy?.files ?? [])].map(
    ([path, content]) => [`${folderOfCopy(name)}/${path}`, content] as const,
  );
  return withFiles(tree, new Map(files), (path) => upstreamAt(path) === name);
}

export async function copiesHere(workspace: Workspace): Promise<Copy[]> {
  return workspace.read(async (snapshot) => copiesIn(await snapshot.view()));
}

export function copyNamed(copies: Copy[], name: string): Copy {
  const found = copies.find((copy) => copy.name === name);
  if (found) return found;
  const names = copies.map((copy) => copy.name);
  throw new ReconError(
    'not_found',
    `No upstream is called "${name}". ${names.length > 0 ? `This repository has ${names.join(', ')}.` : '`recon upstream add` takes one.'}`,
  );
}

/** Plans the change on trees in memory, and makes it only if the new copy loads. */
export async function take(
  workspace: Workspace,
  name: string,
  old: Source | undefined,
  copy: PlannedCopy | undefined,
  { dryRun, acceptExisting }: { dryRun: boolean; acceptExisting?: boolean },
) {
  const { repository } = workspace;
  const report = await reportBetween(workspace, {}, async (place) => {
    const tree = await workspace.currentTree(place);
    return [
      { name: 'before', tree },
      { name: 'after', tree: withCopy(tree, name, copy) },
    ];
  });
  const bad = report.findings.find(({ code }) => code === 'upstream_edited');
  if (bad)
    throw new ReconError(
      'invalid_record',
      `The copy would not load, so nothing was changed. ${bad.path}: ${bad.message}.`,
    );
  const [ignored] = ignoredAmong(
    repository,
    [...(copy?.files.keys() ?? [])].map((path) => `${folderOfCopy(name)}/${path}`),
  );
  if (ignored)
    throw badInput(
      `git would ignore ${ignored.path}, by ${ignored.rule}. Add the line "!/${UPSTREAM_FOLDER}/**" after that one.`,
    );
  const plan = await planEdits(workspace, (edits) => edits.replaceCopy(name, copy?.files));
  const uncommitted = new Set(workspace.seen?.uncommitted);
  const { checkpoint, warnings } = await applyEdits(workspace, plan, `taking the upstream ${name}`);
  const [lost] = plan.files.filter(
    ({ path, before }) => before && upstreamAt(path) && uncommitted.has(path),
  );
  if (lost)
    warnings.push(
      `The copy ${dryRun ? 'has' : 'had'} uncommitted files, such as ${lost.path}. ${dryRun ? 'A checkpoint would keep them' : `\`recon snapshot restore ${checkpoint}\` brings them back`}.`,
    );
  const debt = () => (dryRun ? debtAmong(report.findings, name) : acceptDebt(workspace, name));
  const accepted = acceptExisting ? await debt() : [];
  const isAccepted = ({ code, record, hit_count }: Finding) =>
    code === 'failing_evidence' &&
    hit_count &&
    accepted.some((one) => one.record.ref === record?.ref);
  const source = copy?.source ?? old;
  return {
    name,
    url: source?.url ?? '',
    ref: source?.ref ?? null,
    /** The commit before and after. */
    from: old?.commit ?? null,
    to: copy?.source.commit ?? null,
    /** The records that came, changed and went. */
    records: report.records.filter(({ ref }) => upstreamOfRef(ref) === name),
    titles: report.titles,
    // What was unchecked is never "from before", but it is no news of this command either.
    /** What is wrong here that was not before. */
    findings: report.findings.filter(
      (finding) =>
        !isAccepted(finding) &&
        (finding.code !== 'unchecked_evidence' ||
          upstreamOfRef(finding.record?.ref ?? '') === name),
    ),
    /** With `--accept-existing`: the violations that were taken on as known. */
    accepted,
    /** The checkpoint that has what the old copy held. */
    checkpoint,
    warnings: [...(copy?.warnings ?? []), ...warnings],
  };
}

async function acceptDebt(workspace: Workspace, name: string): Promise<Accepted> {
  const plan = await planEdits(workspace, async (edits, snapshot) => {
    await snapshot.judge();
    const view = await snapshot.view();
    const failing = (await rulings(snapshot, 'with hits')).filter(
      ({ owner, check, hits }) =>
        upstreamOfRef(owner) === name && check.upstream && hits.length > 0,
    );
    return unique(failing.map(({ owner }) => owner)).flatMap((owner) => {
      const record = nameOfRecord(snapshot, owner);
      const known = acceptUpstreamDebt(
        view,
        rulingsSoFar(snapshot, { owner }),
        edits.open(record.path),
      );
      return known > 0 ? { record, known } : [];
    });
  });
  await applyEdits(workspace, plan, 'accepting known violations');
  return plan.value;
}

/** What `acceptDebt` would take on. */
function debtAmong(findings: Finding[], name: string): Accepted {
  const failing = findings.filter(
    ({ code, record, hit_count, check_type }) =>
      code === 'failing_evidence' &&
      hit_count &&
      upstreamOfRef(record?.ref ?? '') === name &&
      findCheckType(check_type)?.takes.includes('known'),
  );
  return [...groupBy(failing, ({ record }) => record?.ref).values()].map((same) => ({
    record: same[0]?.record as RecordName,
    known: same.reduce((sum, { hit_count = 0 }) => sum + hit_count, 0),
  }));
}
