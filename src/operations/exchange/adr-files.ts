import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join, relative, sep } from 'node:path';
import { compareText } from '../../platform/collections.ts';
import { decode, misencoding } from '../../platform/encoding.ts';
import { describeSize, MAX_RECORD_BYTES } from '../../platform/limits.ts';

/** `path` is from the top level. */
export type AdrFile = { path: string; text: string } | { path: string; problem: string };

const MARKDOWN = /\.(md|mdx|markdown)$/i;
const OTHER_PROSE = /\.(adoc|asciidoc|rst|txt|org)$/i;
const NO_RECORD =
  /^(readme|index|toc|changelog|contributing|(adr-|\d+-)?template([-_.].*)?)\.\w+$/i;

/** The documents below a folder. Links are named and never followed, since they can lead anywhere. */
export function* adrFiles(top: string, folder: string): Generator<AdrFile> {
  const entries = readdirSync(folder, { withFileTypes: true });
  for (const entry of entries.sort((a, b) => compareText(a.name, b.name))) {
    const file = join(folder, entry.name);
    const path = relative(top, file).split(sep).join('/');
    if (entry.isDirectory()) yield* adrFiles(top, file);
    else if (!entry.isFile()) yield { path, problem: 'not a plain file' };
    else if (OTHER_PROSE.test(entry.name)) yield { path, problem: 'only Markdown is read' };
    else if (MARKDOWN.test(entry.name)) yield { path, ...contentOf(file, entry.name) };
  }
}

function contentOf(file: string, name: string): { text: string } | { problem: string } {
  if (NO_RECORD.test(name)) return { problem: 'a template or an index page' };
  if (statSync(file).size > MAX_RECORD_BYTES) {
    return { problem: `it is over the limit of ${describeSize(MAX_RECORD_BYTES)}` };
  }
  const bytes = readFileSync(file);
  const fault = misencoding(bytes);
  if (fault) return { problem: `at line ${fault.line}, ${fault.message}` };
  return { text: decode(bytes) };
}
