import { lstatSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join, relative, sep } from 'node:path';
import { compareText } from '../../platform/collections.ts';
import { describeSize, MAX_RECORD_BYTES } from '../../platform/limits.ts';
import { isDocument, isProse } from '../../records/documents/logs.ts';

/** `path` is from the top level. */
export type AdrFile = { path: string; bytes: Buffer } | { path: string; problem: string };

/** One document, or those below a folder. Links are named and never followed, since they can lead anywhere. */
export function* adrFiles(top: string, source: string, isNamed = true): Generator<AdrFile> {
  const path = relative(top, source).split(sep).join('/');
  const stats = isNamed ? statSync(source) : lstatSync(source);
  if (stats.isDirectory()) {
    for (const name of readdirSync(source).sort(compareText))
      yield* adrFiles(top, join(source, name), false);
  } else if (!stats.isFile()) yield { path, problem: 'not a plain file' };
  else if (/\.(txt|org)$/i.test(path))
    yield { path, problem: 'only Markdown, reStructuredText and AsciiDoc are read' };
  else if (!isProse(path)) return;
  else if (!isNamed && !isDocument(path)) yield { path, problem: 'a template or an index page' };
  else if (stats.size > MAX_RECORD_BYTES)
    yield { path, problem: `it is over the limit of ${describeSize(MAX_RECORD_BYTES)}` };
  else yield { path, bytes: readFileSync(source) };
}
