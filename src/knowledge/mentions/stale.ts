import { posix } from 'node:path';
import { walkHistory } from '../../git/history.ts';
import { ignoredAmong } from '../../git/ignore.ts';
import { fields, git } from '../../git/run.ts';
import { stampShallow } from '../../git/status.ts';
import { commitTree } from '../../git/tree.ts';
import { groupBy, unique } from '../../platform/collections.ts';
import { baseName, enclosingFolders, folderOf, joinPath } from '../../platform/paths.ts';
import { homeOf } from '../../records/documents/guides.ts';
import type { RefState } from '../../records/refs.ts';
import { splitRef, splitSymbol } from '../../records/refs.ts';
import { followAll } from '../../refs/moves/follow.ts';
import type { Surroundings } from '../../refs/ref-states.ts';
import { lookUp } from '../../refs/ref-states.ts';
import { lastPart } from '../../snapshot/tree/code-source.ts';
import type { TreeView } from '../../snapshot/tree/tree-view.ts';
import type { KnownRecord } from '../records/knowledge.ts';
import type { Absent } from './absent.ts';
import { absentAmong, mentionsIn, readingsOfName, tailOf } from './absent.ts';

/** A mention of something that once existed. */
export interface StaleMention extends Absent {
  /** What to write in its place, where that is certain. */
  successor?: string;
  note?: string;
}

/** A document rarely names what went more than a year before it was begun. That bounds the walk through history. */
const LEAD_SECONDS = 365 * 24 * 3600;

/** The stale mentions of some records. What history never had is a plan or an example, and is left alone. */
export async function staleMentions(
  around: Surroundings,
  records: KnownRecord[],
  only?: string[],
): Promise<StaleMention[]> {
  const { view } = around;
  const all = mentionsIn(view, records);
  const absent = await absentAmong(
    around,
    all.filter(({ name }) => !only || only.includes(name)),
  );
  const { repository } = view.facts;
  if (absent.length === 0 || !view.tree.head) return [];
  const since = await sinceOf(view, unique(absent.map(({ document }) => document)));
  const deleted = await deletedPaths(
    view,
    since,
    absent.filter(({ symbol }) => !symbol),
  );
  const refsFor = finderAmong(deleted);
  const meant = absent.flatMap((mention) => {
    const refs = mention.symbol ? [mention.symbol] : refsFor(mention);
    return refs.length > 0 ? { mention, refs } : [];
  });
  const exists = async (ref: string) => (await lookUp(around, ref)).state !== 'missing';
  const states = new Map<string, RefState>();
  const wanted = unique(meant.flatMap(({ refs }) => refs));
  for (const [isSymbol, refs] of groupBy(wanted, (ref) => ref.startsWith('symbol:'))) {
    const from = isSymbol ? Math.max(since, sinceForSymbols(view)) : since;
    for (const state of await followAll(view, refs, exists, from)) states.set(...state);
  }
  const paths = unique(
    meant.flatMap(({ mention, refs }) =>
      mention.symbol ? [] : refs.map((ref) => splitRef(ref).target),
    ),
  );
  // What git ignores now is built or fetched, and may well be there.
  const ignored = new Set(
    ignoredAmong(
      repository,
      paths.flatMap((path) => [path, `${path}/`]),
    ).map(({ path }) => path.replace(/\/$/, '')),
  );
  // "Move a.ts to b.ts" is about the move, even where the sentence wraps.
  const spoken = new Set(
    all.map(({ document, line, name }) => `${document}:${line} ${tailOf(name)}`),
  );
  const tellsOfMove = ({ document, line, successor }: StaleMention) =>
    successor !== undefined &&
    [line - 1, line, line + 1].some((near) =>
      spoken.has(`${document}:${near} ${tailOf(successor)}`),
    );
  return meant
    .flatMap(({ mention, refs: [ref = '', rival] }) => {
      const { state, target = '', note, cause } = states.get(ref) ?? {};
      if ((state !== 'moved' && (!note || cause)) || ignored.has(splitRef(ref).target)) return [];
      return {
        ...mention,
        note,
        successor: state === 'moved' && !rival ? respelled(mention, ref, target) : undefined,
      };
    })
    .filter(({ name, successor }) => name !== successor)
    .filter((mention) => !tellsOfMove(mention));
}

const SYMBOL_COMMITS = 1000;
const MONTH_SECONDS = 30 * 24 * 3600;

/** A symbol is found in the text of each change, which is slow. The time is rounded, so that a new commit leaves the cache good. */
function sinceForSymbols({ facts, tree }: TreeView): number {
  const args = ['log', '-1', `--skip=${SYMBOL_COMMITS}`, '--format=%ct', tree.head ?? ''];
  const time = Number(git(facts.repository, args));
  return time - (time % MONTH_SECONDS);
}

/** The walk ends at the commit that added the oldest of the documents. */
async function sinceOf({ facts, tree }: TreeView, documents: string[]): Promise<number> {
  const { repository } = facts;
  const head = tree.head ?? '';
  const open = new Set(documents);
  for (const path of tree.untracked ?? []) open.delete(path);
  let first = Number(git(repository, ['log', '-1', '--format=%ct', head]));
  const added = open.size > 0 ? walkHistory(repository, ['--diff-filter=A', head], [...open]) : [];
  for await (const { date, changes } of added) {
    first = Math.min(first, Date.parse(date) / 1000);
    for (const { path } of changes) open.delete(path);
    if (open.size === 0) break;
  }
  return Math.max(0, first - LEAD_SECONDS);
}

/** The files that went, and that have the last part of any of these names in their path. */
async function deletedPaths(view: TreeView, since: number, mentions: Absent[]): Promise<string[]> {
  if (mentions.length === 0) return [];
  const { facts, tree } = view;
  const { repository, cache } = facts;
  const key = `deleted ${tree.head} ${since} ${stampShallow(repository)}`;
  const args = [
    'log',
    '-z',
    '--format=',
    '--name-only',
    '--diff-filter=D',
    '--no-renames',
    `--max-age=${since}`,
    tree.head ?? '',
  ];
  const committed = cache.get<string[]>(key) ?? unique(fields(git(repository, args)));
  cache.set(key, committed);
  const all = [
    ...committed,
    ...(tree.committed ? [] : commitTree(repository, tree.head).files.keys()),
  ];
  const ends = new Set(mentions.map(({ name }) => baseName(tailOf(name))));
  return unique(all).filter(
    (path) =>
      !tree.files.has(path) &&
      !view.exclusionOf(path) &&
      path.split('/').some((part) => ends.has(part)),
  );
}

/** Tells the files and folders among some paths that a mention may mean. Its own readings come before any by its end. */
export function finderAmong(paths: string[]): (mention: Absent) => string[] {
  const all = [
    ...paths.map((path) => `file:${path}`),
    ...unique(paths.flatMap(enclosingFolders)).map((folder) => `package:${folder}`),
  ];
  const byName = groupBy(all, (ref) => baseName(splitRef(ref).target));
  return (mention) => {
    const [exact] = readingsOfName(mention).flatMap(
      (path) => byName.get(baseName(path))?.filter((ref) => splitRef(ref).target === path) ?? [],
    );
    if (exact) return [exact];
    // A bare `index.ts` or `utils/` is as likely a kind of file as one that went.
    const tail = tailOf(mention.name);
    const alike = /[/_-]|[a-z][A-Z]/.test(tail) ? byName.get(baseName(tail)) : undefined;
    return alike?.filter((ref) => ref.endsWith(`/${tail}`)) ?? [];
  };
}

/** A successor in the form in which the document had its forerunner. */
export function respelled({ name, document, symbol }: Absent, from: string, to: string): string {
  const [old, now] = [splitRef(from).target, splitRef(to).target];
  if (symbol) {
    const { place = '', name: full } = splitSymbol(now);
    const parts = name.split('.');
    const owner = old.includes(':')
      ? baseName(place)
      : (/^[A-Z]/.test(parts.at(-2) ?? '') && full.split('.').at(-2)) || parts.at(-2);
    return [...parts.slice(0, -2), ...(parts.length > 1 ? [owner] : []), lastPart(full)].join('.');
  }
  const slash = name.endsWith('/') ? '/' : '';
  const base = [folderOf(document), homeOf(document)].find(
    (folder) => joinPath(folder, name) === old,
  );
  if (base === undefined)
    return (name.includes('/') || baseName(now) === name ? now : baseName(now)) + slash;
  const relative = posix.relative(`/${base}`, `/${now}`);
  return `${name.startsWith('./') && !relative.startsWith('.') ? './' : ''}${relative}${slash}`;
}
