import { languageOf, loadScanner, loadScannerFor } from '../../code/languages.ts';
import { orSkipped } from '../../code/model/guarded-reader.ts';
import type { Project } from '../../code/model/language.ts';
import type { Outline } from '../../code/model/outline.ts';
import { type Head, problemIn, skippedOutline } from '../../code/model/outline.ts';
import { readerOf } from '../../git/tree.ts';
import { groupBy, remember } from '../../platform/collections.ts';
import { decode } from '../../platform/encoding.ts';
import { MAX_SOURCE_BYTES } from '../../platform/limits.ts';
import { factKey } from '../facts/facts.ts';
import type { Gap } from './gaps.ts';
import { perBlob, worthCaching } from './per-blob.ts';
import { dialectAt, languageAt } from './sources.ts';
import { readTexts } from './texts.ts';
import type { TreeView } from './tree-view.ts';

const heads = new WeakMap<TreeView, Map<string, Head>>();

/** What files import and declare for others. The result has these paths, if they are code, and may have more. */
export async function headsOf(view: TreeView, paths: string[]): Promise<ReadonlyMap<string, Head>> {
  const { facts, tree } = view;
  const own = remember(heads, view, () => new Map<string, Head>());
  const wanted = paths.filter((path) => !own.has(path) && languageAt(view, path));
  const keyOf = (path: string) => `${path} ${tree.files.get(path)}`;
  const keep = (path: string, head: Head) => facts.heads.set(keyOf(path), head);
  const unknown = wanted.filter((path) => !facts.heads.has(keyOf(path)));
  const byReader = groupBy(unknown, (path) => languageAt(view, path)?.loadScanner !== undefined);
  await facts.each('outline', tree, byReader.get(false) ?? [], (path, outline) => {
    facts.outlines.set(keyOf(path), outline);
    keep(path, withoutHarmlessError(path, outline));
  });
  const scanned = byReader.get(true) ?? [];
  const gaps: Gap[] = [];
  const scan = (some: string[], take: (path: string, head: Head) => void) =>
    scanAll(view, some, take, gaps);
  for (const [path, head] of await perBlob({ view }, 'heads', scanned, scan, worthCaching(view)))
    keep(path, head);
  for (const gap of gaps) keep(gap.path, skippedOutline('reason' in gap ? gap.reason : ''));
  for (const path of wanted) own.set(path, facts.heads.get(keyOf(path)) as Head);
  return own;
}

/** With fewer files that have no head yet, all heads are read at once. */
const MANY = 500;

/**
 * What some files declare for others, and the way to the rest of each head. In a large tree a question
 * needs the declarations of all files and the imports of few, and the declarations are a twentieth of it.
 */
export async function declarationsOf(
  view: TreeView,
  paths: string[],
): Promise<Pick<Project, 'declared' | 'headOf'>> {
  const [first = '', ...others] = paths.filter(
    (path) => languageOf(path)?.loadScanner && !heads.get(view)?.has(path),
  );
  const scanner = others.length > MANY ? await loadScannerFor(first) : undefined;
  const later = new Set(scanner ? [first, ...others] : []);
  const known = await headsOf(
    view,
    paths.filter((path) => !later.has(path)),
  );
  const declared = await perBlob<Pick<Head, 'package' | 'provides'>>(
    { view },
    'declared',
    [...later],
    async (unknown, keep) => {
      const all = await headsOf(view, unknown);
      for (const path of unknown)
        keep(path, { package: all.get(path)?.package, provides: all.get(path)?.provides });
    },
  );
  const read = readerOf(view.tree, [...later], MAX_SOURCE_BYTES);
  const scan = (path: string) => {
    const content = read(path);
    return 'unread' in content
      ? skippedOutline(content.unread)
      : orSkipped(() => scanner?.head(decode(content)));
  };
  const scanned = new Map<string, Head | undefined>();
  return {
    declared: new Map(paths.map((path) => [path, declared.get(path) ?? known.get(path) ?? {}])),
    headOf: (path) =>
      known.get(path) ?? (later.has(path) ? remember(scanned, path, () => scan(path)) : undefined),
  };
}

async function scanAll(
  view: TreeView,
  paths: string[],
  take: (path: string, head: Head) => void,
  gaps: Gap[],
): Promise<void> {
  // An outline has the scanner's head, and is read faster than its file.
  const unread = paths.filter((path) => {
    const key = factKey('outline', path, view.tree.files.get(path) ?? '');
    const outline = view.facts.cache.get<Outline>(key);
    if (!outline || problemIn(outline)) return true;
    const { lines: _, symbols: __, ...head } = outline;
    take(path, head);
    return false;
  });
  for (const [first = '', ...others] of groupBy(unread, (path) => dialectAt(view, path)).values()) {
    const scanner = await loadScanner(languageAt(view, first), dialectAt(view, first));
    for (const [path, text] of readTexts(view, [first, ...others], gaps)) {
      if (scanner)
        take(
          path,
          orSkipped(() => scanner.head(text)),
        );
      view.facts.budget.spend();
    }
  }
}

/** A syntax error hides no import where the reader accounts for every sign of one, and knows the file's namespace. */
function withoutHarmlessError(path: string, head: Head): Head {
  const { signs, heads } = languageOf(path)?.imports ?? {};
  const isHarmless = head.problem?.line && signs && (heads !== 'all' || head.package);
  return isHarmless ? { ...head, problem: undefined } : head;
}
