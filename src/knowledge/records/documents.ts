import type { Tree } from '../../git/tree.ts';
import { compareText, groupBy, lazy, remember, unique } from '../../platform/collections.ts';
import { decode } from '../../platform/encoding.ts';
import { MAX_RECORD_BYTES, MAX_RECORD_EDGES } from '../../platform/limits.ts';
import { cleanPath, folderOf } from '../../platform/paths.ts';
import { didYouMean } from '../../platform/suggest.ts';
import type { Log } from '../../records/config.ts';
import { type EdgeBetween, edgesBetween } from '../../records/documents/between.ts';
import { anchorOf, isPointer, sectionsIn } from '../../records/documents/guides.ts';
import {
  declaredRefs,
  documentReader,
  idOfDocument,
  kindOfLog,
  type Logged,
  withoutNotes,
} from '../../records/documents/log-records.ts';
import { folderOfLog, logOf } from '../../records/documents/logs.ts';
import { edgesOf } from '../../records/edges.ts';
import { listAt, textAt } from '../../records/fields.ts';
import { type LoadedRecord, type Note, refOfRecord } from '../../records/record.ts';
import { isReconPath } from '../../records/record-paths.ts';
import { splitRef } from '../../records/refs.ts';
import { slugOf } from '../../records/slug.ts';
import type { TreeView } from '../../snapshot/tree/tree-view.ts';
import { type BrokenFile, brokenAt, type Records, refAtPath } from './load-records.ts';

/** Records with the documents of a tree among them. */
export interface Joined extends Records {
  /** The refs of the records that have a document, or should have. */
  documented: Set<string>;
  /** Some YAML file names a document that is no longer at that path, so history has a say. */
  followsHistory: boolean;
}

export function documentOf({ data }: Pick<LoadedRecord, 'data'>): string | undefined {
  const written = textAt(data, 'document');
  return written && (cleanPath(written) ?? written);
}

/** The paths of the documents in a tree's logs. */
function documentPaths(view: TreeView): string[] {
  const logs = view.config.documents;
  return unique(logs.flatMap(({ path }) => view.filesBelow(path))).filter(
    (path) => logOf(logs, path) && !view.tree.files.get(path)?.startsWith('link:'),
  );
}

/** Adds every document of a tree. `yaml` must have all the records that name one. */
export async function joinDocuments(view: TreeView, yaml: Records): Promise<Joined> {
  const citing = yaml.loaded.filter((record) => citedSection(view, record));
  const claiming = yaml.loaded
    .filter((record) => documentOf(record) && !citing.includes(record))
    .sort((a, b) => compareText(a.path, b.path));
  const joined: Joined = {
    loaded: yaml.loaded.filter((record) => !documentOf(record)),
    broken: [...yaml.broken],
    documented: new Set([...claiming, ...citing].map(refOfRecord)),
    followsHistory: claiming.some((record) => !view.tree.files.has(documentOf(record) ?? '')),
  };
  for (const record of citing) {
    const found = await withSection(view, record);
    if ('kind' in found) joined.loaded.push(found);
    else joined.broken.push(found);
  }
  if (claiming.length + view.config.documents.length === 0) return joined;
  const fail = (file: BrokenFile) => {
    joined.broken.push(file);
    joined.documented.add(file.ref ?? '');
  };
  const owners = await ownersOf(view, claiming, joined);
  const { logged, errors } = await readDocuments(
    view,
    unique([...documentPaths(view), ...owners.keys()]),
    owners,
  );
  const taken = new Map(
    [...view.tree.files.keys()].filter(isReconPath).map((path) => [refAtPath(path), path]),
  );
  const refOf = (document: Pick<Logged, 'kind' | 'id' | 'path'>) =>
    refOfRecord(owners.get(document.path) ?? document);
  const edges = groupBy(
    edgesBetween(logged).flatMap((edge) => overruled(edge, owners, refOf)),
    ({ from }) => from,
  );
  for (const document of [...logged, ...errors].sort((a, b) => compareText(a.path, b.path))) {
    const { path } = document;
    const [ref, owner] = [refOf(document), owners.get(path)];
    const rival = owner ? undefined : taken.get(ref);
    if (rival) {
      const advice = isReconPath(rival)
        ? `give that file "document: ${path}", or rename it`
        : 'rename one, or give one log a "prefix" in the config';
      // Its record's own file says what is wrong.
      if (!yaml.broken.some((file) => file.ref === ref))
        fail({
          path,
          ref: `document:${path}`,
          line: 1,
          message: `${rival} has the same id; ${advice}`,
        });
      continue;
    }
    taken.set(ref, owner?.path ?? path);
    joined.documented.add(ref);
    if ('error' in document) fail({ path, ref, ...document.error });
    else
      joined.loaded.push(
        recordOf(
          document,
          owner,
          (edges.get(document) ?? []).map((edge) => ({ ...edge, to: refOf(edge.to) })),
          (place) => view.filesBelow(place).length > 0,
        ),
      );
  }
  return joined;
}

/** What a person has recorded of either document wins over an edge that was read from their text. */
function overruled(
  edge: EdgeBetween,
  owners: Map<string, LoadedRecord>,
  refOf: (document: Logged) => string,
): EdgeBetween[] {
  const { from, to, relation } = edge;
  const [newer = {}, older = {}] = [from, to].map(({ path }) => owners.get(path)?.data);
  const isSettled =
    listAt(newer, 'unlinked').includes(refOf(to)) ||
    listAt(older, 'unlinked').includes(refOf(from)) ||
    edgesOf(newer).some(
      (own) => own.to === refOf(to) && /^(supersedes|amends)$/.test(own.relation),
    );
  if (!isSettled) return [{ ...edge, relation: older.status === 'active' ? 'amends' : relation }];
  to.doubts = to.doubts.filter(({ status }) => status !== 'disputed');
  return [];
}

/** For `document: AGENTS.md#errors`. */
export function citedSection({ tree }: Pick<TreeView, 'tree'>, record: Pick<LoadedRecord, 'data'>) {
  const written = documentOf(record) ?? '';
  const [, path, anchor] = /^(.+)#([^#/]+)$/.exec(written) ?? [];
  return path && anchor && !tree.files.has(written) ? { path, anchor } : undefined;
}

/** A record that cites a section has that section's heading and text, unless it has its own. */
async function withSection(
  view: TreeView,
  record: LoadedRecord,
): Promise<LoadedRecord | BrokenFile> {
  const { path = '', anchor = '' } = citedSection(view, record) ?? {};
  const document = view.tree.files.has(path)
    ? (await view.facts.all('document', view.tree, [path])).get(path)
    : undefined;
  const sections =
    document && !('error' in document)
      ? sectionsIn(document.text, document.textLine, document.headings, true)
      : [];
  const section = sections.find((one) => one.anchor === anchorOf(anchor));
  if (section) {
    const own = {
      title: section.heading,
      [record.kind.proseKeys[0] ?? '']: section.text || undefined,
    };
    return { ...record, data: { ...own, ...record.data } };
  }
  const message = document
    ? `${path} has no section "${anchor}".${didYouMean(
        anchor,
        sections.map((one) => one.anchor),
      )}`
    : `its document ${path} is gone.`;
  const note = { line: record.lines.document ?? 1, message };
  if (record.data.title !== undefined) return { ...record, warnings: [...record.warnings, note] };
  return brokenAt(record, 'document', `${message} Correct that, or give it a title`);
}

/** Kubernetes and others keep a document's status in a YAML file of its folder. */
function statusBeside(tree: Tree, files: Map<string, string[]>, path: string): string | undefined {
  const beside = (files.get(folderOf(path)) ?? []).slice(0, 5);
  const texts = [...tree.read(beside, MAX_RECORD_BYTES)].map(([, content]) =>
    'unread' in content ? '' : decode(content),
  );
  return /^status:[ \t]*["']?(\w[\w -]*)/im.exec(texts.join('\n'))?.[1];
}

/** Rule files in different subfolders may share a name. The later ones then go by their folders too. */
function withDistinctIds(log: Log | undefined, documents: Logged[]): Logged[] {
  const taken = new Set<string>();
  return documents.map((document) => {
    const isTwin = log?.kind === 'pattern' && taken.has(document.id);
    taken.add(document.id);
    return isTwin
      ? {
          ...document,
          id: `${slugOf(folderOf(document.path).slice(log.path.length))}-${document.id}`,
        }
      : document;
  });
}

/** Document → the YAML record that names it, or named it before it was renamed. */
async function ownersOf(view: TreeView, claiming: LoadedRecord[], joined: Joined) {
  const pathOf = (record: LoadedRecord) => documentOf(record) ?? '';
  const isThere = (path: string) => view.tree.files.has(path) && !isReconPath(path);
  const lost = claiming
    .map(pathOf)
    .filter(
      (path) => !view.tree.files.has(path) && cleanPath(path) === path && !path.includes('\0'),
    );
  const moves = await followDocuments(view, lost);
  const owners = new Map<string, LoadedRecord>();
  for (const record of claiming) {
    const path = moves.get(pathOf(record)) ?? pathOf(record);
    const other = owners.get(path);
    if (isThere(path) && !other) owners.set(path, record);
    else if (!other && record.data.title !== undefined) joined.loaded.push(record);
    else {
      const message = other
        ? `${other.path} has the same document`
        : `its document ${path} is gone; delete this file too, or give it a title`;
      joined.broken.push(brokenAt(record, 'document', message));
    }
  }
  return owners;
}

/** Old path → new path, for those that were renamed. */
export async function followDocuments(
  view: TreeView,
  gone: string[],
): Promise<Map<string, string>> {
  if (gone.length === 0) return new Map();
  const { followAll } = await import('../../refs/moves/follow.ts');
  const states = await followAll(
    view,
    gone.map((path) => `file:${path}`),
    async (ref) => view.tree.files.has(splitRef(ref).target),
  );
  const moved = [...states].filter(([, { state }]) => state === 'moved');
  return new Map(moved.map(([ref, { target }]) => [splitRef(ref).target, splitRef(target).target]));
}

/** Some documents of a tree, by the logs of `config`. A note beside the documents is left out, unless a record names it. */
export async function readDocuments(
  { facts, tree, config }: Pick<TreeView, 'facts' | 'tree' | 'config'>,
  paths: string[],
  owners = new Map<string, LoadedRecord>(),
) {
  const read = documentReader(config.statusWords);
  const documents = await facts.all('document', tree, paths);
  const yamlFiles = lazy(() =>
    groupBy(
      [...tree.files.keys()].filter((path) => /\.ya?ml$/.test(path)),
      folderOf,
    ),
  );
  const logs = new Map<Log | undefined, Logged[]>();
  /** Path → why it is no record. */
  const skipped = new Map<string, string>();
  const errors: (Pick<Logged, 'kind' | 'id' | 'path'> & { error: Note })[] = [];
  for (const [path, document] of [...documents].sort(([a], [b]) => compareText(a, b))) {
    const listed = logOf(config.documents, path);
    const log = {
      path,
      ...listed,
      kind: listed?.kind === 'guide' ? 'guide' : (owners.get(path)?.kind.name ?? listed?.kind),
    };
    // Teams leave empty guides about, and such a file has no convention to lose.
    if ('isEmpty' in document && log.kind === 'guide' && !owners.get(path))
      skipped.set(path, 'it is empty');
    else if ('error' in document)
      errors.push({ ...document, path, kind: kindOfLog(log), id: idOfDocument(log, path) });
    else if (
      (log.kind === 'guide' ? isPointer(document.text) : document.isStub) &&
      !owners.get(path)
    )
      skipped.set(path, 'it only points to another file');
    else
      remember(logs, listed, () => []).push(
        read(
          log,
          path,
          document,
          folderOfLog(path) === folderOf(path) ? undefined : statusBeside(tree, yamlFiles(), path),
        ),
      );
  }
  const logged = [...logs].flatMap(([listed, all]) => {
    const log = withDistinctIds(listed, all);
    const kept = new Set(withoutNotes(log));
    for (const { path } of log.filter((one) => !kept.has(one) && !owners.get(one.path)))
      skipped.set(path, 'it has neither a number nor a status, as the others of its log do');
    return log.filter(({ path }) => !skipped.has(path));
  });
  return { logged, errors, skipped };
}

export function recordOf(
  { kind, id, data, globs, links: _, hasStatus: __, ...part }: Logged,
  owner?: LoadedRecord,
  between: { relation: string; to: string; line: number }[] = [],
  exists = (_: string) => false,
): LoadedRecord {
  const unlinked = listAt(owner?.data ?? {}, 'unlinked');
  const declared = [...declaredRefs(globs, exists), ...between]
    .filter(({ to }) => !unlinked.includes(to))
    .slice(0, MAX_RECORD_EDGES);
  const own = listAt(owner?.data ?? {}, 'edges');
  const edges = [
    ...own,
    ...declared.map(({ relation, to }) => ({ relation, to, source: 'declared' })),
  ];
  const doubts = part.doubts.filter(({ status }) => owner?.data.status === undefined || !status);
  return {
    kind,
    id: owner?.id ?? id,
    path: owner?.path ?? part.path,
    data: {
      document: part.path,
      ...data,
      ...owner?.data,
      edges: edges.length > 0 ? edges : undefined,
    },
    lines: {
      ...(owner ? owner.lines : part.lines),
      ...Object.fromEntries(declared.map(({ line }, at) => [`edges.${own.length + at}`, line])),
    },
    warnings: owner?.warnings ?? [],
    document: { ...part, doubts, own: owner?.data },
  };
}
