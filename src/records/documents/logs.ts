import { baseName, folderOf, isWithin } from '../../platform/paths.ts';
import type { Log } from '../config.ts';
import { isReconPath } from '../layout.ts';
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

/** The folders of ADRs and of rule files among a tree's paths, by the names that their tools give them. */
export function findLogs(paths: Iterable<string>): Log[] {
  const found = new Set<string>();
  for (const path of paths) {
    if (!isProse(path) || NOT_OWN.test(path) || !isDocument(path)) continue;
    const isNamedSo = /^(?:[a-z]+-)?adr[-_]?\d/i.test(baseName(path));
    const folder =
      RULE_FOLDER.exec(path)?.[1] ?? LOG_FOLDER.exec(path)?.[1] ?? (isNamedSo && folderOf(path));
    if (folder) found.add(folder === '.' ? path : folder);
  }
  const folders = [...found].sort();
  return folders
    .filter((folder) => !folders.some((other) => other !== folder && isWithin(folder, other)))
    .map(logAt);
}
