import { languageOf } from '../../code/languages.ts';
import { changesBetween, type FileChange, type Tree } from '../../git/tree.ts';
import { mayBeMisplaced, misplacedRecords } from '../../knowledge/records/misplaced.ts';
import { EXCEPT } from '../../platform/glob.ts';
import { CONFIG_PATH, isReconPath, RECON_FOLDER } from '../../records/record-paths.ts';
import { redirectsImports } from '../../rules/reach.ts';
import type { Facts } from '../../snapshot/facts/facts.ts';
import { isAttributesFile, isMarker } from '../../snapshot/tree/generated.ts';
import { type LoadedConfig, loadConfig, sightOf, TreeView } from '../../snapshot/tree/tree-view.ts';
import { readJson, readMetadata, writeJson, writeMetadata } from '../../sqlite/index-file.ts';
import type { Numbering } from '../../sqlite/numbers.ts';
import { type Db, IndexVoid } from '../../sqlite/sqlite.ts';
import { type Deferring, pendingCode } from '../model/pending.ts';
import { indexedFiles, storeFiles } from '../queries/surroundings.ts';
import { changedRecords } from './changed-records.ts';
import { noteChangedComments } from './citation-tables.ts';
import { noteChangedCode, readCode } from './read-code.ts';
import { updateRecords } from './record-tables.ts';
import { updateStates } from './state-tables.ts';

/**
 * Makes the index fit a tree, within the caller's transaction:
 * tree → facts → tables → ref states → evidence. Returns how many files had changed.
 */
export async function applyTree(
  db: Db,
  openNumbers: () => Numbering,
  facts: Facts,
  tree: Tree,
  defers: Deferring,
): Promise<number> {
  const files = changesBetween(indexedFiles(db), tree.files);
  const paths = files.map(({ path }) => path);
  const oldConfig = readJson<LoadedConfig>(db, 'config');
  const config =
    oldConfig &&
    !paths.some((path) => path === CONFIG_PATH || isAttributesFile(path) || isMarker(path))
      ? oldConfig
      : await loadConfig(facts, tree);
  const view = new TreeView(facts, tree, config);
  const everything = !oldConfig || sightOf(config) !== sightOf(oldConfig);
  // Code that was pending before may be in the hands of a background process.
  const readsCode = defers === 'no code' && pendingCode(db).length === 0;
  if (readsCode && !oldConfig)
    await facts.begin(
      'outline',
      tree,
      paths.filter((path) => view.isIndexed(path)),
    );
  if (config !== oldConfig) storeConfig(db, config);
  if (files.length > 0) storeFiles(db, tree.files);
  if (paths.some(mayBeMisplaced)) storeMisplaced(db, view);

  await noteChangedCode(
    db,
    view,
    everything && oldConfig ? [...new Set([...paths, ...tree.files.keys()])] : paths,
    defers,
  );

  // A migration depends on the format, and that of the first on the names that the tree has.
  const isReadAnew =
    config.data.format !== oldConfig?.data.format || paths.some((path) => path.includes(EXCEPT));
  const { refs: records, records: loaded } = await changedRecords(
    db,
    view,
    isReadAnew ? [...new Set([...paths, ...view.filesBelow(RECON_FOLDER)])] : paths,
  );
  let mentioned = new Set<string>();
  if (records.size > 0) {
    const numbers = openNumbers();
    try {
      if ((readMetadata(db, 'numbers') ?? numbers.epoch) !== numbers.epoch) {
        throw new IndexVoid('The numbers were lost or replaced');
      }
      writeMetadata(db, 'numbers', numbers.epoch);
      mentioned = updateRecords(db, numbers, records, loaded);
    } finally {
      numbers.close();
    }
  }

  const pending = readsCode ? pendingCode(db) : [];
  if (pending.length > 0) await readCode(db, view, pending);
  await noteChangedComments(db, view, paths, everything || paths.includes(CONFIG_PATH), defers);
  if (oldConfig) await noteLostNames(db, facts, files);
  await updateStates(db, view, {
    files,
    records,
    mentioned,
    everything,
    runsChecks: defers !== 'everything' && oldConfig !== undefined,
  });
  if (files.length + records.size > 0) advance(db, 'generation');
  if (everything || files.some(reshapes)) advance(db, 'layout');
  advance(db, 'syncs');
  return files.length;
}

function advance(db: Db, counter: string): void {
  writeMetadata(db, counter, `${Number(readMetadata(db, counter) ?? 0) + 1}`);
}

/** Whether a change can alter where the imports of other files lead. Where imports name declarations, any edit can. */
function reshapes(change: FileChange): boolean {
  const { path, before, after } = change;
  return (
    !isReconPath(path) &&
    (!before ||
      !after ||
      languageOf(path)?.imports?.heads !== undefined ||
      redirectsImports(change))
  );
}

function storeConfig(db: Db, config: LoadedConfig): void {
  writeJson(db, 'config', config);
  db.run('DELETE FROM record_errors WHERE path = ?', CONFIG_PATH);
  if (!config.error) return;
  db.run(
    'INSERT INTO record_errors VALUES (?, NULL, ?, ?)',
    CONFIG_PATH,
    config.error.line,
    config.error.message,
  );
}

function storeMisplaced(db: Db, view: TreeView): void {
  db.run('DELETE FROM record_errors WHERE ref IS NULL AND path <> ?', CONFIG_PATH);
  for (const { path, line, message } of misplacedRecords(view).filter(({ isError }) => isError)) {
    db.run('INSERT INTO record_errors VALUES (?, NULL, ?, ?)', path, line, message);
  }
}

const MOST_LOST = 100;

/** Notes the names in guides that a change may have made stale. A hook looks into those alone, which takes no long walk. */
async function noteLostNames(db: Db, facts: Facts, files: FileChange[]): Promise<void> {
  const names = db.column<string>(
    `SELECT DISTINCT name FROM document_names WHERE owner > 'pattern:' AND owner < 'pattern;'`,
  );
  if (names.length === 0 || files.length === 0) return;
  const { lostBy, mayBeLost } = await import('../../knowledge/mentions/lost.ts');
  const lost = await lostBy(facts, files);
  const stamp = readMetadata(db, 'syncs');
  const fresh = names.filter((name) => mayBeLost(lost, name)).map((name) => `${stamp} ${name}`);
  if (fresh.length > 0)
    writeJson(
      db,
      'lost names',
      [...(readJson<string[]>(db, 'lost names') ?? []), ...fresh].slice(-MOST_LOST),
    );
}
