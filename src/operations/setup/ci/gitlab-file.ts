import { isDeepStrictEqual } from 'node:util';
import { type Document, isMap, isNode, isScalar, isSeq, type Node, parseAllDocuments } from 'yaml';
import { asRecord } from '../../../platform/json.ts';
import { cleanPath } from '../../../platform/paths.ts';

/** Reads GitLab's config files, and edits the main one's `include`. */

export const GITLAB_CI = '.gitlab-ci.yml';

export type Config = Record<string, unknown>;

/** Completes "Recon does not understand …, since". */
export class NotUnderstood extends Error {}

/** `!reference [job, key]` is read as `{ '!reference': [job, key] }`. */
export const REFERENCE = '!reference';

/** A file may start with a header that has only `spec`, and then `---`. */
function documentOf(path: string, text: string): Document.Parsed | undefined {
  const documents = parseAllDocuments(text, {
    merge: true,
    uniqueKeys: false,
    customTags: [
      { tag: REFERENCE, collection: 'seq', resolve: (keys) => ({ [REFERENCE]: keys.toJSON() }) },
    ],
  });
  const [error] = documents.flatMap(({ errors }) => errors);
  if (error) throw new NotUnderstood(`${path}:${error.linePos?.[0].line} is not valid YAML`);
  const [main, other] = documents.slice(documents[1] && documents[0]?.has('spec') ? 1 : 0);
  if (other) throw new NotUnderstood(`${path} has several documents`);
  return main;
}

export function configIn(path: string, text: string): Config {
  const config = asRecord(documentOf(path, text)?.toJS({ maxAliasCount: 10_000 }) ?? {});
  if (!config) throw new NotUnderstood(`${path} is no map of jobs`);
  return config;
}

export const includesOf = ({ include }: Config): unknown[] => [include ?? []].flat();

/** The file of this repository that an item of `include` always brings. */
export function localPathOf(item: unknown): string | undefined {
  const { local, inputs: _, ...conditions } = asRecord(item) ?? { local: item };
  const isPlain = typeof local === 'string' && !/^\w+:\/\/|[*$]/.test(local);
  return isPlain && Object.keys(conditions).length === 0
    ? cleanPath(local.replace(/^\//, ''))
    : undefined;
}

function includeIn(text: string) {
  const contents = documentOf(GITLAB_CI, text)?.contents;
  const pair = isMap(contents)
    ? contents.items.findLast(({ key }) => isScalar(key) && key.value === 'include')
    : undefined;
  return pair && { key: pair.key as Node, list: pair.value as Node | null };
}

const startOfLine = (text: string, offset: number) => text.lastIndexOf('\n', offset - 1) + 1;
const rangeOf = (node: unknown) => (isNode(node) && node.range) || ([0, 0, 0] as const);

/** An edit counts only if the file then says what it did before, but for its includes. */
function saysSo(edited: string, original: Config, includes: unknown[]): boolean {
  try {
    const config = configIn(GITLAB_CI, edited);
    return isDeepStrictEqual(
      { ...config, include: includesOf(config) },
      { ...original, include: includes },
    );
  } catch (error) {
    if (error instanceof NotUnderstood) return false;
    throw error;
  }
}

function inserted(text: string, item: string): string {
  const newline = text.includes('\r\n') ? '\r\n' : '\n';
  const { key, list } = includeIn(text) ?? {};
  if (!key)
    return `${text}${/(^|\n)$/.test(text) ? '' : newline}include:${newline}  - ${item}${newline}`;
  const [start, end] = rangeOf(list);
  const [before, old] = [text.slice(0, start), text.slice(start, end)];
  if (isSeq(list) && list.flow)
    return `${before}[{ ${item} }${list.items.length > 0 ? ', ' : ''}${text.slice(start + 1)}`;
  const lead = before.slice(startOfLine(text, start));
  if (isSeq(list)) return `${before}- ${item}${newline}${lead}${text.slice(start)}`;
  const indent = lead.trim() === '' ? lead : '  ';
  const head = lead.trim() === '' ? before : `${before.trimEnd()}${newline}${indent}`;
  const rest = old === '' ? '' : `${newline}${indent}- ${old.replace(/\n(?=.)/g, '\n  ')}`;
  return `${head}- ${item}${rest}${text.slice(end)}`;
}

/** GitLab runs only what its main file includes. */
export function withInclude(text: string, path: string): string {
  const config = configIn(GITLAB_CI, text);
  const includes = includesOf(config);
  if (includes.some((item) => localPathOf(item) === path)) return text;
  const edited = inserted(text, `local: ${path}`);
  if (saysSo(edited, config, [{ local: path }, ...includes])) return edited;
  throw new NotUnderstood(
    `the layout of "include" in ${GITLAB_CI} leaves no safe place for a line`,
  );
}

/** An `include` that is left empty goes too. */
export function withoutInclude(text: string, path: string): string {
  const config = configIn(GITLAB_CI, text);
  const includes = includesOf(config);
  const at = includes.findIndex((item) => localPathOf(item) === path);
  const { key, list } = includeIn(text) ?? {};
  if (at < 0) return text;
  const item = isSeq(list) && includes.length > 1 ? list.items[at] : undefined;
  const [start, end] = item ? rangeOf(item) : [rangeOf(key)[0], rangeOf(list)[1]];
  const rest = text.slice(end);
  const edited =
    item && isSeq(list) && list.flow
      ? text.slice(0, start) + rest.replace(/^\s*,\s*/, '')
      : text.slice(0, startOfLine(text, start)) +
        (text[end - 1] === '\n' ? rest : rest.replace(/^[ \t]*\r?\n/, ''));
  if (saysSo(edited, config, includes.toSpliced(at, 1))) return edited;
  throw new NotUnderstood(
    `the line of ${GITLAB_CI} that includes ${path} cannot safely be removed`,
  );
}
