import { isBlob } from '../../git/tree.ts';
import { isWithin } from '../../platform/paths.ts';
import type { Log } from '../../records/config.ts';
import { homeOf, importedBy, isGuideName } from '../../records/documents/guides.ts';
import { idOfDocument, kindOfLog } from '../../records/documents/log-records.ts';
import {
  asideIn,
  findGuides,
  findLogs,
  isDocument,
  isProse,
  logAt,
  logOf,
  looksLogged,
  numberedFolders,
} from '../../records/documents/logs.ts';
import { isReconPath } from '../../records/record-paths.ts';
import { slugOf } from '../../records/slug.ts';
import { readTexts } from '../../snapshot/tree/texts.ts';
import type { TreeView } from '../../snapshot/tree/tree-view.ts';
import { readDocuments } from './documents.ts';

/** Reads those of some files that would be documents if the config listed these logs. */
function readAsLogs({ facts, tree, config }: TreeView, documents: Log[], paths: string[]) {
  return readDocuments(
    { facts, tree, config: { ...config, documents } },
    paths.filter((path) => logOf(documents, path) && isBlob(tree.files.get(path) ?? '')),
  );
}

/** The usual folders, if they hold a record or something that was meant as one. */
export async function logsIn(view: TreeView): Promise<Log[]> {
  const own = view
    .filesBelow('.')
    .filter(
      (path) =>
        (isProse(path) || isGuideName(path)) && !view.exclusionOf(path) && !view.isGenerated(path),
    );
  const files = new Map(own.map((path) => [path, view.tree.files.get(path) ?? '']));
  const [logs, guides] = [findLogs(files), findGuides(files)];
  const named = [
    ...logs,
    ...guides,
    ...importedGuides(view, guides).filter(({ path }) => files.has(path) && !logOf(logs, path)),
  ];
  const numbered = numberedFolders(own)
    .filter((folder) => !named.some(({ path }) => isWithin(path, folder) || isWithin(folder, path)))
    .map(logAt);
  const documents = [...named, ...numbered];
  const { logged, errors } = await readAsLogs(view, documents, own);
  return documents.filter((log) => {
    const inside = logged.filter(({ path }) => isWithin(path, log.path));
    if (numbered.includes(log))
      return inside.filter(({ hasStatus }) => hasStatus).length * 2 > inside.length;
    return (
      inside.length > 0 ||
      (log.kind !== 'guide' && errors.some(({ path }) => isWithin(path, log.path)))
    );
  });
}

/** A host loads the files that a guide pulls in, and those that they do, for that guide's folder. */
function importedGuides(view: TreeView, guides: Log[]): Log[] {
  const folders = new Map(guides.map(({ path }) => [path, homeOf(path)]));
  for (const [path, folder] of folders)
    for (const [, text] of readTexts(view, view.tree.files.has(path) ? [path] : [], []))
      for (const other of importedBy(path, text))
        if (!folders.has(other) && !isGuideName(other)) folders.set(other, folder);
  return [...folders]
    .slice(guides.length)
    .map(([path, folder]) => ({ path, kind: 'guide', folder }));
}

/** The files that look like guides or documents and are no records, each with the reason. */
export async function skippedIn(
  view: TreeView,
  adopted: Set<string>,
): Promise<{ path: string; reason: string }[]> {
  const { tree, config } = view;
  const isCandidate = (path: string) =>
    isGuideName(path) ||
    looksLogged(path) ||
    (isProse(path) && config.documents.some((log) => isWithin(path, log.path)));
  const paths = view.filesBelow('.').filter((path) => !isReconPath(path) && isCandidate(path));
  const documents = [...config.documents, ...paths.filter(isGuideName).map(logAt)];

  const { errors, skipped } = await readAsLogs(view, documents, paths);
  const reasonOf = (path: string): string => {
    const twin = [...adopted].find((other) => tree.files.get(other) === tree.files.get(path));
    if (!isBlob(tree.files.get(path) ?? '')) return 'it is a symbolic link, or is not checked out';
    if (twin) return `it is a copy of ${twin}`;
    if (view.exclusionOf(path) || view.isGenerated(path))
      return `it is ${view.exclusionOf(path) ?? 'generated or vendored'}`;
    if (!isGuideName(path) && !isDocument(path))
      return 'its name is that of an index or a template';
    const aside = !isGuideName(path) && asideIn(path);
    return `it ${aside ? `lies in ${aside}` : 'is in no listed log'}; name it to adopt it`;
  };
  const faults = new Map(
    errors.map(({ path, error }) => [path, `line ${error.line} does not load: ${error.message}`]),
  );
  return paths
    .filter((path) => !adopted.has(path))
    .map((path) => ({ path, reason: faults.get(path) ?? skipped.get(path) ?? reasonOf(path) }));
}

/** Logs whose documents have the same names get a prefix each, from the folder that tells them apart. */
export function withPrefixes(view: TreeView, known: Log[], added: Log[], refs: string[]): Log[] {
  const taken = new Set(refs);
  const prefixes = new Set(known.map(({ prefix }) => prefix));
  return added
    .toSorted((a, b) => a.path.split('/').length - b.path.split('/').length)
    .map((log) => {
      const refsOf = (one: Log) =>
        view
          .filesBelow(log.path)
          .filter((path) => logOf([one], path) && logOf(added, path) === log)
          .map((path) => `${kindOfLog(log).name}:${idOfDocument(one, path)}`);
      const words = log.path
        .split('/')
        .map(slugOf)
        .filter(
          (word) => !/^(docs?|adrs?|decisions|rules|instructions|architecture|src|)$/.test(word),
        );
      const choices = [
        undefined,
        ...words.map((_, at) => words.slice(-at - 1).join('-')),
        slugOf(log.path),
      ];
      const prefix = choices.find(
        (one) =>
          (!one || !prefixes.has(one)) &&
          !refsOf({ ...log, prefix: one }).some((ref) => taken.has(ref)),
      );
      prefixes.add(prefix);
      for (const ref of refsOf({ ...log, prefix })) taken.add(ref);
      return { ...log, prefix };
    });
}
