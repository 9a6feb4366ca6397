import { readIfPresent, writeAtomically } from '../../platform/files.ts';
import { asRecord, parseJson } from '../../platform/json.ts';
import type { FileEdits } from '../../workspace/file-edits.ts';
import { jsonAt, withJson } from './json-file.ts';
import { realFile } from './real-file.ts';

/** One addition to another tool's settings, and its removal. */
export interface Addition {
  path: string;
  add(text: string | undefined): string;
  remove(text: string): string;
}

type Marks = [begin: string, end: string];

/** Without the lines from one mark to the other. */
export function withoutSection(text: string, [begin, end]: Marks): string {
  const [from, to] = [text.indexOf(begin), text.indexOf(end)];
  if (from < 0 || to < from) return text;
  const before = text.slice(0, from).replace(/[ \t]*$/, '');
  return before.replace(/(\r?\n)\r?\n$/, '$1') + text.slice(to + end.length).replace(/^\r?\n/, '');
}

/** A host may read no more than this of a guide. */
const MOST_READ = 32 * 1024;

/** Text between two marks, at the end of a file or, where that would not be read, at its start. */
export function markedSection(path: string, [begin, end]: Marks, body: string): Addition {
  const add = (text = '') => {
    if (text.includes(begin)) return text;
    const gap = text.endsWith('\n') ? '\n' : '\n\n';
    const addition = `${text === '' ? '' : gap}${begin}\n${body}\n${end}\n`;
    const own = text.includes('\r\n') ? addition.replaceAll('\n', '\r\n') : addition;
    if (!path.endsWith('.md') || Buffer.byteLength(text + own) <= MOST_READ) return text + own;
    const [front = ''] = /^\ufeff?(?:---\r?\n[\s\S]*?\n---\r?\n)?/.exec(text) ?? [];
    return front + own.trimStart() + text.slice(front.length);
  };
  return { path, add, remove: (text) => withoutSection(text, [begin, end]) };
}

/** Removes a value, and then the objects and lists that held nothing else. */
export function withoutJson(text: string, path: string, keys: (string | number)[]): string {
  const rest = withJson(text, keys, undefined);
  const parent = keys.slice(0, -1);
  return parent.length > 0 && Object.keys(jsonAt(rest, path, parent) ?? {}).length === 0
    ? withoutJson(rest, path, parent)
    : rest;
}

/** Path → the file before and after Recon changed it. While it stays so, undoing is exact. */
type Undo = Record<string, { before: string | null; after: string }>;

const HOLDS_NOTHING = /^\s*(\{\s*("version":\s*1\s*)?\})?\s*$/;

/** Plans the additions or their removal, and returns the files that change. */
export function planAdditions(
  edits: FileEdits,
  undoFile: string,
  additions: Addition[],
  install: boolean,
): string[] {
  const { top } = edits.repository;
  const undo = (asRecord(parseJson(readIfPresent(undoFile) ?? '')) ?? {}) as Undo;
  // Nothing is planned until every file is known to be sound.
  const changes = additions.flatMap(({ path, add, remove }) => {
    const before = edits.textOf(realFile(top, path));
    const known = undo[path];
    const original = known && known.after === before ? (known.before ?? undefined) : before;
    const undone = () => {
      if (original !== before) return original;
      const rest = before && remove(before);
      return rest !== before && HOLDS_NOTHING.test(rest ?? '') ? undefined : rest;
    };
    const after = install ? add(before) : undone();
    return after === before ? [] : [{ path, original, after }];
  });
  for (const { path, original, after } of changes) {
    edits.putText(realFile(top, path), after);
    if (install) undo[path] = { before: original ?? null, after: after ?? '' };
    else delete undo[path];
  }
  if (changes.length > 0)
    edits.afterwards.push(() => writeAtomically(undoFile, JSON.stringify(undo)));
  return changes.map(({ path }) => path);
}
