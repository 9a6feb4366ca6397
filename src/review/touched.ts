import { maskOf } from '../code/comments.ts';
import { isTestFile, languageOf, placeOfFile } from '../code/languages.ts';
import { fullName } from '../code/model/outline.ts';
import type { FileChange } from '../git/tree.ts';
import type { Knowledge, KnownRecord } from '../knowledge/records/knowledge.ts';
import { amendersOf } from '../knowledge/records/knowledge.ts';
import type { Mention } from '../knowledge/records/mentions.ts';
import { groupBy, lazy, remember, unique } from '../platform/collections.ts';
import { compileGlobs } from '../platform/glob.ts';
import { enclosingFolders } from '../platform/paths.ts';
import { firstSentence } from '../platform/wording.ts';
import type { RecordName } from '../records/record.ts';
import { reasonOf, recordNamed } from '../records/record.ts';
import { isReconPath } from '../records/record-paths.ts';
import { formatRef, isCodeType, placeOf, type Ref, splitRef } from '../records/refs.ts';
import type { SymbolCode } from '../refs/moves/code-changes.ts';
import { sameTokens, symbolCode, symbolTexts } from '../refs/moves/code-changes.ts';
import { Change } from '../refs/moves/successors.ts';
import { readTexts } from '../snapshot/tree/texts.ts';
import type { Ranked } from './context.ts';
import { fileCode } from './file-code.ts';
import { filesSharing, helperFinder } from './private-helpers.ts';

export interface Touched extends RecordName {
  /** With `helper_of`, it is a private helper of that linked symbol. */
  code: { ref: string; file: string; line: number; helper_of?: string }[];
  /** The kind of link that brings it here. */
  link: 'manual' | 'cited' | 'words';
  reason: string;
  document: string | null;
  label: string | null;
  amended_by: string[];
}

function itemOf(record: KnownRecord, { records }: Knowledge, link: Touched['link']): Touched {
  return {
    ...recordNamed(record),
    code: [],
    link,
    reason: firstSentence(reasonOf(record)),
    document: record.document?.path ?? null,
    label: record.document?.label ?? null,
    amended_by: amendersOf(records, record.ref),
  };
}

const MOST_LINES_OF_A_BLOCK = 40;

/** A link of a record to code in a file that changed. */
interface CodeEdge {
  record: KnownRecord;
  from: Ref;
  to: Ref;
  /** Package and auto links are too broad to report. */
  counts: boolean;
  /** The comment that makes the link, and the last line that it is about. */
  cited?: { path: string; line: number; end: number };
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
    const counting = links.filter((link) => link.counts && !isBeside(link));
    const isKnownToAuthor = (record: KnownRecord) =>
      ranks.get(record.ref)?.isCitedByChange === true;
    const touched = await this.#touchedBy([
      ...counting.filter(({ cited }) => !cited),
      ...(await this.#inTheirBlocks(
        counting.filter(({ cited, record }) => cited && !isKnownToAuthor(record)),
        ranks,
      )),
    ]);
    for (const record of records.filter(
      (one) => ranks.get(one.ref)?.isStrong && !touched.has(one.ref) && !isKnownToAuthor(one),
    )) {
      const { via = '', files = [] } = ranks.get(record.ref)?.item ?? {};
      const code = via.startsWith('symbol:') ? [] : files.filter((file) => this.#paths.has(file));
      if (code.length > 0)
        touched.set(record.ref, {
          ...itemOf(record, this.after, 'words'),
          code: code.map((file) => ({ ref: `file:${file}`, file, line: 1 })),
        });
    }
    const broad = links.filter(({ counts, record }) => !counts && !touched.has(record.ref));
    return { touched: [...touched.values()], nearby: unique(broad.map(({ record }) => record)) };
  }

  /** The citations whose own lines of code changed. Above a whole class or file, the change must also be about the record. */
  async #inTheirBlocks(links: CodeEdge[], ranks: Map<string, Ranked>): Promise<CodeEdge[]> {
    const paths = unique(links.flatMap(({ cited }) => cited?.path ?? []));
    const codeOf = async ({ view }: Knowledge) => {
      const texts = new Map<string, string>();
      for (const [path, text] of readTexts(
        view,
        paths.filter((one) => view.tree.files.has(one)),
        [],
      ))
        texts.set(path, (await maskOf(path, text))?.text ?? text);
      return texts;
    };
    const [olds, news] = [await codeOf(this.before), await codeOf(this.after)];
    const squeezed = (text = '') => text.replace(/\s+/g, '');
    return links.filter(
      ({ record, cited: { path, line, end } = { path: '', line: 0, end: 0 } }) => {
        const block = squeezed(
          olds
            .get(path)
            ?.split('\n')
            .slice(line - 1, end)
            .join(''),
        );
        if (news.has(path) && squeezed(news.get(path)).includes(block)) return false;
        return end - line < MOST_LINES_OF_A_BLOCK || ranks.get(record.ref)?.isAbout(path) !== false;
      },
    );
  }

  #linkOf(
    record: KnownRecord,
    { ref, source, role, path = '', line, end = line }: Mention,
  ): CodeEdge | undefined {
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
    return {
      record,
      from,
      to,
      counts: source === 'manual' || source === 'cited',
      files,
      cited: source === 'cited' ? { path, line, end } : undefined,
    };
  }

  async #touchedBy(links: CodeEdge[]): Promise<Map<string, Touched>> {
    const toSymbols = links.filter(({ to }) => to.type === 'symbol');
    const names = new Set(toSymbols.flatMap(({ from, to }) => [from.target, to.target]));
    const files = unique(toSymbols.flatMap((link) => link.files));
    // One read of each tree, rather than one for each file.
    for (const { view } of [this.before, this.after])
      Array.from(readTexts(view, unique(links.flatMap((link) => link.files)), []));
    const [oldTexts, newTexts] = [
      await symbolTexts(this.before.view, files, names),
      await symbolTexts(this.after.view, files, names),
    ];
    const edited = toSymbols.filter(
      ({ from, to }) => oldTexts.get(from.target) !== newTexts.get(to.target),
    );
    const wanted = new Set(edited.flatMap(({ from, to }) => [from.target, to.target]));
    const oldCode = await symbolCode(this.before.view, files, wanted);
    const newCode = await symbolCode(this.after.view, files, wanted);
    const finders = await this.#helperFinders(toSymbols);
    const touched = new Map<string, Touched>();
    for (const { record, from, to, cited } of links) {
      const [old, now] = [oldCode.get(from.target), newCode.get(to.target)];
      const differs =
        to.type === 'file'
          ? await this.#fileDiffers(from.target, to.target)
          : await this.#differs(old?.tokens ?? [], now?.tokens ?? []);
      const helpers =
        differs || to.type !== 'symbol' ? [] : await finders.get(placeOf(to) ?? '')?.(to.target);
      for (const [ref, helper] of await this.#changedAmong(files, helpers ?? []))
        remember(touched, record.ref, () =>
          itemOf(record, this.after, cited ? 'cited' : 'manual'),
        ).code.push({
          ref: `symbol:${ref}`,
          file: helper.path,
          line: helper.line,
          helper_of: formatRef(to),
        });
      if (!differs) continue;
      const { code } = remember(touched, record.ref, () =>
        itemOf(record, this.after, cited ? 'cited' : 'manual'),
      );
      const target = formatRef(to);
      if (code.some((other) => other.ref === target)) continue;
      code.push({ ref: target, file: now?.path ?? to.target, line: now?.line ?? 1 });
    }
    return touched;
  }

  /** For each place in which a symbol that is not exported was edited: which of those are the helpers of a symbol. */
  async #helperFinders(links: CodeEdge[]) {
    const places = new Map<string, Set<string>>();
    for (const [place, own] of groupBy(links, ({ to }) => placeOf(to) ?? '')) {
      const files = unique(own.flatMap((link) => link.files)).filter(
        (path) => this.#paths.has(path) && this.after.view.tree.files.has(path),
      );
      const hidden = new Set<string>();
      for (const path of files)
        for (const symbol of await this.after.code.symbolsOf(path))
          if (!symbol.exported) hidden.add(`${placeOfFile(path)}:${fullName(symbol)}`);
      const [old, now] = [
        await symbolTexts(this.before.view, files, hidden),
        await symbolTexts(this.after.view, files, hidden),
      ];
      const edited = new Set(
        [...now].flatMap(([ref, text]) => ((old.get(ref) ?? text) === text ? [] : ref)),
      );
      if (edited.size > 0) places.set(place, edited);
    }
    const { view } = this.after;
    Array.from(
      readTexts(
        view,
        [...places.keys()].flatMap((place) => filesSharing(view, place)),
        [],
      ),
    );
    const finders = new Map<string, (target: string) => Promise<string[]>>();
    for (const [place, edited] of places)
      finders.set(place, await helperFinder(this.after, place, edited));
    return finders;
  }

  /** Those of some symbols whose code changed. */
  async #changedAmong(files: string[], refs: string[]): Promise<Map<string, SymbolCode>> {
    if (refs.length === 0) return new Map();
    const own = files.filter((path) => refs.some((ref) => ref.startsWith(`${placeOfFile(path)}:`)));
    const [old, now] = [
      await symbolCode(this.before.view, own, new Set(refs)),
      await symbolCode(this.after.view, own, new Set(refs)),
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
