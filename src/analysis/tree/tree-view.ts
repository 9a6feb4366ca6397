import { formatOfFile, isTestFile, languageOf } from '../../code/languages.ts';
import type { ImportResolver, Language } from '../../code/model/language.ts';
import { familyOf } from '../../code/unread-languages.ts';
import { readOne, type Tree } from '../../git/tree.ts';
import { compareText, lazy, remember } from '../../platform/collections.ts';
import { decode } from '../../platform/encoding.ts';
import { messageOf, ReconError } from '../../platform/errors.ts';
import { compileGlob, compileGlobs } from '../../platform/glob.ts';
import { MAX_SOURCE_BYTES } from '../../platform/limits.ts';
import { baseName, folderOf } from '../../platform/paths.ts';
import { type Config, configOf, FORMAT, formatOf } from '../../records/config.ts';
import { logOf } from '../../records/documents/logs.ts';
import { migrate } from '../../records/migrations.ts';
import type { Note } from '../../records/record.ts';
import { CONFIG_PATH, isReconPath } from '../../records/record-paths.ts';
import type { Facts } from '../facts/facts.ts';
import { generatedAmong, loadMarks, type Mark } from './generated.ts';
import { withLinks } from './symbolic-links.ts';

const NEVER_INDEXED = /(?:^|\/)(vendor|node_modules|testdata)\/|[.-]min\.[cm]?js$/;

const VENDORING = ['go.mod', 'composer.json', 'Gemfile', 'Cargo.toml', 'package.json'];

const FOLLOWS_NOTHING: ImportResolver = {
  resolve: () => undefined,
  locate: () => undefined,
  follow: (_, { specifier }) => [{ name: specifier, perhaps: ['.'] }],
};

export interface LoadedConfig extends Config {
  /** Why the file was not used. The defaults stand in for it. */
  error?: Note;
  warnings: Note[];
  marks: Mark[];
}

export async function loadConfig(facts: Facts, tree: Tree): Promise<LoadedConfig> {
  return { ...(await readConfig(facts, tree)), marks: loadMarks(tree) };
}

/** The format of a tree's records. Those without a config, or with one that does not load, are taken for the first. */
export async function formatOfTree(facts: Facts, tree: Tree): Promise<number> {
  const paths = tree.files.has(CONFIG_PATH) ? [CONFIG_PATH] : [];
  const parsed = (await facts.all('record', tree, paths)).get(CONFIG_PATH);
  return (parsed && 'data' in parsed && Number(formatOf(parsed.data))) || 1;
}

async function readConfig(facts: Facts, tree: Tree): Promise<Omit<LoadedConfig, 'marks'>> {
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

/** A tree with its settings, and the questions about its layout that refs and checks ask. */
export class TreeView {
  readonly #excluded: (path: string) => boolean;
  readonly #resolvers = new Map<Language, Promise<ImportResolver>>();
  readonly #generated = lazy(() => generatedAmong(this.config.marks));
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

  /** Whether a file is left out only for `vendor/` or `-min.js` in its path, where no package manager writes and no page loads from. */
  mayBeOwn(path: string): boolean {
    const [, parent, sign = ''] = /^(.+?)(\/vendor(?=\/)|-min(?=\.\w+$))/.exec(path) ?? [];
    if (!parent || NEVER_INDEXED.test(path.replace(sign, '')) || this.#excluded(path)) return false;
    const hasManifest = VENDORING.some((name) => this.tree.files.has(`${parent}/${name}`));
    return (
      !hasManifest &&
      !/(^|\/)(static|assets|public|js|javascripts?|themes|wwwroot|docs?)(\/|$)/.test(parent)
    );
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

  /** Such code is left out of the index too, but refs and checks still see it. */
  isGenerated(path: string): boolean {
    return this.#generated()(path);
  }

  /** Whether a ref can name its symbols. */
  isReadable(path: string): boolean {
    return formatOfFile(path) !== undefined && this.exclusionOf(path) === undefined;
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

  /** With `about`, the resolver need be right only for imports between those files. */
  resolverOf(language: Language, about?: string[]): Promise<ImportResolver> {
    if (about && language.imports?.outlines === 'named') return this.#makeResolver(language, about);
    return remember(this.#resolvers, language, () => this.#makeResolver(language, this.#sorted()));
  }

  async #makeResolver(language: Language, about: string[]): Promise<ImportResolver> {
    const { imports, name, family = name } = language;
    if (!imports) return FOLLOWS_NOTHING;
    const paths = this.#sorted().filter(
      (path) => imports.isManifest(baseName(path)) && !NEVER_INDEXED.test(path),
    );
    const texts = new Map(paths.map((path) => [path, '']));
    for (const [path, content] of this.tree.read(paths, MAX_SOURCE_BYTES)) {
      if (!('unread' in content)) texts.set(path, decode(content));
    }
    const sources = imports.outlines
      ? about.filter((path) => familyOf(path) === family && this.isReadable(path))
      : [];
    const outlines = await this.facts.all('outline', this.tree, sources);
    const make = await imports.loadResolver();
    const resolver = make({
      outlines: new Map([...outlines].sort(([a], [b]) => compareText(a, b))),
      isTest: isTestFile,
      files: this.tree.files,
      manifests: texts,
      hasFolder: (path) => this.hasFolder(path),
      textOf: (path) => {
        const content = readOne(this.tree, path, MAX_SOURCE_BYTES);
        return 'unread' in content ? undefined : decode(content);
      },
    });
    return withLinks(resolver, this.tree);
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
