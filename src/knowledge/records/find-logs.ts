import { isBlob } from '../../git/tree.ts';
import { isWithin } from '../../platform/paths.ts';
import type { Log } from '../../records/config.ts';
import { idOfDocument, kindOfLog } from '../../records/documents/log-records.ts';
import {
  findGuides,
  findLogs,
  isProse,
  logAt,
  logOf,
  numberedFolders,
} from '../../records/documents/logs.ts';
import { slugOf } from '../../records/slug.ts';
import type { TreeView } from '../../snapshot/tree/tree-view.ts';
import { readDocuments } from './documents.ts';

/** The usual folders, if they hold a record or something that was meant as one. */
export async function logsIn(view: TreeView): Promise<Log[]> {
  const own = view
    .filesBelow('.')
    .filter((path) => isProse(path) && !view.exclusionOf(path) && !view.isGenerated(path));
  const files = new Map(own.map((path) => [path, view.tree.files.get(path) ?? '']));
  const named = [...findLogs(files), ...findGuides(files)];
  const numbered = numberedFolders(own)
    .filter((folder) => !named.some(({ path }) => isWithin(path, folder) || isWithin(folder, path)))
    .map(logAt);
  const documents = [...named, ...numbered];
  const { logged, errors } = await readDocuments(
    { ...view, config: { ...view.config, documents } },
    own.filter((path) => logOf(documents, path) && isBlob(files.get(path) ?? '')),
    new Map(),
  );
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
