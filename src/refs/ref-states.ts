import { formatOfFile, languageOf } from '../code/languages.ts';
import { describeProblem } from '../code/model/outline.ts';
import { topsSinceSetUp } from '../git/revisions.ts';
import { stampShallow } from '../git/status.ts';
import { lazy, remember, unique } from '../platform/collections.ts';
import { globIfValid, rerooted, rootOfGlob } from '../platform/glob.ts';
import { cleanPath, enclosingFolders, extensionOf, folderOf } from '../platform/paths.ts';
import { isProse } from '../records/documents/logs.ts';
import { findKind } from '../records/kinds.ts';
import { isReconPath } from '../records/record-paths.ts';
import {
  findRefType,
  placeOf,
  type RefState,
  type Resolution,
  splitRef,
  splitSymbol,
} from '../records/refs.ts';
import type { Facts } from '../snapshot/facts/facts.ts';
import type { CodeSource } from '../snapshot/tree/code-source.ts';
import type { TreeView } from '../snapshot/tree/tree-view.ts';
import { behindStubs } from './moves/stubs.ts';

/** All that a ref's state depends on, history aside. */
export interface Surroundings {
  view: TreeView;
  code: CodeSource;
  recordAt(ref: string): 'loaded' | 'broken' | undefined;
  recordOfDocument(path: string): string | undefined;
}

/** The states of refs in one tree. Those that are gone are followed through history. */
export async function resolveRefs(
  around: Surroundings,
  refs: string[],
): Promise<Map<string, RefState>> {
  const states = new Map<string, RefState>();
  const names = new Map<string, string[]>();
  for (const ref of refs.filter((one) => one.startsWith('symbol:'))) {
    const { place, name } = splitSymbol(splitRef(ref).target);
    if (place !== undefined) remember(names, place, () => []).push(name);
  }
  await around.code.prepareFor(names);
  for (const ref of refs) states.set(ref, await lookUp(around, ref));

  const files = refs.flatMap((ref) =>
    ref.startsWith('file:') && states.get(ref)?.state === 'resolved' ? splitRef(ref).target : [],
  );
  const scripts = files.filter((path) => languageOf(path)?.imports?.leavesStubs);
  if (scripts.length > 0)
    for (const [path, home] of await behindStubs(around.view, scripts))
      states.set(`file:${path}`, { state: 'moved', target: `file:${home}` });
  const isGone = (ref: string) =>
    states.get(ref)?.state === 'missing' && states.get(ref)?.note === undefined;
  for (const target of neverHere(around.view, refs.filter(isGone)))
    states.set(target, { state: 'resolved', target });
  const gone = refs.filter(isGone);
  const trails = gone.flatMap((ref) => trailsOf(around, ref).map((trail) => ({ ref, ...trail })));
  if (trails.length === 0) return states;
  const { followAll } = await import('./moves/follow.ts');
  const exists = async (ref: string) => (await lookUp(around, ref)).state !== 'missing';
  const followed = await followAll(around.view, unique(trails.map(({ start }) => start)), exists);
  for (const { ref, start, end } of trails) {
    const found = followed.get(start);
    const successor = end && found?.state === 'moved' && end(splitRef(found.target).target);
    if (successor && (await exists(successor)))
      states.set(ref, { state: 'moved', target: successor });
    if (end || !found) continue;
    // A package that is not in the tree is one from outside, and a check may forbid that too.
    const isExternal = findRefType(splitRef(ref).type)?.mayBeOutside && found.state === 'missing';
    states.set(ref, isExternal ? { state: 'resolved', target: ref } : found);
  }
  return states;
}

const outside = new WeakMap<Facts, Set<string>>();

/**
 * Of some modules that the tree lacks, those that it has not had for as long as it has had records. They
 * are packages from outside, and the rest of history need not be walked for them.
 */
function neverHere(view: TreeView, refs: string[]): string[] {
  const { facts, tree } = view;
  const tops = new Map(
    refs.flatMap((ref) =>
      ref.startsWith('import:') ? [[ref, splitRef(ref).target.split('/')[0] ?? '']] : [],
    ),
  );
  const absent = unique(tops.values()).filter((top) => view.filesBelow(top).length === 0);
  const known = remember(outside, facts, () => new Set<string>());
  const history = lazy(() => `${tree.head} ${stampShallow(facts.repository)}`);
  const keyOf = (top: string) => `outside ${history()} ${top}`;
  for (const top of absent) if (!known.has(top) && facts.cache.get(keyOf(top))) known.add(top);
  const open = absent.filter((top) => !known.has(top));
  const seen =
    open.length > 0 && tree.head ? topsSinceSetUp(facts.repository, tree, open) : undefined;
  for (const top of open.filter((one) => seen?.has(one) === false)) {
    known.add(top);
    facts.cache.set(keyOf(top), true);
  }
  return [...tops].flatMap(([ref, top]) => (absent.includes(top) && known.has(top) ? ref : []));
}

/** What to follow for a ref that is gone: itself, a glob's folder, or a record's document. `end` gives the successor from the new path. */
function trailsOf(
  { view, recordOfDocument }: Surroundings,
  ref: string,
): { start: string; end?(path: string): string | undefined }[] {
  const { type, target } = splitRef(ref);
  if (type === 'glob') {
    const root = rootOfGlob(target);
    const isGone = root && view.filesBelow(root).length === 0;
    return isGone
      ? [{ start: `import:${root}`, end: (path) => `glob:${rerooted(target, path)}` }]
      : [];
  }
  if (!findKind(type)) return [{ start: ref }];
  return view.config.documents.flatMap(({ path, kind = 'decision', prefix }) => {
    const stem = prefix ? target.slice(prefix.length + 1) : target;
    if (kind !== type || !/^[^/\0]+$/.test(stem) || cleanPath(path) !== path) return [];
    const endings = unique(view.filesBelow(path).filter(isProse).map(extensionOf));
    return endings.map((ending) => ({
      start: `file:${path}/${stem}${ending}`,
      end: recordOfDocument,
    }));
  });
}

/** A ref's state by the tree alone. */
export async function lookUp(around: Surroundings, ref: string): Promise<RefState> {
  const { view, code } = around;
  const parts = splitRef(ref);
  const is = (state: Resolution, note?: string): RefState => ({ state, target: ref, note });
  if (findKind(parts.type)) {
    const found = around.recordAt(ref);
    if (found === 'broken') return is('unchecked', 'its file does not load');
    if (found) return is('resolved');
    return is(
      'missing',
      /^\d+$/.test(parts.target) ? 'numbers are local: write the id' : undefined,
    );
  }

  const type = findRefType(parts.type);
  if (!type) return is('unchecked', `Recon does not check refs of the type "${parts.type}"`);
  const { names, unchecked, mayBeOutside } = type;
  if (!names) return unchecked ? is('unchecked', unchecked) : is('resolved');
  if (names === 'glob') {
    const glob = globIfValid(parts.target);
    if (!glob) return is('missing', 'it is no glob inside the repository, or a too large one');
    return is(
      view.filesBelow(glob.root).some((path) => !isReconPath(path) && glob.matches(path))
        ? 'resolved'
        : 'missing',
    );
  }
  const place = placeOf(parts);
  if (place === undefined) {
    const [first, ...others] = (await code.named(parts.target)).map((target) => `symbol:${target}`);
    if (first && others.length > 0) return { ...is('ambiguous'), candidates: [first, ...others] };
    return first ? { state: 'resolved', target: first } : is('missing');
  }
  if (cleanPath(place) !== place || place.includes('\0')) {
    return is('missing', 'it is no path inside the repository');
  }

  const isFile = view.tree.files.has(place);
  if (names === 'symbol') {
    if (await code.declares(place, splitSymbol(parts.target).name)) return is('resolved');
    const doubt = await doubtAt(around, ref, place);
    if (doubt) return doubt;
    if (isFile && languageOf(place)?.folderScope) {
      return is(
        'missing',
        `a symbol of this language is named by its folder: symbol:${folderOf(place)}:…`,
      );
    }
  } else if ((names !== 'folder' && isFile) || (names !== 'file' && view.hasFolder(place))) {
    return is('resolved');
  } else if (isFile) {
    return is('missing', `it is a file: write file:${place}`);
  } else if (view.hasFolder(place)) {
    return is('missing', `it is a folder: write package:${place}`);
  }

  // A path that starts like a URL or a scope was never a folder, so history need not be asked.
  if (mayBeOutside && /^(@|node:|[\w-]+\.[\w.-]+\/)/.test(place)) return is('resolved');
  const nested = enclosingFolders(place).find((folder) =>
    view.tree.files.get(folder)?.startsWith('repo:'),
  );
  return nested ? is('unchecked', `${nested} is another repository`) : is('missing');
}

/** Why a place might declare a symbol that Recon did not find. */
async function doubtAt(
  { view, code }: Surroundings,
  ref: string,
  place: string,
): Promise<RefState | undefined> {
  if (view.tree.files.has(place) && !formatOfFile(place)) {
    const note = `Recon does not read ${extensionOf(place) || 'such'} files`;
    return { state: 'unchecked', target: ref, note };
  }
  for (const path of view.filesOfPlace(place)) {
    const doubt = await code.doubtAbout(path);
    if (!doubt) continue;
    const cause = view.exclusionOf(path) ? undefined : 'unreadable';
    return { state: 'unchecked', target: ref, note: `${path}: ${describeProblem(doubt)}`, cause };
  }
  return undefined;
}
