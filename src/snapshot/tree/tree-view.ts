import { formatOfFile, languageOf } from '../../code/languages.ts';
import type { Tree } from '../../git/tree.ts';
import { lazy, remember } from '../../platform/collections.ts';
import { messageOf, ReconError } from '../../platform/errors.ts';
import { compileGlob, compileGlobs } from '../../platform/glob.ts';
import { folderOf, isWithin } from '../../platform/paths.ts';
import { type Config, configOf, FORMAT, formatOf } from '../../records/config.ts';
import { logOf } from '../../records/documents/logs.ts';
import { migrate } from '../../records/migrations.ts';
import type { Note } from '../../records/record.ts';
import { CONFIG_PATH, isReconPath } from '../../records/record-paths.ts';
import type { Facts } from '../facts/facts.ts';
import { filledFolders, loadMarks, looksGenerated, type Mark, markedAmong } from './generated.ts';

const NEVER_INDEXED = /(?:^|\/)(vendor|node_modules|testdata)\/|[.-]min\.[cm]?js$/;

export interface LoadedConfig extends Config {
  /** Why the file was not used. The defaults stand in for it. */
  error?: Note;
  warnings: Note[];
  marks: Mark[];
  /** The folders that a package manager has filled. */
  filled: string[];
}

export async function loadConfig(facts: Facts, tree: Tree): Promise<LoadedConfig> {
  return {
    ...(await readConfig(facts, tree)),
    marks: loadMarks(tree),
    filled: filledFolders(tree),
  };
}

/** The format of a tree's records. Those without a config, or with one that does not load, are taken for the first. */
export async function formatOfTree(facts: Facts, tree: Tree): Promise<number> {
  const paths = tree.files.has(CONFIG_PATH) ? [CONFIG_PATH] : [];
  const parsed = (await facts.all('record', tree, paths)).get(CONFIG_PATH);
  return (parsed && 'data' in parsed && Number(formatOf(parsed.data))) || 1;
}

async function readConfig(
  facts: Facts,
  tree: Tree,
): Promise<Omit<LoadedConfig, 'marks' | 'filled'>> {
  const paths = tree.files.has(CONFIG_PATH) ? [CONFIG_PATH] : [];
  const parsed = (await facts.all('record', tree, paths)).get(CONFIG_PATH);
  const unusable = (error?: Note) => ({ ...configOf({}), error, warnings: [] });
  if (!parsed || 'error' in parsed) return unusable(parsed?.error);
  const format = formatOf(parsed.data);
  if (Number(format) > FORMAT) {
    const message = `${CONFIG_PATH} has format ${format}, and this Recon reads up to ${FORMAT}. Upgrade Recon.`;
    throw new ReconError('newer_format', message, { format });
  }
  if (!Number.isInteger(Number(format)) || Number(format) < 1) {
    return unusable({
      line: parsed.lines.format ?? 1,
      message: `"format" must be a number from 1 to ${FORMAT}`,
    });
  }
  migrate(parsed.data, Number(format), tree);
  const config = configOf(parsed.data);
  const lists = { exclude: config.exclude, review: config.reviewIgnore };
  for (const [key, globs] of Object.entries(lists)) {
    try {
      compileGlobs(globs);
    } catch (error) {
      return unusable({ line: parsed.lines[key] ?? 1, message: messageOf(error) });
    }
  }
  const unfit = config.documents.findIndex(({ prefix = 'a' }) => !/^[\w-]+$/.test(prefix));
  if (unfit >= 0)
    return unusable({
      line: parsed.lines[`documents.${unfit}`] ?? 1,
      message: 'a "prefix" is made of letters, digits, "_" and "-"',
    });
  return { ...config, warnings: parsed.warnings };
}

/** All in a config that takes files out of the rules' sight, or lets a rule have none. */
export function sightOf(config: LoadedConfig): string {
  const { exclude, marks, filled, data } = config;
  return remember(sights, config, () => JSON.stringify([exclude, marks, filled, data.shared]));
}

const sights = new WeakMap<LoadedConfig, string>();

/** A tree with its settings, and the questions about its layout that refs and checks ask. */
export class TreeView {
  readonly #excluded: (path: string) => boolean;
  readonly #marked = lazy(() => markedAmong(this.config.marks));
  readonly #sorted = lazy(() => [...this.tree.files.keys()].sort());

  /** The untracked files, new records and documents aside. They are checked, but nothing of them is stored or published. */
  readonly privateFiles = lazy(() => {
    const paths = (this.tree.untracked ?? []).map((path) => path.replace(/\/$/, ''));
    const isShared = (path: string) => isReconPath(path) || logOf(this.config.documents, path);
    return new Set(paths.filter((path) => this.tree.files.has(path) && !isShared(path)));
  });

  constructor(
    readonly facts: Facts,
    readonly tree: Tree,
    readonly config: LoadedConfig,
  ) {
    const globs = config.exclude.map(compileGlob);
    const matches = (path: string) => globs.some((glob) => glob.matches(path));
    const known = new Map<string, boolean>();
    this.#excluded =
      config.exclude.length > 0 ? (path) => remember(known, path, () => matches(path)) : matches;
  }

  static async of(facts: Facts, tree: Tree): Promise<TreeView> {
    return new TreeView(facts, tree, await loadConfig(facts, tree));
  }

  /** Why a path is left out of the index, if it is. */
  exclusionOf(path: string): string | undefined {
    const match = NEVER_INDEXED.exec(path);
    // Where folders are packages, one may well be called `vendor`.
    const isPackage =
      match?.[1] === 'vendor' && match.index > 0 && /\.(java|kt|scala|cs)$/.test(path);
    if (match && !isPackage) return match[1] ? `in ${match[1]}/` : 'minified';
    return isReconPath(path) || this.#excluded(path) ? 'excluded by the config' : undefined;
  }

  /** Whether the team or a package manager has taken a path out of the rules' sight. No name does that by itself. */
  isHidden(path: string): boolean {
    return (
      this.#excluded(path) ||
      this.#marked()(path) === true ||
      this.config.filled.some((folder) => isWithin(path, folder))
    );
  }

  /** Whether rules look at a file. Records and links never count, and a hidden file only for a rule that is aimed at it. */
  isSearched(path: string, isAimedAt = false): boolean {
    const entry = this.tree.files.get(path) ?? '';
    if (isReconPath(path) || entry.startsWith('link:') || entry.startsWith('repo:')) return false;
    return isAimedAt || !this.isHidden(path);
  }

  /** The path that a file counts as in a rule on imports. */
  homeOf(path: string): string {
    return languageOf(path)?.imports?.homeOf?.(path, (folder) => this.hasFolder(folder)) ?? path;
  }

  /** The files beside a folder that belong to it, as Rust's `db.rs` does to `db/`. */
  filesBeside(folder: string): string[] {
    const named = this.#sorted().slice(this.#position(`${folder}.`), this.#position(`${folder}/`));
    return named.filter((path) => this.homeOf(path) !== path);
  }

  /** Such code is left out of the index too, but refs still see it. */
  isGenerated(path: string): boolean {
    return this.#marked()(path) ?? looksGenerated(path);
  }

  /** Whether its symbols are read when a ref or a rule asks for them. */
  isReadable(path: string): boolean {
    return formatOfFile(path) !== undefined && (!this.exclusionOf(path) || this.isSearched(path));
  }

  /** Whether its symbols are known without being asked for. */
  isIndexed(path: string): boolean {
    return (
      languageOf(path) !== undefined &&
      this.exclusionOf(path) === undefined &&
      !this.isGenerated(path)
    );
  }

  hasFolder(folder: string): boolean {
    if (folder === '.' || this.tree.files.get(folder)?.startsWith('repo:')) return true;
    return this.#sorted()[this.#position(`${folder}/`)]?.startsWith(`${folder}/`) === true;
  }

  /** In order. A file counts as the only one below itself. */
  filesBelow(root: string): string[] {
    if (root === '.') return this.#sorted();
    if (this.tree.files.has(root)) return [root];
    // `0` follows `/`.
    return this.#sorted().slice(this.#position(`${root}/`), this.#position(`${root}0`));
  }

  /** The files that can declare the symbols of a place. */
  filesOfPlace(place: string): string[] {
    if (this.tree.files.has(place)) return languageOf(place)?.folderScope ? [] : [place];
    return this.filesBelow(place).filter(
      (path) => folderOf(path) === place && languageOf(path)?.folderScope,
    );
  }

  #position(path: string): number {
    const sorted = this.#sorted();
    let [low, high] = [0, sorted.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((sorted[middle] ?? '') < path) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}
