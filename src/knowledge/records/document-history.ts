import type { FileChange, Tree } from '../../git/tree.ts';
import { logOf } from '../../records/documents/logs.ts';
import type { LoadedRecord } from '../../records/record.ts';
import { splitRef } from '../../records/refs.ts';
import { Change } from '../../refs/moves/successors.ts';
import type { TreeView } from '../../snapshot/tree/tree-view.ts';
import { readDocuments, recordOf } from './documents.ts';

export type Versions = [before: LoadedRecord | undefined, after: LoadedRecord | undefined];

/** A record with the path of its document. */
export interface Documented {
  ref: string;
  title: string;
  path: string;
}

/** Gives the versions of the documents in each change, which must come newest first. A renamed one keeps today's id. */
export function documentHistory({ facts, config }: TreeView, documented: Documented[]) {
  const ids = new Map(documented.map(({ ref, path }) => [path, splitRef(ref).target]));
  return async (all: FileChange[], old: Tree, now: Tree): Promise<Versions[]> => {
    const changes = all.filter(({ path }) => ids.has(path) || logOf(config.documents, path));
    const read = async (tree: Tree) => {
      const paths = changes.map(({ path }) => path).filter((path) => tree.files.has(path));
      const { logged, errors } = await readDocuments({ facts, tree, config }, paths);
      return { records: new Map(logged.map((one) => [one.path, recordOf(one)])), errors };
    };
    const [before, after] = [await read(old), await read(now)];
    const change = new Change(facts, changes, { before: old, after: now }, () => true);
    const origins = new Map<string, string>();
    for (const { path } of changes.filter((one) => !one.after)) {
      const { successor } = await change.successorOf(`file:${path}`);
      if (successor) origins.set(splitRef(successor).target, path);
    }
    const skipped = new Set([
      ...origins.values(),
      ...[...before.errors, ...after.errors].map(({ path }) => path),
    ]);
    return changes.flatMap(({ path }): Versions[] => {
      const origin = origins.get(path) ?? path;
      const pair = [before.records.get(origin), after.records.get(path)];
      const id = ids.get(path) ?? (pair[1] ?? pair[0])?.id;
      if (id === undefined || skipped.has(path) || !pair.some(Boolean)) return [];
      ids.set(origin, id);
      return [[pair[0] && { ...pair[0], id }, pair[1] && { ...pair[1], id }]];
    });
  };
}
