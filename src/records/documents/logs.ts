import { compareText, remember, unique, uniqueBy } from '../../platform/collections.ts';
import { baseName, folderOf, isWithin } from '../../platform/paths.ts';
import type { Log } from '../config.ts';
import { isReconPath } from '../record-paths.ts';
import { homeOf, isGuideName } from './guides.ts';
import { labelOf, stemOf } from './labels.ts';

const DOCUMENT = /\.(md|mdx|mdc|markdown|rst|adoc|asciidoc)$/i;
const NO_RECORD =
  /^(readme|_?index|toc|nav|changelog|contributing|summary|licen[cs]e)$|^(\w{0,5}[-_]|[a-z]{2,5}-adr-)?([\dxn]+[-_])?((adr|madr|decision)[-_])?template([-_.].*)?$|^0+[-_](mod[eè]le|vorlage|plantilla)\b/i;
const LOG_FOLDER =
  /^((?:.*\/)?(?:\.?adrs?|decisions|decision[-_](?:records?|log)|architecture[-_]decisions?(?:[-_](?:records?|log))?))\//i;
const RULE_FOLDER = /^((?:.*\/)?\.(?:cursor\/rules|claude\/rules|github\/instructions))\//;
const NAMED_AS_ADR = /^(?:[a-z]+-)?adr[-_]?\d/i;
const NOT_OWN =
  /(^|\/)(node_modules|vendor|third[_-]party|\.recon|(test[-_]?)?fixtures?|testdata|__\w+__|([\w-]+-)?tests?|examples?|templates?|assets)\//i;

/** Why a folder of ADRs there is taken for a sample. An agent's skill that writes ADRs is none either. */
export function asideIn(path: string): string | undefined {
  const [folder] =
    NOT_OWN.exec(path) ?? /(^|\/)(skills|\.\w+\/(commands|agents|prompts))\//.exec(path) ?? [];
  return RULE_FOLDER.test(path) ? undefined : folder?.replace(/^\//, '');
}

/** Whether a file's place suggests that it is an ADR or a rule file. */
export const looksLogged = (path: string) =>
  isProse(path) &&
  (RULE_FOLDER.test(path) || LOG_FOLDER.test(path) || NAMED_AS_ADR.test(baseName(path)));

/** It tells of the past, so what it names need not hold today. */
export const isChangelog = (path: string) =>
  /(^|\/)(change(s|log)|history|news|release[-_ ]?notes|releases)([-_.][^/]*)?\.(mdx?|rst|txt|adoc)$|(^|\/)(CHANGES|CHANGELOG|NEWS)$|(^|\/)(\.changeset|changelogs?(\.d)?|release[-_]notes)\/.*\.(mdx?|rst|txt)$/i.test(
    path,
  );

export function isProse(path: string): boolean {
  return DOCUMENT.test(path);
}

/** Whether a file in a log may be a record, by its name. */
export function isDocument(path: string): boolean {
  if (!isProse(path) || /(^|\/)_?(templates?|partials|drafts-template)\/[^/]*$/i.test(path))
    return false;
  const stem = stemOf(path);
  const isIndex = !baseName(path).normalize('NFC').startsWith(stem);
  return (
    !NO_RECORD.test(stem) && (!isIndex || labelOf(stem) !== undefined || /\/RULE\.md$/.test(path))
  );
}

/** The innermost log that has a document. */
export function logOf(logs: Log[], path: string): Log | undefined {
  if (logs.length === 0 || isReconPath(path)) return undefined;
  const around = logs.filter((log) => {
    if (log.path === path) return isProse(path) || log.kind === 'guide';
    // A tool loads each of its rule files, whatever the name.
    const isRule =
      log.kind === 'pattern' &&
      RULE_FOLDER.test(path) &&
      isProse(path) &&
      !/readme\.\w+$/i.test(path);
    return isWithin(path, log.path) && (isRule || isDocument(path));
  });
  return around.sort((a, b) => b.path.length - a.path.length)[0];
}

export function logAt(path: string): Log {
  if (isGuideName(path)) return { path, kind: 'guide' };
  return RULE_FOLDER.test(`${path}/`) ? { path, kind: 'pattern' } : { path };
}

/** The folders of ADRs and of rule files among some files, by the names that their tools give them. `files` has each one's blob id. */
export function findLogs(files: ReadonlyMap<string, string>): Log[] {
  const found = new Map<string, string[]>();
  for (const path of files.keys()) {
    if (!isProse(path) || asideIn(path) || !(isDocument(path) || RULE_FOLDER.test(path))) continue;
    const isNamedSo = NAMED_AS_ADR.test(baseName(path));
    const folder =
      RULE_FOLDER.exec(path)?.[1] ?? LOG_FOLDER.exec(path)?.[1] ?? (isNamedSo && folderOf(path));
    if (folder) remember(found, folder === '.' ? path : folder, () => []).push(path);
  }
  const folders = [...found.keys()].sort();
  // As a built site has: a shorter path has each document's name, and most of them byte for byte.
  const isCopy = (folder: string, other: string) => {
    const own = found.get(folder) ?? [];
    const twinOf = (path: string) => files.get(other + path.slice(folder.length));
    const isFirst =
      other.length < folder.length || (other.length === folder.length && other < folder);
    if (!isFirst || own.length < 2 || logAt(folder).kind || !own.every(twinOf)) return false;
    return own.filter((path) => twinOf(path) === files.get(path)).length * 2 > own.length;
  };
  return folders
    .filter(
      (folder) =>
        !folders.some(
          (other) => other !== folder && (isWithin(folder, other) || isCopy(folder, other)),
        ),
    )
    .map(logAt);
}

const MAYBE_LOG =
  /(^|\/)(architecture|arch|adl|design|designs|rfcs?|rfds?|keps?|peps?|proposals)$/i;

/** Folders of numbered documents under other names. They are logs if those documents have a status. */
export function numberedFolders(paths: string[]): string[] {
  const numbered = paths.filter(
    (path) => isDocument(path) && !NOT_OWN.test(path) && labelOf(stemOf(path)),
  );
  return unique(numbered.map(folderOfLog)).filter((folder) => MAYBE_LOG.test(folder));
}

/** The folder in which a document is numbered. It may have a folder of its own in that. */
export function folderOfLog(path: string): string {
  return folderOf(baseName(path).startsWith(stemOf(path)) ? path : folderOf(path));
}

/** The guides among some files. A link to another, or a copy of one beside it, is left out. */
export function findGuides(files: ReadonlyMap<string, string>): Log[] {
  const rank = (path: string) => Number(!/AGENTS\.md$/i.test(path));
  const paths = [...files.keys()]
    .filter((path) => isGuideName(path) && !isReconPath(path) && !files.get(path)?.includes(':'))
    .sort((a, b) => rank(a) - rank(b) || compareText(a, b));
  return uniqueBy(paths, (path) => `${homeOf(path)} ${files.get(path)}`)
    .sort()
    .map(logAt);
}
