import type { Tree } from '../../git/tree.ts';
import { isBlob } from '../../git/tree.ts';
import { citedSection } from '../../knowledge/records/documents.ts';
import { logsIn, withPrefixes } from '../../knowledge/records/find-logs.ts';
import type { Records } from '../../knowledge/records/load-records.ts';
import type { Source } from '../../knowledge/upstreams/copies.ts';
import { asCopied, digestOf, governingRecordsOf } from '../../knowledge/upstreams/copies.ts';
import { isForOthers } from '../../knowledge/upstreams/join.ts';
import { groupBy, unique } from '../../platform/collections.ts';
import { badInput, named, ReconError } from '../../platform/errors.ts';
import { compileGlobs, rootOfGlob } from '../../platform/glob.ts';
import { describeSize, MAX_RECORD_BYTES } from '../../platform/limits.ts';
import { folderOf, isWithin } from '../../platform/paths.ts';
import type { Log } from '../../records/config.ts';
import { CONFIG_FIELDS } from '../../records/config.ts';
import { labelOf, stemOf } from '../../records/documents/labels.ts';
import { folderOfLog, isDocument, isProse, logAt, logOf } from '../../records/documents/logs.ts';
import { edgesOf } from '../../records/edges.ts';
import { describeCheck, evidenceOf } from '../../records/evidence.ts';
import type { Fields } from '../../records/fields.ts';
import type { LoadedRecord } from '../../records/record.ts';
import { refOfRecord } from '../../records/record.ts';
import { CONFIG_PATH, isReconPath } from '../../records/record-paths.ts';
import { pathInCopy, SOURCE_FILE } from '../../records/upstream-paths.ts';
import { writeDocument } from '../../records/yaml/write.ts';
import type { Facts } from '../../snapshot/facts/facts.ts';
import { TreeView } from '../../snapshot/tree/tree-view.ts';

/** The files of a copy, by their paths in its folder, worked out from the upstream's tree. */
export interface PlannedCopy {
  files: Map<string, Buffer>;
  source: Source;
  warnings: string[];
}

const MOST_FILES = 50_000;
const MOST_BYTES = 128 * 1024 * 1024;

/** Git lets a tree have names that a file system would read as another place, or could not hold. */
const UNFIT =
  /(^|\/)(\.{0,2}|\.git[. ]*|git~\d|(con|prn|aux|nul|com\d|lpt\d)(\.[^/]*)?|[^/]*[. ]|[^/]{200,})(\/|$)|[\p{Cc}\p{Cf}\\<>:"|?*]/iu;

const SOURCE_FIELDS: Fields = {
  url: { type: 'text', about: 'The address' },
  ref: { type: 'text', about: 'The branch, tag or commit that it follows' },
  only: { type: 'texts', about: 'Globs of the records to take' },
  commit: { type: 'text', about: 'The commit that was copied' },
  digest: { type: 'text', about: 'Of all the other files here' },
};

/** An upstream that does not use Recon has its logs found as `adopt` would. Its guides are about its own code, unless they are asked for. */
async function viewOf(facts: Facts, tree: Tree, only: string[]): Promise<TreeView> {
  const view = await TreeView.of(facts, { ...tree, head: undefined });
  const { config } = view;
  if (config.error)
    throw badInput(
      `The upstream's ${CONFIG_PATH}:${config.error.line} does not load: ${config.error.message}.`,
    );
  const isAskedFor = compileGlobs(only);
  const isTaken = ({ kind, path }: Log) => kind !== 'guide' || isAskedFor(path);
  const listed = config.documents.filter(isTaken);
  const found = config.documents.length > 0 ? [] : (await logsIn(view)).filter(isTaken);
  // A repository of decisions may have them at its top level, and a folder that is asked for is a log whatever its name.
  const numbered = view
    .filesBelow('.')
    .filter((path) => folderOf(path) === '.' && isDocument(path) && labelOf(stemOf(path)));
  const roots = [
    ...only.flatMap((glob) => rootOfGlob(glob) ?? []),
    ...(numbered.length > 1 && listed.length === 0 ? ['.'] : []),
  ];
  const others = unique(roots).filter(
    (root) =>
      !isReconPath(`${root}/`) &&
      view.filesBelow(root).some(isProse) &&
      ![...listed, ...found].some(({ path }) => isWithin(root, path)),
  );
  const added = withPrefixes(view, listed, [...found, ...others.map(logAt)], []);
  return new TreeView(facts, view.tree, { ...config, documents: [...listed, ...added] });
}

/** Those that `only` picks by a path or an id, and those that supersede them. */
function wantedOf({ loaded, broken }: Records, only: string[]): Records {
  if (only.length === 0) return { loaded, broken };
  const matches = compileGlobs(only);
  const isPicked = (path: string) => matches(path) || matches(pathInCopy(path));
  const wanted = new Set(
    loaded.filter(
      ({ id, path, document }) => matches(id) || isPicked(path) || isPicked(document?.path ?? path),
    ),
  );
  const successors = groupBy(
    loaded.flatMap((record) =>
      edgesOf(record.data).flatMap(({ relation, to }) =>
        relation === 'supersedes' ? { record, to } : [],
      ),
    ),
    ({ to }) => to,
  );
  for (const one of wanted)
    for (const { record } of successors.get(refOfRecord(one)) ?? []) wanted.add(record);
  return { loaded: [...wanted], broken: broken.filter(({ path }) => isPicked(path)) };
}

function pathsOf(view: TreeView, records: LoadedRecord[]): string[] {
  return unique(
    records.flatMap((record) => {
      const document = record.document?.path ?? citedSection(view, record)?.path;
      if (!document || !view.tree.files.has(document)) return record.path;
      // A document in a folder of its own may have its status in a YAML file there.
      const beside =
        folderOfLog(document) === folderOf(document) ? [] : view.filesBelow(folderOf(document));
      const statuses = beside.filter(
        (path) => folderOf(path) === folderOf(document) && /\.ya?ml$/.test(path),
      );
      return [
        record.path,
        document,
        ...statuses.filter((path) => isBlob(view.tree.files.get(path) ?? ':')).slice(0, 5),
      ];
    }),
  );
}

function requireFit(paths: string[]): void {
  const advice = `${named('only')} can leave it out.`;
  if (paths.length > MOST_FILES)
    throw badInput(
      `The upstream has over ${MOST_FILES} files of records. ${named('only')} takes a part of them.`,
    );
  const unfit = paths.find(
    (path) => UNFIT.test(path) || path.length > 1000 || !(isProse(path) || /\.ya?ml$/i.test(path)),
  );
  if (unfit !== undefined)
    throw badInput(
      `The upstream's file ${JSON.stringify(unfit.slice(0, 200))} has a name that a copy cannot safely have. ${advice}`,
    );
  const [first, twin] =
    [...groupBy(paths, (path) => path.normalize('NFC').toLowerCase()).values()].find(
      (same) => same.length > 1,
    ) ?? [];
  if (twin)
    throw badInput(
      `The upstream's ${first} and ${twin} would be one file on macOS and Windows. ${advice}`,
    );
}

/** Nothing is left out in silence: a record that does not load would take its rules with it. */
export async function planCopy(
  facts: Facts,
  tree: Tree,
  { url, ref, commit, only }: Omit<Source, 'digest'>,
): Promise<PlannedCopy> {
  const view = await viewOf(facts, tree, only);
  const {
    loaded,
    broken: [bad],
  } = wantedOf(await governingRecordsOf(view), only);
  if (bad)
    throw new ReconError(
      'invalid_record',
      `The upstream's ${bad.path}:${bad.line} does not load: ${bad.message}. Have it mended there, or leave it out with ${named('only')}.`,
    );
  if (loaded.length === 0)
    throw badInput(
      only.length > 0
        ? `No record of ${url} matches ${only.join(', ')}.`
        : `${url} has no records and no ADR log that Recon knows. Name its folder, as in ${named('only')} 'docs/log/**'.`,
    );
  const paths = pathsOf(view, loaded);
  requireFit(paths);
  const texts = new Map<string, string>();
  let size = 0;
  for (const [path, content] of tree.read(paths, MAX_RECORD_BYTES)) {
    if ('unread' in content) throw badInput(`The upstream's ${path} is ${content.unread}.`);
    size += content.length;
    if (size > MOST_BYTES)
      throw badInput(
        `The upstream's records are over ${describeSize(MOST_BYTES)}. ${named('only')} takes a part of them.`,
      );
    texts.set(path.normalize('NFC'), asCopied(content));
  }
  const { documents, statusWords } = view.config;
  const logs = documents.filter((log) => paths.some((path) => logOf([log], path)));
  if (logs.length > 0) {
    const settings = {
      documents: logs,
      status_words: Object.keys(statusWords).length > 0 ? statusWords : undefined,
    };
    texts.set(CONFIG_PATH, writeDocument(CONFIG_FIELDS, settings).toString());
  }
  const source = { url, ref, commit, only, digest: digestOf(texts) };
  const files = new Map<string, Buffer>(
    [...texts].map(([path, text]) => [pathInCopy(path), Buffer.from(text)]),
  );
  files.set(
    SOURCE_FILE,
    writeDocument(SOURCE_FIELDS, { ...source, only: only.length > 0 ? only : undefined }),
  );
  const links = [...tree.files].filter(([path, entry]) =>
    entry.startsWith('link:')
      ? logOf(documents, path)
      : entry.startsWith('repo:') &&
        (isReconPath(path) ||
          documents.some((log) => isWithin(path, log.path) || isWithin(log.path, path)) ||
          only.some((glob) => isWithin(rootOfGlob(glob) ?? '.', path)) ||
          /(^|\/)(adrs?|decisions)(\/|$)/i.test(path)),
  );
  return {
    files,
    source,
    warnings: [
      ...links.map(
        ([path, entry]) =>
          `The upstream's ${path} is a ${entry.startsWith('link:') ? 'symbolic link, so it was left out' : 'submodule, so it was left out. Add that repository as an upstream of its own'}.`,
      ),
      ...(view.config.data.shared === true ? loaded : []).flatMap(({ id, data }) =>
        evidenceOf(data).flatMap(({ check }) =>
          check && !isForOthers(check)
            ? `The rule ${describeCheck(check)} of ${id} only says what the upstream's own code has, so it does not apply here.`
            : [],
        ),
      ),
    ],
  };
}
