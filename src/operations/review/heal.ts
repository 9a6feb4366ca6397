import type { Repository } from '../../git/repository.ts';
import { type Mention, mentionsOf } from '../../knowledge/records/mentions.ts';
import { carryBack } from '../../knowledge/upstreams/join.ts';
import { compareText, groupBy, unique, uniqueBy } from '../../platform/collections.ts';
import { badInput, named } from '../../platform/errors.ts';
import { cleanPath, isWithin, readingsOf } from '../../platform/paths.ts';
import { edgeIdentity, edgesOf } from '../../records/edges.ts';
import {
  countOfKnown,
  describeCheck,
  evidenceOf,
  type Known,
  knownIdentity,
} from '../../records/evidence.ts';
import { canonical, type Data, listAt, setAt, textAt } from '../../records/fields.ts';
import { kindNamed } from '../../records/kinds.ts';
import { placeOf, type RefState, splitRef } from '../../records/refs.ts';
import { isUpstreamPath, upstreamOfRef } from '../../records/upstream-paths.ts';
import { homeAfter } from '../../rules/held-refs.ts';
import { recordsToHeal, refsHeldBy } from '../../store/queries/mentions.ts';
import { storedRecords } from '../../store/queries/records.ts';
import { readRefState } from '../../store/queries/ref-states.ts';
import { remainsOf } from '../../store/queries/results.ts';
import type { Snapshot } from '../../workspace/snapshot/snapshot.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { applyEdits, planEdits, type Written } from '../../workspace/write.ts';
import { DRY_RUN, flag, texts } from '../contract/inputs.ts';
import { operation } from '../contract/operation.ts';
import { renumberFeatures } from '../flows/feature-codes.ts';
import { successorsOf } from './heal-successors.ts';

interface HealInput {
  /** Each is `old=new`. */
  map: string[];
  dropMissing: string[];
  documents?: boolean;
}

interface Holder {
  record: string;
  title: string;
  path: string;
}

export interface Healed extends Written {
  rewritten: (Holder & { from: string; to: string })[];
  dropped: (Holder & { ref: string })[];
  /** Rules whose known violations were mended, with their numbers before and after. */
  lowered: (Holder & { check: string; from: number; to: number })[];
  /** What is not certain, and was left alone. */
  unresolved: (Holder & {
    ref: string;
    state: string;
    note: string | null;
    candidates: string[];
  })[];
}

type Remedies = Pick<Healed, 'rewritten' | 'dropped' | 'unresolved' | 'lowered'>;

interface Cure {
  successors: Map<string, string>;
  /** Missing links below these paths are dropped. */
  dropIn: string[];
}

type Candidate = Holder & { kind: string; live: boolean };

/** Rewrites moved refs to their successors, in edges, checks and fields alike. */
async function healRefs(workspace: Workspace, input: HealInput): Promise<Healed> {
  const planned = await planEdits(workspace, async (edits, snapshot) => {
    await snapshot.judge();
    const around = await snapshot.around();
    const successors = await successorsOf(snapshot, around, workspace.repository, input.map);
    const dropIn = input.dropMissing.flatMap((typed) => placesToDrop(workspace.repository, typed));
    const cure = { successors, dropIn };
    const plan: Remedies = { rewritten: [], dropped: [], unresolved: [], lowered: [] };
    const due = storedRecords(snapshot, { among: recordsToHeal(snapshot, successors.keys()) });
    for (const { ref, title, path, kind, isLive, data, part } of due.sort((a, b) =>
      compareText(a.path, b.path),
    )) {
      const record = { record: ref, title, path, kind, live: isLive };
      // The index only tells which files to open. What is written comes from the file itself.
      const indexed = part && !upstreamOfRef(ref) ? (part.own ?? {}) : data;
      let found = healRecord(snapshot, record, indexed, cure);
      plan.unresolved.push(...declaredAndBroken(snapshot, record));
      if (found.changed) {
        const inFile = healRecord(snapshot, record, edits.open(record.path), cure);
        if (indexed.upstream) carryBack(indexed, edits.open(record.path));
        else found = inFile;
      }
      plan.rewritten.push(...found.rewritten);
      plan.dropped.push(...found.dropped);
      plan.lowered.push(...found.lowered);
      plan.unresolved.push(...found.unresolved);
    }
    plan.rewritten.push(...renumberFeatures(snapshot, edits));
    if (input.documents) {
      const prose = await (await import('./heal-documents.ts')).healDocuments(snapshot, edits);
      const isMended = ({ record, path, state }: Healed['unresolved'][number]) =>
        state === 'moved' &&
        record.startsWith('pattern:') &&
        prose.rewritten.some((one) => one.path === path);
      plan.rewritten.push(...prose.rewritten);
      plan.unresolved = [...plan.unresolved.filter((one) => !isMended(one)), ...prose.unresolved];
    }
    return plan;
  });
  const written = await applyEdits(workspace, planned, 'healing');
  const isIdle = input.dropMissing.length > 0 && planned.value.dropped.length === 0;
  const note = `${named('dropMissing')} found no edge to missing code there. A symbol's edge is at the place that its ref names, and a rule is changed with \`recon rule edit\`.`;
  return {
    ...planned.value,
    ...written,
    warnings: isIdle ? [note, ...written.warnings] : written.warnings,
  };
}

/** What a document declares is left for its author to mend. */
function declaredAndBroken(
  snapshot: Snapshot,
  { record, title, live }: Candidate,
): Healed['unresolved'] {
  return (live && !upstreamOfRef(record) ? refsHeldBy(snapshot, record) : []).flatMap(
    ({ ref, source, file, line }) => {
      const { state, target = '' } = (source === 'declared' && readRefState(snapshot, ref)) || {};
      if (state !== 'moved' && state !== 'missing') return [];
      const note = `${state === 'moved' ? `write ${splitRef(target).target}` : 'mend it'} at ${file}:${line}`;
      return { record, title, path: file ?? '', ref, state, candidates: [], note };
    },
  );
}

/** The path may be gone, so both of its readings count. */
function placesToDrop({ prefix }: Repository, typed: string): string[] {
  const paths = readingsOf(prefix, typed);
  if (paths.length === 0 || typed === '') {
    throw badInput(`"${typed}" is not a path inside the repository.`);
  }
  return typed === '.' ? paths.slice(0, 1) : paths;
}

/** Changes `data` in place. */
function healRecord(
  snapshot: Snapshot,
  { kind, live, ...holder }: Candidate,
  data: Data,
  { successors, dropIn }: Cure,
): Remedies & { changed: boolean } {
  const original = JSON.stringify(data);
  const plan: Remedies = {
    rewritten: [],
    dropped: [],
    unresolved: [],
    lowered: lowerKnown(snapshot, data).map((one) => ({ ...holder, ...one })),
  };
  const shown = (ref: string) => ref.replace(/^import:/, '');
  const mayDrop = ({ ref, at }: Mention) =>
    at[0] === 'edges' &&
    /^(package|file|symbol|glob):/.test(ref) &&
    dropIn.some((path) => isWithin(placeOf(splitRef(ref)) ?? '.', path));

  for (const mention of mentionsOf({ kind: kindNamed(kind), data, lines: {}, warnings: [] })) {
    const { ref, at } = mention;
    if (mention.isUpstreams && (at[3] !== 'except' || isUpstreamPath(holder.path))) continue;
    const moved = successors.get(ref);
    const successor = moved && homeAfter(mention, moved);
    const { state, note, candidates = [] }: Partial<RefState> = readRefState(snapshot, ref) ?? {};
    if (successor) {
      setAt(data, at, mention.spell?.(successor) ?? successor);
      plan.rewritten.push({ ...holder, from: shown(ref), to: shown(successor) });
    } else if (state === 'missing' && mayDrop(mention)) {
      plan.dropped.push({ ...holder, ref });
    } else if (live && !at.includes('known') && (state === 'missing' || state === 'ambiguous')) {
      plan.unresolved.push({ ...holder, ref, state, note: note ?? null, candidates });
    }
  }
  const renamed = successors.get(`file:${cleanPath(textAt(data, 'document') ?? '')}`);
  if (renamed) {
    plan.rewritten.push({ ...holder, from: `file:${data.document}`, to: renamed });
    data.document = splitRef(renamed).target;
  }
  for (const { check } of evidenceOf(data)) if (check?.known) check.known = folded(check.known);
  if (data.unlinked) {
    const unlinked = listAt(data, 'unlinked').map((ref) => successors.get(String(ref)) ?? ref);
    data.unlinked = unique(unlinked);
  }

  const changed = JSON.stringify(data) !== original || plan.dropped.length > 0;
  if (changed && data.edges) pruneEdges(data, new Set(plan.dropped.map(({ ref }) => ref)));
  return { ...plan, changed };
}

/** Lowers the counts of `known` to what is left of them. */
function lowerKnown(snapshot: Snapshot, data: Data): { check: string; from: number; to: number }[] {
  return evidenceOf(data).flatMap(({ check }) => {
    const left = remainsOf(snapshot, canonical(check));
    if (!check?.known || !left) return [];
    const from = countOfKnown(check);
    const known = check.known.flatMap((item, at) =>
      left[at]
        ? { ...item, count: left[at] === 1 && item.count === undefined ? undefined : left[at] }
        : [],
    );
    check.known = known.length > 0 ? known : undefined;
    return countOfKnown(check) < from
      ? { check: describeCheck(check), from, to: countOfKnown(check) }
      : [];
  });
}

/** Two places that became one have one item. */
function folded(known: Known[]): Known[] {
  return [...groupBy(known, knownIdentity).values()].flatMap((same) =>
    same
      .slice(0, 1)
      .map((first) =>
        same.length > 1 ? { ...first, count: countOfKnown({ type: '', known: same }) } : first,
      ),
  );
}

/** A successor that was linked already is not linked twice, and a duplicate line does not linger. */
function pruneEdges(data: Data, dropped: ReadonlySet<string>): void {
  const edges = listAt(data, 'edges');
  const kept = edgesOf(data)
    .filter(({ to }) => !dropped.has(to))
    .sort((a, b) => a.index - b.index)
    .map(({ index }) => edges[index] ?? null);
  data.edges = uniqueBy(kept, edgeIdentity);
}

export const heal = operation({
  summary: 'Rewrite refs to follow code that moved',
  about:
    'Only certain successors are followed. The rest is listed and left alone. Known violations that were mended are struck off.',
  inputs: {
    dryRun: DRY_RUN,
    documents: flag(
      'Also rewrite the paths and names in guides and rule files, and the links in ADRs',
    ),
    map: texts('old=new', 'Settle where a ref, or all in a folder, went'),
    dropMissing: texts('path', 'Unlink missing code at or below this path'),
  },
  examples: [
    'recon heal --dry-run',
    'recon heal --map internal/db=internal/store --drop-missing legacy',
  ],
  reportsProblems: 'in_records',
  run: healRefs,
});
