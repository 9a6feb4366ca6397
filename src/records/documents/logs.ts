import { remember } from '../../platform/collections.ts';
import { baseName, folderOf, isWithin } from '../../platform/paths.ts';
import type { Log } from '../config.ts';
import { isReconPath } from '../record-paths.ts';
import { labelOf, stemOf } from './labels.ts';

const DOCUMENT = /\.(md|mdx|mdc|markdown|rst|adoc|asciidoc)$/i;
const NO_RECORD =
  /^(readme|_?index|toc|nav|changelog|contributing|summary|licen[cs]e)$|^(\w{0,5}[-_]|[a-z]{2,5}-adr-)?([\dxn]+[-_])?((adr|madr|decision)[-_])?template([-_.].*)?$|^0+[-_](mod[eè]le|vorlage|plantilla)\b/i;
const LOG_FOLDER =
  /^((?:.*\/)?(?:\.?adrs?|decisions|decision[-_](?:records?|log)|architecture[-_]decisions?(?:[-_](?:records?|log))?))\//i;
const RULE_FOLDER = /^((?:.*\/)?\.(?:cursor\/rules|claude\/rules|github\/instructions))\//;
const NOT_OWN =
  /(^|\/)(node_modules|vendor|third[_-]party|\.recon|(test[-_]?)?fixtures?|testdata|__\w+__|([\w-]+-)?tests?|examples?|templates?|assets)\//i;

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
  const around = logs.filter((log) =>
    log.path === path ? isProse(path) : isWithin(path, log.path) && isDocument(path),
  );
  return around.sort((a, b) => b.path.length - a.path.length)[0];
}

export function logAt(path: string): Log {
  return RULE_FOLDER.test(`${path}/`) ? { path, kind: 'pattern' } : { path };
}

/** The folders of ADRs and of rule files among some files, by the names that their tools give them. `files` has each one's blob id. */
export function findLogs(files: ReadonlyMap<string, string>): Log[] {
  const found = new Map<string, string[]>();
  for (const path of files.keys()) {
    if (!isProse(path) || NOT_OWN.test(path) || !isDocument(path)) continue;
    const isNamedSo = /^(?:[a-z]+-)?adr[-_]?\d/i.test(baseName(path));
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
