import { join } from 'node:path';
import { languageOf } from '../../code/languages.ts';
import type { Repository } from '../../git/repository.ts';
import { flatMapInTurn, unique } from '../../platform/collections.ts';
import { lineAt } from '../../platform/encoding.ts';
import { lstatIfPresent, readIfPresent } from '../../platform/files.ts';
import { rootOfGlob } from '../../platform/glob.ts';
import { shortened } from '../../platform/wording.ts';
import { describeExceptions, evidenceOf } from '../../records/evidence.ts';
import { findKind } from '../../records/kinds.ts';
import { isReconPath } from '../../records/record-paths.ts';
import { splitRef } from '../../records/refs.ts';
import { findCheckType } from '../../rules/check-types.ts';
import type { Ruling } from '../../rules/model/check-type.ts';
import { describeAt, globsOfCheck } from '../../rules/model/spelling.ts';
import { symbolsIn } from '../../store/code/symbols.ts';
import { refsAroundPath, refsInside, tiesTo } from '../../store/queries/governing.ts';
import { countOfGoverning, nameOfRecord } from '../../store/queries/records.ts';
import { rulingsSoFar } from '../../store/queries/results.ts';
import { dataOf, explainedSoFar, summarySoFar } from '../../store/queries/summary.ts';
import type { Snapshot } from '../../workspace/snapshot/snapshot.ts';
import { isLoadedBy } from './host-files.ts';
import type { Host } from './hosts.ts';

/** A record as an agent needs it at an edit. */
export type Brief = ReturnType<typeof briefOf>;

function briefOf(snapshot: Snapshot, ref: string, path = '') {
  const {
    title,
    status,
    summary,
    reasoning,
    amended_by: amendedBy,
  } = explainedSoFar(snapshot, ref);
  const checks = evidenceOf(dataOf(snapshot, ref))
    .flatMap(({ check }) => (check && findCheckType(check.type)?.mend ? check : []))
    .slice(0, 2);
  const rules = checks.map((check) =>
    [
      shortened(check.message ?? describeAt({ ...check, except: [] }, path), 200),
      describeExceptions(check),
    ]
      .filter(Boolean)
      .join(', '),
  );
  const hasExceptions = checks.some(describeExceptions);
  const reason = shortened((summary ?? reasoning).slice(0, 1000).replace(/\s+/g, ' '), 240);
  return { ref, title, reason, rules, hasExceptions, amendedBy, isRejected: status === 'rejected' };
}

/** An agent is not told again what its host has loaded, unless Recon has added rules to it. */
function worthTelling(
  snapshot: Snapshot,
  refs: string[],
  { top }: Repository,
  host: Host,
): string[] {
  return refs.filter((ref) => {
    if (!findKind(splitRef(ref).type)?.governs) return false;
    const { kind, path, document } = summarySoFar(snapshot, ref);
    return kind !== 'pattern' || path !== document || !isLoadedBy(top, host, path);
  });
}

const MOST_PIECES = 50;

/** The symbols of a file that hold some of the replaced text, innermost first. */
async function editedIn(
  snapshot: Snapshot,
  { top }: Repository,
  path: string,
  replaced: string[],
): Promise<string[]> {
  const file = join(top, path);
  if (replaced.length === 0 || !languageOf(path) || !lstatIfPresent(file)?.isFile()) return [];
  const symbols = await symbolsIn(snapshot, path);
  const text = symbols.length > 0 ? (readIfPresent(file)?.replaceAll('\r\n', '\n') ?? '') : '';
  const spans = replaced.slice(0, MOST_PIECES).flatMap((piece) => {
    const old = piece.replaceAll('\r\n', '\n').trim();
    const at = text.indexOf(old);
    return at < 0 || old === ''
      ? []
      : { from: lineAt(text, at), to: lineAt(text, at + old.length) };
  });
  return symbols
    .filter((one) => spans.some(({ from, to }) => from <= one.line_end && to >= one.line_start))
    .sort((a, b) => a.line_end - a.line_start - (b.line_end - b.line_start))
    .map(({ ref }) => `symbol:${ref}`);
}

/** The records that govern some files, those of the edited code and then the nearest first, and then what was rejected there. */
export async function briefsFor(
  snapshot: Snapshot,
  paths: string[],
  shown: string[],
  repository: Repository,
  host: Host,
  replaced: string[] = [],
): Promise<Brief[]> {
  const own = paths.filter((path) => !isReconPath(path));
  const refs = unique([
    ...(await flatMapInTurn(own, (path) => editedIn(snapshot, repository, path, replaced))),
    ...(await flatMapInTurn(own, async (path) => [
      ...(await refsInside(snapshot, path)),
      ...refsAroundPath('file', path),
    ])),
  ]);
  const ties = [
    ...(await tiesTo(snapshot, refs)),
    ...(await tiesTo(snapshot, refs, 'rejected')),
  ].filter(
    ({ record, relation }) => /^(affects|checks)$/.test(relation) && !shown.includes(record),
  );
  return worthTelling(
    snapshot,
    ties.slice(0, 30).map(({ record }) => record),
    repository,
    host,
  ).map((ref) => briefOf(snapshot, ref, own.length === 1 ? own[0] : ''));
}

/** What an agent hears first: what holds everywhere, and the titles of the other rules. */
export type Opening = Awaited<ReturnType<typeof openingOf>>;

export async function openingOf(snapshot: Snapshot, repository: Repository, host: Host) {
  const rules = rulingsSoFar(snapshot, 'governing').filter(
    ({ check }) => findCheckType(check.type)?.mend,
  );
  const isEverywhere = ({ check }: Ruling) =>
    !check.scope || globsOfCheck(check).some((glob) => rootOfGlob(glob) === undefined);
  const applying = rules.filter(({ cause }) => cause !== 'idle');
  const wide = unique([
    ...applying.filter(isEverywhere).map(({ owner }) => owner),
    ...(await tiesTo(snapshot, ['package:.'])).map(({ record }) => record),
  ]);
  const others = unique(applying.map(({ owner }) => owner)).filter((ref) => !wide.includes(ref));
  return {
    everywhere: worthTelling(snapshot, wide, repository, host)
      .slice(0, 40)
      .map((ref) => briefOf(snapshot, ref)),
    elsewhere: others.slice(0, 40).map((ref) => nameOfRecord(snapshot, ref)),
    /** How many records govern. */
    count: countOfGoverning(snapshot),
  };
}
