import { join } from 'node:path';
import { languageOf } from '../../code/languages.ts';
import type { Repository } from '../../git/repository.ts';
import { unique } from '../../platform/collections.ts';
import { lineAt } from '../../platform/encoding.ts';
import { lstatIfPresent, readIfPresent } from '../../platform/files.ts';
import { rootOfGlob } from '../../platform/glob.ts';
import { shortened } from '../../platform/wording.ts';
import { describeCheck, describeExceptions, evidenceOf } from '../../records/evidence.ts';
import { findKind } from '../../records/kinds.ts';
import { isReconPath } from '../../records/record-paths.ts';
import { splitRef } from '../../records/refs.ts';
import { findCheckType } from '../../rules/check-types.ts';
import type { Ruling } from '../../rules/model/check-type.ts';
import { globsOfCheck } from '../../rules/model/spelling.ts';
import type { Db } from '../../sqlite/sqlite.ts';
import { refsAroundPath, refsInside, tiesTo } from '../../store/queries/governing.ts';
import { nameOfRecord, rulingsSoFar } from '../../store/queries/results.ts';
import { dataOf, explained } from '../../store/queries/summary.ts';
import { symbolsIn } from '../../store/queries/symbols.ts';
import { isLoadedBy } from './host-files.ts';
import type { Host } from './hosts.ts';

/** A record as an agent needs it at an edit. */
export interface Brief {
  ref: string;
  title: string;
  reason: string;
  rules: string[];
  hasExceptions: boolean;
  isRejected: boolean;
  amendedBy: string[];
}

function briefOf(db: Db, ref: string): Brief {
  const { title, status, summary, reasoning, amended_by: amendedBy } = explained(db, ref);
  const checks = evidenceOf(dataOf(db, ref))
    .flatMap(({ check }) => (check && findCheckType(check.type)?.mend ? check : []))
    .slice(0, 2);
  const rules = checks.map((check) =>
    [
      shortened(check.message ?? describeCheck({ ...check, except: [] }), 120),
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
function worthTelling(db: Db, refs: string[], { top }: Repository, host: Host): string[] {
  return refs.filter((ref) => {
    if (!findKind(splitRef(ref).type)?.governs) return false;
    const document = db.value<string>(
      `SELECT document FROM records WHERE ref = ? AND kind = 'pattern' AND path = document`,
      ref,
    );
    return !document || !isLoadedBy(top, host, document);
  });
}

const MOST_PIECES = 50;

/** The symbols of a file that hold some of the replaced text, innermost first. */
function editedIn(db: Db, { top }: Repository, path: string, replaced: string[]): string[] {
  const file = join(top, path);
  if (replaced.length === 0 || !languageOf(path) || !lstatIfPresent(file)?.isFile()) return [];
  const symbols = symbolsIn(db, path);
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
export function briefsFor(
  db: Db,
  paths: string[],
  shown: string[],
  repository: Repository,
  host: Host,
  replaced: string[] = [],
): Brief[] {
  const own = paths.filter((path) => !isReconPath(path));
  const refs = unique([
    ...own.flatMap((path) => editedIn(db, repository, path, replaced)),
    ...own.flatMap((path) => [...refsInside(db, path), ...refsAroundPath('file', path)]),
  ]);
  const ties = [...tiesTo(db, refs), ...tiesTo(db, refs, 'rejected')].filter(
    ({ record, relation }) => /^(affects|checks)$/.test(relation) && !shown.includes(record),
  );
  return worthTelling(
    db,
    ties.slice(0, 30).map(({ record }) => record),
    repository,
    host,
  ).map((ref) => briefOf(db, ref));
}

/** What an agent hears first: what holds everywhere, and the titles of the other rules. */
export interface Opening {
  everywhere: Brief[];
  elsewhere: Pick<Brief, 'ref' | 'title'>[];
  /** How many records govern. */
  count: number;
}

export function openingOf(db: Db, repository: Repository, host: Host): Opening {
  const rules = rulingsSoFar(db, 'governs').filter(({ check }) => findCheckType(check.type)?.mend);
  const isEverywhere = ({ check }: Ruling) =>
    !check.scope || globsOfCheck(check).some((glob) => rootOfGlob(glob) === undefined);
  const applying = rules.filter(({ cause }) => cause !== 'idle');
  const wide = unique([
    ...applying.filter(isEverywhere).map(({ owner }) => owner),
    ...tiesTo(db, ['package:.']).map(({ record }) => record),
  ]);
  const others = unique(applying.map(({ owner }) => owner)).filter((ref) => !wide.includes(ref));
  return {
    everywhere: worthTelling(db, wide, repository, host)
      .slice(0, 40)
      .map((ref) => briefOf(db, ref)),
    elsewhere: others.slice(0, 40).map((ref) => nameOfRecord(db, ref)),
    count: db.value<number>('SELECT count(*) FROM records WHERE governs') ?? 0,
  };
}
