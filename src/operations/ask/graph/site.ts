import { basename } from 'node:path';
import { webAddressOf } from '../../../git/revisions.ts';
import { groupBy, mapInTurn, unique } from '../../../platform/collections.ts';
import { frontMatterOf } from '../../../platform/markup.ts';
import { enclosingFolders } from '../../../platform/paths.ts';
import { isProse } from '../../../records/documents/logs.ts';
import { countOfKnown, describeCheck } from '../../../records/evidence.ts';
import { textAt } from '../../../records/fields.ts';
import { placeOf, splitRef } from '../../../records/refs.ts';
import { readTexts } from '../../../snapshot/tree/texts.ts';
import { PathList } from '../../../store/code/path-list.ts';
import { symbolsAt } from '../../../store/code/symbols.ts';
import { annotatorOf } from '../../../store/flows/annotations.ts';
import type { Tie } from '../../../store/queries/governing.ts';
import { tiesFinder, tiesTo } from '../../../store/queries/governing.ts';
import { pathOfRecord } from '../../../store/queries/records.ts';
import { knownViolations } from '../../../store/queries/results.ts';
import type { Snapshot } from '../../../workspace/snapshot/snapshot.ts';
import type { Workspace } from '../../../workspace/workspace.ts';
import { decisionsFor, storedFeatures } from '../../flows/feature-model.ts';
import type { EntryCode } from '../../flows/linked-entries.ts';
import { linkedEntries } from '../../flows/linked-entries.ts';
import { type PathwayView, pathwayView } from '../../flows/queries.ts';
import { staleRecords } from '../../review/verify.ts';
import { recentCommits } from '../modules.ts';
import { shownRecord } from '../show.ts';
import { mentionsOfCode } from '../why/named-in.ts';
import { folderTies, refsCoveringFile } from '../why/why.ts';
import { componentsIn } from './components.ts';

/** An edge as a reader follows it. */
export interface SiteLink {
  relation: string;
  direction: 'out' | 'in';
  ref: string;
  state: string;
  path?: string;
  line?: number;
}

export type SiteRecord = Awaited<ReturnType<typeof siteRecord>>;

/** Records are given by their position in `records`. */
export type SiteFolder = Awaited<ReturnType<typeof foldersOf>>[number];

/** All that the page shows, beside the graph. */
export type Site = Awaited<ReturnType<typeof siteOf>>;

const MOST_FOLDERS = 2000;
const MOST_FILES = 20_000;

/** Inside a read. With features among the records, it has the pathways even without `flows`. */
export async function siteOf(
  workspace: Workspace,
  snapshot: Snapshot,
  refs: string[],
  flows: boolean,
) {
  const problems = await snapshot.findings();
  const records = await mapInTurn(
    refs.filter((ref) => pathOfRecord(snapshot, ref)),
    (ref) => siteRecord(snapshot, ref),
  );
  const view = await snapshot.view();
  const documents = records.flatMap(({ path }) =>
    isProse(path) && view.tree.files.has(path) ? path : [],
  );
  const texts = new Map(readTexts(view, unique(documents), []));
  for (const record of records)
    record.text = frontMatterOf(texts.get(record.path) ?? '').whole + record.text;
  const isOfFlows = ({ kind, links }: SiteRecord) =>
    kind === 'feature' || links.some(({ ref }) => ref.startsWith('entry:'));
  const traced = flows || records.some(isOfFlows) ? await snapshot.flows() : undefined;
  const annotate = traced && (await annotatorOf(snapshot.db, view, traced));
  const features = traced ? storedFeatures(snapshot, traced) : [];
  await snapshot.complete();
  const paths = new PathList(snapshot).all();
  const folders = unique(paths.flatMap(enclosingFolders)).filter(
    (path) => !/(^|\/)(\.recon|node_modules|vendor)(\/|$)/.test(path),
  );
  return {
    name: basename(workspace.repository.top),
    /** What comes before a path in its address on the repository's host. */
    source: webAddressOf(workspace.repository, workspace.seen?.head),
    records,
    folders: await foldersOf(snapshot, folders, records, await recentCommits(workspace)),
    problems,
    debts: await knownViolations(snapshot),
    stale: await staleRecords(workspace, await snapshot.knowledge()),
    pathways: (traced?.pathways ?? []).map(
      (pathway): PathwayView => ({
        ...pathwayView(pathway),
        annotations: annotate?.(pathway),
      }),
    ),
    /** By their refs: the ids of each feature's pathways, and the refs of its parts and of what governs it. */
    features: Object.fromEntries(
      await mapInTurn(
        features,
        async (feature) =>
          [
            `feature:${feature.id}`,
            {
              pathways: feature.pathways.map(({ id }) => id),
              parts: features
                .filter(({ parent }) => parent === feature.id)
                .map(({ id }) => `feature:${id}`),
              governs: (await decisionsFor(snapshot, feature)).map(({ ref }) => ref),
            },
          ] as const,
      ),
    ),
    /** The entry points by their refs, with the refs of what governs each. */
    entries: Object.fromEntries(
      await mapInTurn(
        traced?.entries ?? [],
        async ({ ref, label, file, line }) =>
          [
            ref,
            {
              label,
              file,
              line,
              governs: (await tiesTo(snapshot, [ref])).map(({ record }) => record),
            },
          ] as const,
      ),
    ),
    /** Each list of records that governs some files, nearest first, with those files. */
    files: await filesOf(snapshot, paths, records, await linkedEntries(snapshot, false)),
    /** How many are past the page's limits. */
    omitted: {
      folders: Math.max(0, folders.length - MOST_FOLDERS),
      files: Math.max(0, paths.length - MOST_FILES),
    },
  };
}

async function filesOf(
  snapshot: Snapshot,
  paths: string[],
  records: SiteRecord[],
  entries: EntryCode[],
) {
  const positions = new Map(records.map(({ ref }, at) => [ref, at]));
  const tiesOf = await tiesFinder(snapshot);
  const governed = await mapInTurn(paths.slice(0, MOST_FILES), async (path) => ({
    path,
    governs: tiesOf(await refsCoveringFile(snapshot, path, entries)).flatMap(
      ({ record }) => positions.get(record) ?? [],
    ),
  }));
  return [...groupBy(governed, ({ governs }) => String(governs)).values()].flatMap((same) =>
    same[0]?.governs.length
      ? { governs: same[0].governs, paths: same.map(({ path }) => path) }
      : [],
  );
}

async function siteRecord(snapshot: Snapshot, ref: string) {
  const shown = await shownRecord(snapshot, ref);
  const { kind, title, label, created, superseded, status, document, path, reasoning } = shown;
  const link = async (
    relation: string,
    direction: SiteLink['direction'],
    to: string,
    state: string,
  ): Promise<SiteLink> => {
    const [symbol] = to.startsWith('symbol:') ? await symbolsAt(snapshot, to) : [];
    const place = symbol?.file ?? (to.startsWith('glob:') ? undefined : placeOf(splitRef(to)));
    return { relation, direction, ref: to, state, path: place, line: symbol?.line_start };
  };
  return {
    ref,
    kind,
    title,
    label: kind === 'feature' ? (textAt(shown.fields, 'code') ?? null) : label,
    /** For an upstream's record: where it comes from. */
    upstream: shown.upstream,
    created,
    status: superseded ? 'superseded' : status || 'active',
    path: document ?? path,
    /** Its prose, after any front matter. The page gets it as HTML. */
    text: reasoning,
    components: await componentsIn(snapshot, ref),
    links: [
      ...(await mapInTurn(shown.outgoing, ({ relation, to, state, moved_to }) =>
        link(relation, 'out', moved_to ?? to.ref, state),
      )),
      ...(await mapInTurn(shown.incoming, ({ relation, from }) =>
        link(relation, 'in', from.ref, 'resolved'),
      )),
    ],
    rules: shown.evidence.map(
      ({ summary, check, state, message, hits, hit_count, known_left, known_hits }) => ({
        text: [summary, check && describeCheck(check)].filter(Boolean).join(': '),
        state,
        message: hits.length > 0 ? '' : message,
        hits,
        hit_count,
        known_hits,
        known: check ? countOfKnown(check) : 0,
        known_left,
      }),
    ),
  };
}

async function foldersOf(
  snapshot: Snapshot,
  folders: string[],
  records: SiteRecord[],
  commits: string[][],
) {
  const positions = new Map(records.map(({ ref }, at) => [ref, at]));
  const among = (ties: Tie[]) => ties.flatMap(({ record }) => positions.get(record) ?? []);
  const mentions = groupBy(
    await mentionsOfCode(
      snapshot,
      folders.map((path) => `package:${path}`),
    ),
    ({ via }) => via,
  );
  const touched = groupBy(
    commits.flatMap((changed) => [
      ...new Set(changed.flatMap((folder) => [folder, ...enclosingFolders(folder)])),
    ]),
    String,
  );
  const tiesOfFolder = await folderTies(snapshot);
  const depthOf = (path: string) => path.split('/').length;
  return mapInTurn(
    folders
      .toSorted((a, b) => depthOf(a) - depthOf(b))
      .slice(0, MOST_FOLDERS)
      .sort(),
    async (path) => {
      const { governs, inside, rejected } = await tiesOfFolder(path);
      const ties = [...governs, ...inside, ...rejected];
      return {
        path,
        commits: touched.get(path)?.length ?? 0,
        governs: among(governs),
        inside: among(inside),
        rejected: among(rejected),
        mentioned: (mentions.get(`package:${path}`) ?? [])
          .filter(({ ref, governs }) => governs && !ties.some(({ record }) => record === ref))
          .flatMap(({ ref }) => positions.get(ref) ?? []),
        /** The code through which each of the first three is tied to it. */
        via: Object.fromEntries(
          ties.flatMap((tie) => among([tie]).map((at) => [at, tie.via] as const)),
        ),
      };
    },
  );
}
