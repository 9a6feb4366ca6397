import { HAS_NULS } from '../../code/languages.ts';
import { familyOf } from '../../code/unread-languages.ts';
import { remember } from '../../platform/collections.ts';
import { decode } from '../../platform/encoding.ts';
import { MAX_SOURCE_BYTES } from '../../platform/limits.ts';
import { isBinaryName } from '../../platform/paths.ts';
import { expectMuchWork } from '../../platform/processes.ts';
import type { Gap } from './gaps.ts';
import type { TreeView } from './tree-view.ts';

/** File contents by tree, so that many checks over one change read each file once. */
const texts = new WeakMap<TreeView, { bytes: number; byPath: Map<string, string> }>();
const FEW_FILES = 120;
const MOST_KEPT_BYTES = 96 * 1024 * 1024;

/** The text of each file, which is empty for a binary one. Those that cannot be read go to `gaps`. */
export function* readTexts(
  view: TreeView,
  paths: string[],
  gaps: Gap[],
): Generator<[string, string]> {
  const kept = remember(texts, view, () => ({ bytes: 0, byPath: new Map<string, string>() }));
  const others: string[] = [];
  for (const path of paths) {
    const text = kept.byPath.get(path);
    if (text === undefined) others.push(path);
    else yield [path, text];
  }
  if (others.length > FEW_FILES) expectMuchWork();
  for (const [path, content] of view.tree.read(others, MAX_SOURCE_BYTES)) {
    if ('unread' in content) {
      if (!isBinaryName(path)) gaps.push({ path, reason: content.unread });
      continue;
    }
    const decoded = decode(content);
    const isBinary = decoded.includes('\0');
    if (isBinary && familyOf(path)) {
      gaps.push({ path, reason: HAS_NULS });
      continue;
    }
    const text = isBinary ? '' : decoded.replaceAll('\r\n', '\n');
    kept.bytes += text.length;
    if (kept.bytes < MOST_KEPT_BYTES) kept.byPath.set(path, text);
    yield [path, text];
  }
}

/** Undefined if the file cannot be read. */
export const textOf = (view: TreeView, path: string): string | undefined =>
  [...readTexts(view, [path], [])][0]?.[1];
