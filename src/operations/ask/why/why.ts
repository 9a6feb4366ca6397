import { mapInTurn, uniqueBy } from '../../../platform/collections.ts';
import { badInput, ReconError } from '../../../platform/errors.ts';
import { folderOf, isWithin } from '../../../platform/paths.ts';
import { nearWords } from '../../../platform/suggest.ts';
import { evidenceOf } from '../../../records/evidence.ts';
import { splitRef } from '../../../records/refs.ts';
import { describeAt } from '../../../rules/model/spelling.ts';
import { caveat, type Unread } from '../../../snapshot/tree/gaps.ts';
import { type SymbolRow, sourcesAt, symbolsIn } from '../../../store/code/symbols.ts';
import { APPLICATION_CODE, unreadCode, unreadLanguages } from '../../../store/code/unread.ts';
import {
  refsAroundPath,
  refsAroundSymbol,
  refsInside,
  type Tie,
  tiesFinder,
  tiesTo,
} from '../../../store/queries/governing.ts';
import { uncheckedIn } from '../../../store/queries/ref-states.ts';
import { dataOf, explained, type Summary, summaryOf } from '../../../store/queries/summary.ts';
import { readAt } from '../../../workspace/read-at.ts';
import type { Snapshot } from '../../../workspace/snapshot/snapshot.ts';
import { AT, argument, limit, texts } from '../../contract/inputs.ts';
import { operation } from '../../contract/operation.ts';
import { type EntryCode, linkedEntries } from '../../flows/linked-entries.ts';
import { entryRefOf, noSuchCode, TypedRefs } from '../../typed/typed-refs.ts';
import { type ExplainingCommit, explainingCommits } from './explaining-commits.ts';
import { type Governing, governingOf } from './governing-of.ts';
import { mentionsOfCode, sectionsNaming } from './named-in.ts';
import { ownersOf } from './owners.ts';

export interface Answer {
  target: string;
  ref: string;
  /** Set when the path does not exist yet. What would govern it is still listed. */
  note: string | null;
  records: Governing[];
  /** For a folder: records about only a part of it. */
  inside: (Summary & { via: string })[];
  /** From CODEOWNERS. */
  owners: string[];
  /** Decisions about this code that were turned down. They never govern. */
  rejected: Governing[];
  /** Documents whose text names this code, and that are not tied to it otherwise. */
  mentioned: (Summary & { via: string })[];
  /** Code here that was not read. Records on its symbols are listed as if they were on the file. */
  unread: Unread[];
  /** Where no record governs: the commits whose messages say most about this code. */
  commits: ExplainingCommit[];
}

export const why = operation({
  summary: 'Show what governs some code',
  about: 'The nearest records come first.',
  inputs: {
    targets: argument(texts('target', 'Paths, path:line, symbol names or routes')),
    limit: limit('Records to show as text for each', 15),
    at: AT,
  },
  examples: ['recon why internal/cli/root.go:42', 'recon why ExitError internal/db'],
  run: (workspace, { targets, at }) =>
    readAt(workspace, at, async (snapshot) => {
      const entries = await linkedEntries(snapshot, targets.some(entryRefOf));
      const refs = new TypedRefs(snapshot, workspace.repository);
      const results = await mapInTurn(targets, (target) => answer(snapshot, refs, target, entries));
      if (at !== undefined) return { results };
      for (const result of results) {
        const { type, target } = splitRef(result.ref);
        const path = type === 'symbol' ? (await refs.symbolRows(result.ref))[0]?.file : target;
        if (path && type !== 'entry')
          result.owners = ownersOf(workspace.repository, path, type === 'package');
        if (result.records.length === 0 && !result.note)
          result.commits = await explainingCommits(workspace, refs, result.ref);
      }
      return { results };
    }),
});

const lineIn = (typed: string) => Number(/:(\d+)(?:[:-]\d+)?$/.exec(typed)?.[1]);

async function answer(
  snapshot: Snapshot,
  refs: TypedRefs,
  target: string,
  entries: EntryCode[],
): Promise<Answer> {
  const entry = entryRefOf(target);
  if (entry) {
    const records = await governingOf(snapshot, [entry]);
    const exists = entries.some(({ ref }) => ref === entry);
    if (!exists && records.length === 0) {
      const unread = await unreadCode(snapshot, APPLICATION_CODE);
      const message = `There is no entry point "${target}".${caveat(unread)} See \`recon flows entries\`.`;
      throw new ReconError('not_found', message, { unread });
    }
    return {
      target,
      ref: entry,
      note: exists ? null : 'is not in this tree',
      records,
      owners: [],
      inside: [],
      rejected: await governingOf(snapshot, [entry], 'rejected'),
      mentioned: [],
      unread: [],
      commits: [],
    };
  }
  const located = await locate(snapshot, refs, target);
  const { type, target: path } = splitRef(located.ref);
  const unread =
    type === 'package'
      ? unreadLanguages(snapshot, (file) => isWithin(file, path) && APPLICATION_CODE(file))
      : await unreadCode(snapshot, (file) => type === 'file' && file === path);
  const own =
    type === 'file'
      ? [
          ...(located.exact ? [] : await refsInside(snapshot, path)),
          ...(unread.length > 0 ? uncheckedIn(snapshot, path) : []),
        ]
      : [];
  const served = entries
    .filter(({ spots }) =>
      spots.some(({ file, symbol }) => (type === 'file' ? file : symbol) === path),
    )
    .map(({ ref }) => ref);
  const [nearest = '', ...around] = located.symbol
    ? refsAroundSymbol(located.symbol)
    : refsAroundPath(type, path);
  const covering = [...own, nearest, ...served, ...around];
  const line = lineIn(target);
  const isHere = ({ cited_at: cited }: Governing) =>
    Number(cited !== null && cited.line <= line && line <= cited.last);
  const records = (await governingOf(snapshot, covering)).sort((a, b) => isHere(b) - isHere(a));
  for (const record of records)
    record.sections = await sectionsNaming(snapshot, record, [
      ...own,
      nearest,
      ...around.slice(0, 1),
    ]);
  for (const record of records.filter(({ relation }) => relation === 'checks'))
    record.rules = evidenceOf(dataOf(snapshot, record.ref)).flatMap(({ check }) =>
      check ? describeAt(check, located.symbol?.file ?? path) : [],
    );
  const naming = uniqueBy(
    await mentionsOfCode(snapshot, [...own, nearest]),
    ({ ref }) => ref,
  ).filter(({ ref }) => !records.some((record) => record.ref === ref));
  const rejected = uniqueBy(
    [
      ...(await governingOf(snapshot, covering, 'rejected')),
      ...(await mapInTurn(
        naming.filter(({ status }) => status === 'rejected'),
        async ({ ref, via }): Promise<Governing> => ({
          ...(await explained(snapshot, ref)),
          via,
          covers: via,
          moved_from: null,
          relation: 'related',
          source: 'auto',
          cited_at: null,
          replaces: [],
        }),
      )),
    ],
    ({ ref }) => ref,
  );
  const inside = await mapInTurn(
    (type === 'package' ? await tiesTo(snapshot, await refsInside(snapshot, path)) : []).filter(
      ({ record }) => !records.some(({ ref }) => ref === record),
    ),
    async ({ record, via }) => ({ ...(await summaryOf(snapshot, record)), via }),
  );
  return {
    target,
    ref: located.ref,
    note: located.note ?? null,
    records,
    owners: [],
    inside,
    rejected,
    mentioned: naming.filter(
      ({ governs, ref }) => governs && !inside.some((one) => one.ref === ref),
    ),
    unread,
    commits: [],
  };
}

/** Says so if `path:line` names a line that the file does not have. */
async function lineNote(
  snapshot: Snapshot,
  ref: string,
  typed: string,
): Promise<string | undefined> {
  const lines = (await sourcesAt(snapshot, splitRef(ref).target)).get(splitRef(ref).target);
  const line = lineIn(typed);
  return lines && (line < 1 || line > lines) ? `has no line ${line}` : undefined;
}

/** Those in the file that was typed, if one was. */
async function declarationsOf(
  snapshot: Snapshot,
  refs: TypedRefs,
  ref: string,
  typed: string,
): Promise<SymbolRow[]> {
  const file = refs.findPath(typed.replace(/:[^/]*$/, ''));
  const own = file?.startsWith('file:')
    ? (await symbolsIn(snapshot, splitRef(file).target)).filter(
        (row) => `symbol:${row.ref}` === ref,
      )
    : [];
  return own.length > 0 ? own : refs.symbolRows(ref);
}

async function locate(
  snapshot: Snapshot,
  refs: TypedRefs,
  target: string,
): Promise<{ ref: string; symbol?: SymbolRow; exact?: boolean; note?: string }> {
  const typed = target.replace(/^(file|package):/, '');
  const path = refs.findPath(typed, typed !== target);
  if (path) return { ref: path };
  const ref = (await refs.atLine(typed)) ?? (await refs.findSymbol(target));
  const twins = ref?.startsWith('symbol:') ? await declarationsOf(snapshot, refs, ref, typed) : [];
  if (ref) {
    return {
      ref,
      symbol: twins[0],
      exact: true,
      note: twins.length > 0 ? undefined : await lineNote(snapshot, ref, typed),
    };
  }
  if (refs.findRecord(typed) && !/^\d+$/.test(typed))
    throw badInput(
      `${typed} is a record, and \`why\` is for code. \`recon show ${typed}\` shows it, with the code that it governs.`,
    );
  if (!/[/\\]/.test(typed) || typed.includes(':')) throw await noSuchCode(snapshot, target);
  const planned = refs.path(typed);
  const wanted = splitRef(planned).target;
  const [near] = nearWords(wanted, (await sourcesAt(snapshot, folderOf(wanted))).keys());
  return { ref: planned, note: `does not exist yet${near ? `; did you mean ${near}?` : ''}` };
}

/** Gives the ties that `why` lists for a folder, in its order. */
export async function folderTies(snapshot: Snapshot) {
  const [live, rejected] = [await tiesFinder(snapshot), await tiesFinder(snapshot, 'rejected')];
  return async (path: string): Promise<Record<'governs' | 'inside' | 'rejected', Tie[]>> => {
    const around = refsAroundPath('package', path);
    const governs = live(around);
    const inside = live(await refsInside(snapshot, path)).filter(
      ({ record }) => !governs.some((tie) => tie.record === record),
    );
    return { governs, inside, rejected: rejected(around) };
  };
}

/** The refs through which `why` finds a file's records, nearest first. */
export async function refsCoveringFile(
  snapshot: Snapshot,
  path: string,
  entries: EntryCode[],
): Promise<string[]> {
  const [own = '', ...around] = refsAroundPath('file', path);
  const served = entries.filter(({ spots }) => spots.some(({ file }) => file === path));
  return [
    ...(await refsInside(snapshot, path)),
    ...uncheckedIn(snapshot, path),
    own,
    ...served.map(({ ref }) => ref),
    ...around,
  ];
}
