import { homeOfAddress } from '../../git/addresses.ts';
import { isBlob } from '../../git/tree.ts';
import { groupBy, lazy, unique } from '../../platform/collections.ts';
import { shortHash } from '../../platform/hash.ts';
import { baseName, folderOf, isBinaryName, isWithin } from '../../platform/paths.ts';
import { isGuideName } from '../../records/documents/guides.ts';
import { labelKey, labelOf, stemOf } from '../../records/documents/labels.ts';
import { documentFinder } from '../../records/documents/links.ts';
import { folderOfLog, isChangelog, isProse } from '../../records/documents/logs.ts';
import { findKind } from '../../records/kinds.ts';
import { ADDRESS, splitRef } from '../../records/refs.ts';
import { upstreamOfRef } from '../../records/upstream-paths.ts';
import { perBlob, worthCaching } from '../../snapshot/tree/per-blob.ts';
import { readTexts } from '../../snapshot/tree/texts.ts';
import type { TreeView } from '../../snapshot/tree/tree-view.ts';

/** A comment that names a record. */
export interface Citation {
  path: string;
  /** As it is written: a label, a document's path or address, or `recon: <id>`. */
  token: string;
  line: number;
  /** The last line that it is about. */
  last: number;
  /** The symbol that the comment is on or in, or else the file. */
  target: string;
}

/** What it takes to know a record by a citation. `path` is its document's, or `''`. */
export interface Citable {
  ref: string;
  path: string;
  label?: string | null;
  /** The address of its upstream. */
  url?: string | null;
}

const BY_ID = String.raw`\brecon: ?(?:[a-z]+:)?[\w-]+(?:\.[\w-]+)*`;
const MOST_WORDS = 40;
const MOST_IN_A_FILE = 500;

/** The pattern of all that may cite these records. It changes only when a log brings new letters or a new folder. */
export function vocabularyOf(records: Citable[]): string {
  const words = (all: string[]) =>
    unique(all.filter((word) => /^[\w.-]{2,40}$/.test(word)))
      .sort()
      .slice(0, MOST_WORDS)
      .join('|')
      .replaceAll('.', '\\.');
  const documents = records.filter(({ path }) => path);
  const upstreams = words(records.flatMap(({ ref }) => upstreamOfRef(ref) ?? []));
  const byId = upstreams ? BY_ID.replace(')?[', `)?(?:(?:${upstreams})/)?[`) : BY_ID;
  if (documents.length === 0) return byId;
  const labels = documents.flatMap(({ label }) => label?.replace(/^.*\/|-\d+$/g, '') ?? []);
  // The pattern ignores case, and other people's RFCs outnumber a team's own.
  const letters = words(labels.filter((word) => word !== 'RFC'));
  const inFolders = (some: Citable[], ahead = '') => {
    const folders = words(some.map(({ path }) => baseName(folderOfLog(path))));
    return (
      folders && String.raw`\b(?:${folders.replaceAll('\\.', '') || '-'})/${ahead}[\w./%-]{0,200}\w`
    );
  };
  // A guide lies among code, whose paths are in many comments.
  const isGuide = ({ path }: Citable) => isGuideName(path) && /^[A-Z]+$/.test(stemOf(path));
  const guides = documents.filter(isGuide);
  const stems = words(guides.map(({ path }) => stemOf(path)));
  return [
    byId,
    inFolders(documents.filter((one) => !isGuide(one))),
    inFolders(guides, String.raw`(?=[\w./%-]{0,200}(?:${stems}))`),
    letters &&
      String.raw`\b${upstreams && `(?:(?:${upstreams})/)?`}(?:${letters})(?:[-_]|s? \[?| ?#)?\d{1,5}(?!\d|[a-z]{1,2}\b)`,
    labels.length > 0 && String.raw`\b\d{3,5}-[\w-]{1,200}\.(?:md|rst|adoc)\b`,
  ]
    .filter(Boolean)
    .join('|');
}

export async function citationsIn(
  view: TreeView,
  paths: string[],
  vocabulary: string,
): Promise<Citation[]> {
  const { facts, tree } = view;
  const stamp = vocabulary === BY_ID ? '' : shortHash(vocabulary, 8);
  const wanted = paths.filter(
    (path) =>
      isBlob(tree.files.get(path) ?? ':') &&
      !isBinaryName(path) &&
      !isChangelog(path) &&
      !view.exclusionOf(path) &&
      !view.isGenerated(path) &&
      !(isProse(path) && view.config.documents.some((log) => isWithin(path, log.path))),
  );
  const pattern = new RegExp(vocabulary, 'i');
  const search = async (some: string[], keep: (path: string, spells: number) => void) => {
    for (const [path, text] of readTexts(view, some, [])) {
      facts.budget.spend();
      keep(path, Number(pattern.test(text)));
    }
  };
  const spelling = await perBlob({ view }, `citing ${stamp}`, wanted, search, worthCaching(view));
  const found: Citation[] = [];
  for (const path of wanted.filter((one) => spelling.get(one))) {
    const key = `citations ${stamp} ${tree.files.get(path)} ${path}`;
    let own = facts.cache.get<Citation[]>(key);
    if (!own) {
      const { citationsOf } = await import('./cited-code.ts');
      own = (await citationsOf(view, path, vocabulary)).slice(0, MOST_IN_A_FILE);
      facts.cache.set(key, own);
    }
    found.push(...own);
  }
  return found;
}

/** Tells the records that a citation may mean. Undefined if it is no citation after all. */
export function citedFinder(
  records: Citable[],
): (citation: Pick<Citation, 'path' | 'token'>) => string[] | undefined {
  const byId = lazy(() => groupBy(records, ({ ref }) => splitRef(ref).target));
  const logs = lazy(() => {
    const groups = groupBy(
      records.filter(({ path }) => path),
      ({ ref }) => upstreamOfRef(ref),
    );
    return [...groups].map(([name, documents]) => ({
      name,
      home: name && homeOfAddress(documents[0]?.url ?? ''),
      hasLabels: documents.some(({ label }) => label),
      find: documentFinder(
        name
          ? documents.map((one) => ({ ...one, label: one.label?.slice(name.length + 1) }))
          : documents,
      ),
    }));
  });
  // A name or an address says whose document is meant. A bare label is an upstream's only where there is no log here.
  const findDocument = (from: string, token: string): Citable[] | undefined => {
    const named = logs().find(
      ({ name, home }) =>
        name &&
        (token.startsWith(`${name}/`) || (home && token.toLowerCase().includes(`${home}/`))),
    );
    if (named?.name) {
      const rest = token.startsWith(`${named.name}/`) ? token.slice(named.name.length + 1) : token;
      const found = named.find(from, rest);
      return found.length > 0 || labelKey(rest) ? found : undefined;
    }
    const own = logs().find(({ name }) => !name);
    const found = own?.find(from, token) ?? [];
    if (found.length > 0) return found;
    const theirs =
      own?.hasLabels && labelKey(token)
        ? []
        : logs().flatMap(({ name, find }) => (name ? find(from, token) : []));
    return theirs.length > 0 ? theirs : undefined;
  };
  const folders = lazy(() =>
    unique(records.flatMap(({ path, label }) => (path && label ? `/${folderOf(path)}/` : []))),
  );
  return ({ path, token }) => {
    const [, kind, id] = /^recon: ?(?:([a-z]+):)?(.*)/i.exec(token) ?? [];
    const named = (byId().get(id ?? '') ?? []).filter(({ ref }) => ref.startsWith(kind ?? ''));
    const meant = named.length > 0 ? named : findDocument(path, id ?? token);
    if (meant) return meant.map(({ ref }) => ref);
    if (id) return /[-/]\w/.test(id) || findKind(kind ?? '') ? [] : undefined;
    const isOwn =
      !ADDRESS.test(token) &&
      labelOf(stemOf(`${token.replace(/\.\w+$/, '')}.md`)) &&
      folders().some((folder) => `/${token}`.includes(folder));
    return isOwn || labelKey(token) ? [] : undefined;
  };
}
