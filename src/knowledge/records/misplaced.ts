import { uniqueBy } from '../../platform/collections.ts';
import { nearWords } from '../../platform/suggest.ts';
import { KINDS } from '../../records/kinds.ts';
import {
  CONFIG_PATH,
  isReconPath,
  locateRecord,
  RECON_FOLDER,
} from '../../records/record-paths.ts';
import type { TreeView } from '../../snapshot/tree/tree-view.ts';
import type { BrokenFile } from './load-records.ts';

export interface Misplaced extends BrokenFile {
  /** Records that were surely meant to count are hidden. The others may be examples or another project's. */
  isError: boolean;
}

export function mayBeMisplaced(path: string): boolean {
  return path.includes(RECON_FOLDER) && !locateRecord(path);
}

/** Places that look as if they hold records, but that Recon does not read. */
export function misplacedRecords(view: TreeView): Misplaced[] {
  const { files } = view.tree;
  const folders = KINDS.map(({ folder }) => folder);
  const isSetUp = files.has(CONFIG_PATH);
  const found = [...files.keys()].filter(mayBeMisplaced).flatMap((path): Misplaced[] => {
    const at = (place: string, message: string, isError: boolean) => [
      { path: place, ref: null, line: 1, message, isError },
    ];
    const [, folder = ''] = path.split('/');
    const kind = /^(link|repo):/.exec(files.get(path) ?? '')?.[1];
    if (kind && (path === RECON_FOLDER || (isReconPath(path) && folders.includes(folder)))) {
      const what = kind === 'link' ? 'a symbolic link' : 'another repository';
      return at(
        path,
        `it is ${what}, and Recon reads no records through one; make it a folder`,
        true,
      );
    }
    if (isReconPath(path)) {
      const [meant] = folders.includes(folder) ? [] : nearWords(folder, folders);
      const hides = meant && locateRecord(path.replace(`/${folder}/`, `/${meant}/`));
      return hides
        ? at(
            `${RECON_FOLDER}/${folder}`,
            `records are read from ${RECON_FOLDER}/${meant}; rename this folder`,
            false,
          )
        : [];
    }
    const start = path.indexOf(`/${RECON_FOLDER}/`);
    if (start < 0 || !locateRecord(path.slice(start + 1)) || view.exclusionOf(path)) return [];
    const advice = 'move its records there, or list it under "exclude" in the config';
    return at(
      `${path.slice(0, start)}/${RECON_FOLDER}`,
      `only the top level's ${RECON_FOLDER} is read; ${advice}`,
      !isSetUp,
    );
  });
  return uniqueBy(found, ({ path }) => path);
}
