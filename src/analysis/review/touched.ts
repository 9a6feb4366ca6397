import { isTestFile, languageOf, placeOfFile } from '../../code/languages.ts';
import { fullName } from '../../code/model/outline.ts';
import type { FileChange } from '../../git/tree.ts';
import { groupBy, lazy, remember, unique } from '../../platform/collections.ts';
import { compileGlobs } from '../../platform/glob.ts';
import { enclosingFolders } from '../../platform/paths.ts';
import { firstSentence } from '../../platform/wording.ts';
import type { RecordName } from '../../records/record.ts';
import { reasonOf, recordNamed } from '../../records/record.ts';
import { isReconPath } from '../../records/record-paths.ts';
import { formatRef, isCodeType, placeOf, type Ref, splitRef } from '../../records/refs.ts';
import type { SymbolCode } from '../moves/code-changes.ts';
import { sameTokens, symbolCode } from '../moves/code-changes.ts';
import { tokensOf } from '../moves/similarity.ts';
import { Change } from '../moves/successors.ts';
import type { Knowledge, KnownRecord } from '../records/knowledge.ts';
import type { Mention } from '../records/mentions.ts';
import type { Ranked } from './context.ts';
import { fileCode } from './file-code.ts';
import { filesSharing, helperFinder } from './private-helpers.ts';

export interface Touched extends RecordName {
  /** With `helper_of`, it is a private helper of that linked symbol. */
  code: { ref: string; file: string; line: number; helper_of?: string }[];
  reason: string;
  document: string | null;
}

function itemOf(record: KnownRecord): Touched {
  return {
    ...recordNamed(record),
    code: [],
    reason: firstSentence(reasonOf(record)),
    document: record.document?.path ?? null,
  };
}

/** A link of a record to code in a file that changed. */
interface CodeEdge {
  record: KnownRecord;
  from: Ref;
  to: Ref;
  /** Package and auto links are too broad to report. */
  counts: boolean;
  files: string[];
}

/** Finds governing records whose code really changed. A report that fires for nothing gets muted. */
export class CodeReview {
  /** The changed files that count, and the places and folders that they are in. */
  readonly #paths: Set<string>;
  readonly #byPlace: Map<string, string[]>;
  readonly #folders: Set<string>;

  constructor(
    private readonly before: Knowledge,
    private readonly after: Knowledge,
    private readonly changes: FileChange[],
  ) {
    const ignored = compileGlobs(after.view.config.reviewIgnore);
    const all = changes
      .map(({ path }) => path)
      .filter((path) => !isReconPath(path) && !isTestFile(path));
    const paths = all.filter((path) => !ignored(path));
    this.#paths = new Set(paths);
    this.#byPlace = groupBy(
      all.filter((path) => !ignored(path) || !languageOf(path)),
      placeOfFile,
    );
    this.#folders = new Set(paths.flatMap((path) => [path, ...enclosingFolders(path)]));
  }

  /** `nearby` are the records whose package or auto links cover a changed file. */
  async review(
    records: KnownRecord[],
    context: Ranked[],
  ): Promise<{ touched: Touched[]; nearby: KnownRecord[] }> {
    const ranks = new Map(context.map((ranked) => [ranked.item.ref, ranked]));
    const links = records.flatMap((record) =>
      record.mentions.flatMap((mention) => this.#linkOf(record, mention) ?? []),
    );
    const isBeside = ({ record, to }: CodeEdge) =>
      to.type === 'file' && ranks.get(record.ref)?.isUnrelatedTo(to.target);
    const touched = await this.#touchedBy(links.filter((link) => link.counts && !isBeside(link)));
    for (const record of records.filter(
      ({ ref }) => ranks.get(ref)?.isStrong && !touched.has(ref),
    )) {
      const { via = '', files = [] } = ranks.get(record.ref)?.item ?? {};
      const code = via.startsWith('symbol:') ? [] : files.filter((file) => this.#paths.has(file));
      if (code.length > 0)
        touched.set(record.ref, {
          ...itemOf(record),
          code: code.map((file) => ({ ref: `file:${file}`, file, line: 1 })),
        });
    }
    const broad = links.filter(({ counts, record }) => !counts && !touched.has(record.ref));
    return { touched: [...touched.values()], nearby: unique(broad.map(({ record }) => record)) };
  }

  #linkOf(record: KnownRecord, { ref, source, role }: Mention): CodeEdge | undefined {
    const [from, to] = [this.before, this.after].map(({ refs }) => {
      const found = refs.get(ref);
      const exists = found?.state === 'resolved' || found?.state === 'moved';
      return exists ? splitRef(found.target) : undefined;
    });
    if (!from || !to || role === 'check' || !isCodeType(to.type)) return undefined;
    if (to.type === 'package') {
      return this.#folders.has(to.target)
        ? { record, from, to, counts: false, files: [] }
        : undefined;
    }
    const filesOf = (code: Ref) => {
      const place = placeOf(code) ?? '';
      if (code.type === 'symbol') return this.#byPlace.get(place) ?? [];
      return this.#paths.has(place) ? [place] : [];
    };
    if (filesOf(to).length === 0) return undefined;
    const files = [...filesOf(from), ...filesOf(to)];
    return { record, from, to, counts: source === 'manual' || source === 'cited', files };
  }

  async #touchedBy(links: CodeEdge[]): Promise<Map<string, Touched>> {
    const toSymbols = links.filter(({ to }) => to.type === 'symbol');
    const names = new Set(toSymbols.flatMap(({ from, to }) => [from.target, to.target]));
    const files = unique(toSymbols.flatMap((link) => link.files));
    const oldCode = await symbolCode(this.before.view, files, names);
    const newCode = await symbolCode(this.after.view, files, names);
    const helpers = await this.#changedHelpers(files.filter((path) => this.#paths.has(path)));
    // One read of each tree, rather than one for each file.
    const toFiles = links.filter(({ to }) => to.type === 'file');
    await tokensOf(this.before.view.tree, unique(toFiles.map(({ from }) => from.target)));
    const helped = new Set([...helpers.values()].map(({ path }) => placeOfFile(path)));
    await tokensOf(
      this.after.view.tree,
      unique([
        ...toFiles.map(({ to }) => to.target),
        ...[...helped].flatMap((place) => filesSharing(this.after, place)),
      ]),
    );

    const touched = new Map<string, Touched>();
    for (const { record, from, to } of links) {
      const [old, now] = [oldCode.get(from.target), newCode.get(to.target)];
      const differs =
        to.type === 'file'
          ? await this.#fileDiffers(from.target, to.target)
          : await this.#differs(old?.tokens ?? [], now?.tokens ?? []);
      const mayHaveHelpers = !differs && to.type === 'symbol' && helped.has(placeOf(to) ?? '');
      for (const ref of mayHaveHelpers ? await this.#helpersOf(to) : []) {
        const helper = helpers.get(ref);
        if (helper)
          remember(touched, record.ref, () => itemOf(record)).code.push({
            ref: `symbol:${ref}`,
            file: helper.path,
            line: helper.line,
            helper_of: formatRef(to),
          });
      }
      if (!differs) continue;
      const { code } = remember(touched, record.ref, () => itemOf(record));
      const target = formatRef(to);
      if (code.some((other) => other.ref === target)) continue;
      code.push({ ref: target, file: now?.path ?? to.target, line: now?.line ?? 1 });
    }
    return touched;
  }

  readonly #helperFinders = new Map<string, ReturnType<typeof helperFinder>>();

  async #helpersOf(symbol: Ref): Promise<string[]> {
    const place = placeOf(symbol) ?? '';
    const find = await remember(this.#helperFinders, place, () => helperFinder(this.after, place));
    return find(symbol.target);
  }

  /** The symbols of some files that are not exported and whose code changed. */
  async #changedHelpers(files: string[]): Promise<Map<string, SymbolCode>> {
    const hidden = new Set<string>();
    for (const path of files.filter((one) => this.after.view.tree.files.has(one))) {
      for (const symbol of await this.after.code.symbolsOf(path))
        if (!symbol.exported) hidden.add(`${placeOfFile(path)}:${fullName(symbol)}`);
    }
    const [old, now] = [
      await symbolCode(this.before.view, files, hidden),
      await symbolCode(this.after.view, files, hidden),
    ];
    for (const [ref, { tokens }] of now)
      if (!(await this.#differs(old.get(ref)?.tokens ?? tokens, tokens))) now.delete(ref);
    return now;
  }

  readonly #change = lazy(() => {
    const trees = { before: this.before.view.tree, after: this.after.view.tree };
    return new Change(this.after.view.facts, this.changes, trees, (folder) =>
      this.before.view.hasFolder(folder),
    );
  });

  /** Whether code differs by more than the names and packages of symbols that moved in this change. */
  async #differs(before: string[], after: string[]): Promise<boolean> {
    if (sameTokens(before, after)) return false;
    const isName = (token: string) => /^[\p{L}_$]/u.test(token);
    const skeleton = (tokens: string[]) =>
      tokens.filter((token) => token !== '.' && !isName(token));
    // Looking for moves is costly, and they only ever change names.
    if (!sameTokens(skeleton(before), skeleton(after))) return true;
    const moved = await this.#change().movedNames(new Set(before));
    const names = new Set(moved.values());
    const unqualified = (tokens: string[]) =>
      tokens.filter(
        (token, at) =>
          token !== 'export' &&
          !(token === '.' && names.has(tokens[at + 1] ?? '')) &&
          !(tokens[at + 1] === '.' && names.has(tokens[at + 2] ?? '')),
      );
    const [renamed, kept] = [
      unqualified(before.map((token) => moved.get(token) ?? token)),
      unqualified(after),
    ];
    return !sameTokens(renamed, kept);
  }

  async #fileDiffers(from: string, to: string): Promise<boolean> {
    if (this.before.view.tree.files.get(from) === this.after.view.tree.files.get(to)) return false;
    const old = await fileCode(this.before, from);
    const now = await fileCode(this.after, to);
    if (!old || !now || !sameTokens(old.outside, now.outside)) return true;
    return this.#differs(old.tokens, now.tokens);
  }
}
