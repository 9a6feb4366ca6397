import type { Tree } from '../../git/tree.ts';
import { groupBy } from '../../platform/collections.ts';
import { decode } from '../../platform/encoding.ts';
import { shortHash } from '../../platform/hash.ts';
import { MAX_RECORD_BYTES } from '../../platform/limits.ts';
import { isWithin } from '../../platform/paths.ts';
import { textAt, textsAt } from '../../records/fields.ts';
import {
  folderOfCopy,
  folderSetAside,
  originalPath,
  SOURCE_FILE,
  UPSTREAM_FOLDER,
  UPSTREAM_NAME,
  upstreamAt,
} from '../../records/upstream-paths.ts';
import type { Facts } from '../../snapshot/facts/facts.ts';
import type { TreeView } from '../../snapshot/tree/tree-view.ts';
import { joinDocuments } from '../records/documents.ts';
import type { BrokenFile, Records } from '../records/load-records.ts';
import { loadRecords } from '../records/load-records.ts';

/** One upstream's copy in a tree. */
export interface Copy {
  name: string;
  folder: string;
  /** Its files but `source.yaml`, under the paths that they have in the upstream. */
  tree: Tree;
  source?: Source;
  /** Why it is not what an `upstream` command wrote. */
  fault?: BrokenFile;
}

export interface Source {
  url: string;
  /** The branch, tag or commit that it follows. Without one, the default branch. */
  ref?: string;
  commit: string;
  only: string[];
  digest: string;
}

/** Git may convert line endings, so a copy is written and compared as text with line feeds. */
export const asCopied = (bytes: Buffer) => decode(bytes).replaceAll('\r\n', '\n');

export function digestOf(texts: Map<string, string>): string {
  const lines = [...texts].map(([path, text]) => `${path.normalize('NFC')} ${shortHash(text, 64)}`);
  return `sha256:${shortHash(lines.sort().join('\n'), 64)}`;
}

function treeOfCopy(tree: Tree, folder: string, paths: string[]): Tree {
  const original = (path: string) => originalPath(path.slice(folder.length + 1));
  const places = new Map(paths.map((path) => [original(path), path]));
  return {
    head: undefined,
    committed: false,
    isStored: tree.isStored,
    files: new Map(paths.map((path) => [original(path), tree.files.get(path) ?? ''])),
    *read(wanted, maxBytes) {
      for (const path of wanted) if (!places.has(path)) yield [path, { unread: 'gone' }];
      const present = wanted.flatMap((path) => places.get(path) ?? []);
      for (const [path, content] of tree.read(present, maxBytes)) yield [original(path), content];
    },
  };
}

function digestOfTree({ cache }: Facts, tree: Tree): string {
  const key = `digest ${shortHash(JSON.stringify([...tree.files]), 32)}`;
  const known = cache.get<string>(key);
  if (known) return known;
  const contents = [...tree.read([...tree.files.keys()], MAX_RECORD_BYTES)];
  const digest = digestOf(
    new Map(
      contents.map(([path, content]) => [path, 'unread' in content ? '' : asCopied(content)]),
    ),
  );
  if (contents.every(([, content]) => !('unread' in content))) cache.set(key, digest);
  return digest;
}

async function copyOf(
  { facts, tree: whole }: TreeView,
  name: string,
  all: string[],
): Promise<Copy> {
  const isInPlace = all.some((path) => isWithin(path, folderOfCopy(name)));
  const folder = isInPlace ? folderOfCopy(name) : folderSetAside(name);
  const path = `${folder}/${SOURCE_FILE}`;
  const own = all.filter(
    (one) => isWithin(one, folder) && one !== path && !/\/(\.DS_Store|Thumbs\.db)$/.test(one),
  );
  const tree = treeOfCopy(whole, folder, own);
  const parsed = whole.files.has(path)
    ? (await facts.all('record', whole, [path])).get(path)
    : undefined;
  const data = parsed && 'data' in parsed ? parsed.data : {};
  const [url, ref, commit, digest] = ['url', 'ref', 'commit', 'digest'].map((key) =>
    textAt(data, key),
  );
  const copy = { name, folder, tree };
  const faulty = (message: string, line = 1) => ({
    ...copy,
    fault: { path, ref: `upstream:${name}`, line, message },
  });
  if (parsed && 'error' in parsed) return faulty(parsed.error.message, parsed.error.line);
  if (!url || !digest || !commit || !/^[\da-f]{40,64}$/.test(commit) || !UPSTREAM_NAME.test(name))
    return faulty('it lacks the name, url, commit or digest of an upstream');
  const source = { url, ref, commit, digest, only: textsAt(data, 'only') };
  if (digestOfTree(facts, tree) === digest) return { ...copy, source };
  return { ...faulty(`the copy of ${name} was edited after it was fetched`), source };
}

export async function copiesIn(view: TreeView): Promise<Copy[]> {
  const copies: Copy[] = [];
  for (const [name, paths] of groupBy(view.filesBelow(UPSTREAM_FOLDER), upstreamAt))
    if (name) copies.push(await copyOf(view, name, paths));
  return copies;
}

/** The decisions and patterns of a tree that is another repository's. */
export async function governingRecordsOf(view: TreeView): Promise<Records> {
  const { loaded, broken } = await joinDocuments(view, await loadRecords(view.facts, view.tree));
  return {
    loaded: loaded.filter(({ kind, data }) => kind.governs && data.upstream === undefined),
    broken: broken.filter(({ ref }) => /^(decision|pattern|document):/.test(ref ?? '')),
  };
}
