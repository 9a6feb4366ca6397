import { isAbsolute, relative } from 'node:path';
import { inRef } from '../../code/data/parts.ts';
import { formatOfFile, languageOf, placeOfFile } from '../../code/languages.ts';
import type { Repository } from '../../git/repository.ts';
import { lazy, unique } from '../../platform/collections.ts';
import { ambiguous, badInput, ReconError } from '../../platform/errors.ts';
import { compileGlob } from '../../platform/glob.ts';
import { cleanPath, extensionOf, isWithin, joinPath, readingsOf } from '../../platform/paths.ts';
import { findKind } from '../../records/kinds.ts';
import { ADDRESS, isCodeType, splitRef, splitSymbol } from '../../records/refs.ts';
import { lastPart, preferExact } from '../../snapshot/tree/code-source.ts';
import type { Unread } from '../../snapshot/tree/gaps.ts';
import { caveat } from '../../snapshot/tree/gaps.ts';
import { allPackages } from '../../store/code/imports.ts';
import { PathList } from '../../store/code/path-list.ts';
import { type SymbolRow, symbolsIn, symbolsNamed } from '../../store/code/symbols.ts';
import { APPLICATION_CODE, below, unreadCode } from '../../store/code/unread.ts';
import { recordOfDocument } from '../../store/queries/records.ts';
import type { Snapshot } from '../../workspace/snapshot/snapshot.ts';
import { TypedRecords } from './typed-records.ts';

/** Turns what people type into full refs: paths, globs and the names of symbols, as well as records. */
export class TypedRefs extends TypedRecords {
  /** One for each target that was not found and was taken as typed. */
  readonly warnings: string[] = [];
  /** One for each target that was found, but is wider than what was typed. */
  readonly notes: string[] = [];
  readonly #files = lazy(() => new PathList(this.snapshot));

  constructor(
    snapshot: Snapshot,
    private readonly repository: Pick<Repository, 'top' | 'prefix'>,
  ) {
    super(snapshot);
  }

  /** A record, or else the ref as typed, with a warning. A number must exist: it cannot be stored. */
  recordOrDangling(typed: string, kinds: string[]): string {
    const found = this.findRecord(typed, kinds);
    if (found) return found;
    if (/^([a-z]+:)?#?\d*$/i.test(typed.trim())) return this.record(typed, kinds);
    return this.#dangling(
      findKind(typed.split(':')[0] ?? '') && typed.includes(':') ? typed : `${kinds[0]}:${typed}`,
    );
  }

  /** Any ref. Without a type it is tried as a path, as a symbol and as a record of `kinds`. */
  async any(typed: string, kinds?: string[]): Promise<string> {
    const [, type = '', rest = ''] = /^([a-z]+):(.*)$/s.exec(typed) ?? [];
    if (findKind(type)) return this.recordOrDangling(typed, [type]);
    const entry = entryRefOf(typed);
    if (entry) return entry;
    if (type === 'symbol') return this.symbol(rest);
    const wide = this.#addressOrGlob(typed);
    if (wide) return wide;
    if (isCodeType(type)) return this.path(rest, type);
    if (typed.trim() === '') throw badInput('A ref must not be empty.');
    const path = this.findPath(typed);
    const found =
      (path && recordOfDocument(this.snapshot, splitRef(path).target)) ??
      path ??
      (await this.atLine(typed)) ??
      (await this.findSymbol(typed)) ??
      this.findRecord(typed, kinds);
    if (found) return found;
    if (/^#?\d+$/.test(typed)) return this.record(typed, kinds);
    const isName = typed.includes(':') || /^[A-Z][\w$]*(\.[A-Z]\w*)?$|^[a-z]+[A-Z]\w*$/.test(typed);
    return isName && !isAbsolute(typed) ? this.symbol(typed) : this.path(typed);
  }

  /** A path from the current folder or else from the top level, as a `file:` or `package:` ref. */
  findPath(typed: string, fromTop = false): string | undefined {
    const paths = this.#readings(typed);
    for (const path of fromTop ? paths.toReversed() : paths) {
      const type = this.typeOfPath(path);
      if (type) return `${type}:${path}`;
    }
    return undefined;
  }

  /** `path:line` means the innermost symbol there, or else the file. */
  async atLine(typed: string): Promise<string | undefined> {
    const [, written, line] = /^(.+?):(\d+)(?:[:-]\d+)?$/s.exec(typed) ?? [];
    const file = written && this.findPath(written);
    if (!file) return undefined;
    const around = (
      file.startsWith('file:') ? await symbolsIn(this.snapshot, splitRef(file).target) : []
    )
      .filter((row) => row.line_start <= Number(line) && Number(line) <= row.line_end)
      .sort((a, b) => b.line_end - b.line_start - (a.line_end - a.line_start));
    const symbol = around.length > 0 ? `symbol:${around.at(-1)?.ref}` : undefined;
    if (!symbol) this.notes.push(`Recon knows no symbol at ${typed}, so the whole file is linked.`);
    return symbol ?? file;
  }

  path(typed: string, type?: string): string {
    const found = this.findPath(typed, type !== undefined);
    if (found) return found;
    const readings = this.#readings(typed);
    const path = type || !/^\.\.?[/\\]/.test(typed) ? readings.at(-1) : readings[0];
    if (path === undefined) throw badInput(`"${typed}" is not a path inside the repository.`);
    return this.#dangling(`${type ?? (extensionOf(path) ? 'file' : 'package')}:${path}`);
  }

  /** A path that need not exist, for a filter. */
  plainPath(typed: string): string {
    const found = this.findPath(typed);
    if (found) return found.slice(found.indexOf(':') + 1);
    throw noSuchPath(typed);
  }

  /** A package's path, from that or, if only one has it, from its short name. */
  async package(typed: string): Promise<string> {
    const path = this.findPath(typed.replace(/^package:/, ''));
    if (path?.startsWith('package:')) return path.slice('package:'.length);
    const found = (await allPackages(this.snapshot))
      .filter((one) => one.name === typed || one.path.endsWith(`/${typed}`))
      .map((one) => one.path);
    if (found.length > 1) throw ambiguous(typed, found);
    if (found[0]) return found[0];
    const advice = '`recon find --list-packages` lists them.';
    throw new ReconError(
      'not_found',
      `No package is called "${typed}".${caveat(await unreadCode(this.snapshot, APPLICATION_CODE))} ${advice}`,
    );
  }

  /** A file, folder or symbol that must exist. */
  async code(typed: string): Promise<string> {
    const found =
      this.findPath(typed.replace(/^(file|package):/, '')) ?? (await this.findSymbol(typed));
    if (found) return found;
    throw await noSuchCode(this.snapshot, typed);
  }

  /** Every symbol that a name, a `Type.Method` or a `<path>:<name>` may mean. */
  async symbols(typed: string): Promise<string[]> {
    return unique((await this.symbolRows(typed)).map(({ ref }) => `symbol:${ref}`));
  }

  /** The declarations of those symbols. */
  async symbolRows(typed: string): Promise<SymbolRow[]> {
    const { place, name } = splitTyped(typed);
    for (const path of place === undefined ? [undefined] : this.#readings(place).toReversed()) {
      const rows = await this.#declared(path, lastPart(name));
      const meant = preferExact(rows, name);
      if (meant.length > 0) return meant.flatMap((ref) => rows.filter((row) => row.ref === ref));
    }
    return [];
  }

  async #declared(path: string | undefined, name: string): Promise<SymbolRow[]> {
    const rows = await symbolsNamed(this.snapshot, name, path && symbolPlace(path));
    if (rows.length > 0 || !path || this.typeOfPath(path) !== 'file') return rows;
    return (await symbolsIn(this.snapshot, path)).filter((row) => row.name === name);
  }

  async findSymbol(typed: string): Promise<string | undefined> {
    const found = await this.symbols(typed);
    if (found.length > 1) throw ambiguous(typed, found);
    return found[0];
  }

  async symbol(typed: string): Promise<string> {
    const found = await this.findSymbol(typed);
    if (found) return found;
    const { place, name } = splitTyped(typed);
    const path = place === undefined ? '' : this.#readings(place).at(-1);
    if (name === '' || path === undefined) {
      throw badInput(`"${typed}" is not a symbol. Write Name, Type.Method or <path>:<name>.`);
    }
    const ref = path ? `symbol:${symbolPlace(path)}:${name}` : `symbol:${name}`;
    return this.#dangling(
      ref,
      await unreadCode(this.snapshot, path ? below(symbolPlace(path)) : APPLICATION_CODE),
    );
  }

  typeOfPath(path: string): 'file' | 'package' | undefined {
    return this.#files().typeOf(path);
  }

  #readings(typed: string): string[] {
    const { top, prefix } = this.repository;
    if (typed === '') return [];
    const paths = isAbsolute(typed)
      ? [cleanPath(relative(top, typed)) ?? []].flat()
      : readingsOf(prefix, typed);
    // macOS hands over decomposed names, where git has composed ones.
    return [...new Set(paths.flatMap((path) => [path.normalize('NFC'), path]))];
  }

  /** A path with brackets, such as `app/[id]/page.tsx`, is no glob. */
  #addressOrGlob(typed: string): string | undefined {
    const address = typed.trim().replace(/^url:\s*/i, '');
    if (ADDRESS.test(address)) return `url:${address}`;
    if (address !== typed.trim())
      throw badInput(`"${typed}" is no address. Write it whole, from https:// on.`);
    const written = typed.replace(/^(glob|file|package):/, '');
    const isGlob =
      typed.startsWith('glob:') ||
      (/(?<!\()\*|\{.*,|\?.*\./.test(typed) && !this.findPath(written) && !this.findRecord(typed));
    if (!isGlob) return undefined;
    const matches = (glob: string) => {
      const { root, matches: test } = compileGlob(glob);
      return this.#files()
        .all()
        .some((path) => isWithin(path, root) && test(path));
    };
    const fromHere = joinPath(this.repository.prefix, written);
    const isRelative =
      this.repository.prefix !== '.' && !typed.startsWith('glob:') && fromHere && matches(fromHere);
    if (isRelative) return `glob:${fromHere}`;
    return matches(written) ? `glob:${written}` : this.#dangling(`glob:${written}`);
  }

  /** All that the user should hear about what was typed. */
  get remarks(): string[] {
    return [...this.warnings, ...this.notes];
  }

  #dangling(ref: string, unread: Unread[] = []): string {
    this.warnings.push(`${ref} does not resolve in this tree.${caveat(unread)}`);
    return ref;
  }
}

/** A route may be typed as its label alone, as in `POST /api/orders`. */
export function entryRefOf(typed: string): string | undefined {
  if (typed.startsWith('entry:')) return typed;
  return /^(GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS|ANY) \//.test(typed)
    ? `entry:http:${typed}`
    : undefined;
}

export function noSuchPath(typed: string): ReconError {
  const message = `There is no file or folder "${typed}" that git tracks or would track.`;
  return new ReconError('not_found', message);
}

export async function noSuchCode(snapshot: Snapshot, typed: string): Promise<ReconError> {
  const unread = await unreadCode(snapshot, APPLICATION_CODE);
  const advice = '`recon find <name>` suggests names.';
  return new ReconError(
    'not_found',
    `"${typed}" is no file, folder or symbol here.${caveat(unread)} ${advice}`,
    { unread },
  );
}

/** People write `package.json:scripts.test:unit` and `Store::open`, where a ref has no colon in the name. */
function splitTyped(typed: string): ReturnType<typeof splitSymbol> {
  const text = typed.replace(/^symbol:/, '').trim();
  const [, file = '', part = ''] = /^([^:]+):(.*)$/s.exec(text) ?? [];
  if (formatOfFile(file)?.data) return { place: file, name: inRef(part) };
  return splitSymbol(text.replace(/(?<=\w)::/g, '.'));
}

/** People name a Go symbol by its file too. */
function symbolPlace(path: string): string {
  return languageOf(path) ? placeOfFile(path) : path;
}
