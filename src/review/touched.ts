import { maskOf } from '../code/comments.ts';
import { isTestFile, languageOf, placeOfFile } from '../code/languages.ts';
import type { FileChange } from '../git/tree.ts';
import type { Knowledge, KnownRecord } from '../knowledge/records/knowledge.ts';
import { amendersOf } from '../knowledge/records/knowledge.ts';
import type { Mention } from '../knowledge/records/mentions.ts';
import { groupBy, lazy, remember, unique } from '../platform/collections.ts';
import { compileGlobs } from '../platform/glob.ts';
import { shortHash } from '../platform/hash.ts';
import { enclosingFolders } from '../platform/paths.ts';
import { firstSentence } from '../platform/wording.ts';
import type { RecordName } from '../records/record.ts';
import { reasonOf, recordNamed } from '../records/record.ts';
import { isReconPath } from '../records/record-paths.ts';
import {
  formatRef,
  isCodeType,
  placeOf,
  type Ref,
  splitRef,
  splitSymbol,
} from '../records/refs.ts';
import { sameTokens, symbolCode, symbolTexts } from '../refs/moves/code-changes.ts';
import { Change } from '../refs/moves/successors.ts';
import { lastPart } from '../snapshot/tree/code-source.ts';
import { readTexts } from '../snapshot/tree/texts.ts';
import type { Ranked } from './context.ts';
import { type FileCode, fileCode } from './file-code.ts';

export interface Touched extends RecordName {
  code: { ref: string; file: string; line: number }[];
  /** The kind of link that brings it here. */
  link: 'manual' | 'cited';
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

const SHORT_BLOCK = 5;

/** Where linked code is now, if it was edited. */
type Edit = { file: string; line: number } | false;

const skeletonOf = (tokens: string[]) => tokens.filter((token) => !/^(\.$|[\p{L}_$])/u.test(token));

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

  /** `nearby` are the records whose links are too broad to tell that the change is about them. */
  async review(
    records: KnownRecord[],
    context: Ranked[],
  ): Promise<{ touched: Touched[]; nearby: KnownRecord[] }> {
    const ranks = new Map(context.map((ranked) => [ranked.item.ref, ranked]));
    const links = records.flatMap((record) =>
      record.mentions.flatMap((mention) => this.#linkOf(record, mention) ?? []),
    );
    const isBeside = ({ record, to, cited }: CodeEdge) =>
      to.type === 'file' && !cited && ranks.get(record.ref)?.isSmallPartOf(to.target);
    const counting = links.filter((link) => link.counts && !isBeside(link));
    const isKnownToAuthor = (record: KnownRecord) =>
      ranks.get(record.ref)?.isCitedByChange === true;
    const touched = await this.#touchedBy([
      ...counting.filter(({ cited }) => !cited),
      ...(await this.#inTheirBlocks(
        counting.filter(({ cited, record }) => cited && !isKnownToAuthor(record)),
      )),
    ]);
    const broad = links.filter(
      (link) => (!link.counts || isBeside(link)) && !touched.has(link.record.ref),
    );
    return { touched: [...touched.values()], nearby: unique(broad.map(({ record }) => record)) };
  }

  /** The citations whose own code was rewritten: a short block changed, or a third of the lines of a long one are gone. */
  async #inTheirBlocks(links: CodeEdge[]): Promise<CodeEdge[]> {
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
    const linesOf = (text = '') => text.split('\n').map((line) => line.replace(/[\s,;]+/g, ''));
    const squeezed = new Map([...news].map(([path, text]) => [path, linesOf(text).join('')]));
    return links.filter(({ to, cited: { path, line, end } = { path: '', line: 0, end: 0 } }) => {
      const now = squeezed.get(path) ?? '';
      const block = linesOf(olds.get(path))
        .slice(line - 1, end)
        .filter(Boolean);
      if (now.includes(block.join(''))) return false;
      const telling = block.filter((text) => /\w/.test(text));
      const gone = telling.filter((text) => !now.includes(text));
      if (telling.length > SHORT_BLOCK) return gone.length * 3 >= telling.length;
      // One more line among those that register modules is no change to the others.
      return (
        gone.length > 0 ||
        (to.type === 'symbol' && block[0]?.includes(lastPart(splitSymbol(to.target).name)))
      );
    });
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
    const { cache } = this.after.view.facts;
    const known = new Map(links.map((link) => [link, cache.get<Edit>(this.#keyOf(link))]));
    const edits = await this.#editsOf(links.filter((link) => known.get(link) === undefined));
    const touched = new Map<string, Touched>();
    for (const link of links) {
      const { record, to, cited } = link;
      const edit = known.get(link) ?? edits.get(link);
      if (!edit) continue;
      const { code } = remember(touched, record.ref, () =>
        itemOf(record, this.after, cited ? 'cited' : 'manual'),
      );
      const ref = formatRef(to);
      if (!code.some((other) => other.ref === ref)) code.push({ ref, ...edit });
    }
    return touched;
  }

  #keyOf({ from, to, files }: CodeEdge): string {
    const blobs = [this.before, this.after].map(({ view }) =>
      files.map((path) => view.isReadable(path) && view.tree.files.get(path)),
    );
    return `edit ${shortHash(JSON.stringify([from, to, files, blobs]), 24)}`;
  }

  /** What follows from the files alone is cached, since a branch is compared again after each commit to it. */
  async #editsOf(links: CodeEdge[]): Promise<Map<CodeEdge, Edit>> {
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
    const isAsWritten = ({ from, to }: CodeEdge) =>
      oldTexts.get(from.target) === newTexts.get(to.target);
    const edited = toSymbols.filter((link) => !isAsWritten(link));
    const wanted = new Set(edited.flatMap(({ from, to }) => [from.target, to.target]));
    const oldCode = await symbolCode(this.before.view, files, wanted);
    const newCode = await symbolCode(this.after.view, files, wanted);
    const edits = new Map<CodeEdge, Edit>();
    for (const link of links) {
      const { from, to } = link;
      const now = newCode.get(to.target);
      const [old, own] =
        to.type === 'file'
          ? await this.#filesOf(from.target, to.target)
          : [oldCode.get(from.target), now].map((one) => ({ tokens: [], outside: [], ...one }));
      // Looking for moves is costly, and they only ever change names.
      const isRebuilt =
        !!old && !!own && !sameTokens(skeletonOf(old.tokens), skeletonOf(own.tokens));
      const differs =
        isRebuilt ||
        !old ||
        !own ||
        !sameTokens(old.outside, own.outside) ||
        (await this.#differs(old.tokens, own.tokens));
      const edit = differs && { file: now?.path ?? to.target, line: now?.line ?? 1 };
      edits.set(link, edit);
      const isRead = to.type === 'file' || (oldTexts.has(from.target) && newTexts.has(to.target));
      if (isRead && (isRebuilt || (to.type === 'symbol' && isAsWritten(link))))
        this.after.view.facts.cache.set(this.#keyOf(link), edit);
    }
    return edits;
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

  async #filesOf(from: string, to: string): Promise<(FileCode | undefined)[]> {
    const isSame = this.before.view.tree.files.get(from) === this.after.view.tree.files.get(to);
    const nothing = { tokens: [], outside: [] };
    return isSame
      ? [nothing, nothing]
      : [await fileCode(this.before, from), await fileCode(this.after, to)];
  }
}
