import { loadOutlinerFor, loadReaderFor, readOutline } from '../../code/languages.ts';
import type { Detail } from '../../code/model/detail.ts';
import { emptyDetail } from '../../code/model/detail.ts';
import type { Reader } from '../../code/model/language.ts';
import { isSlow, withHaste } from '../../code/model/patience.ts';
import { surfaceOf } from '../../code/model/surface.ts';
import { decode } from '../../platform/encoding.ts';
import { shortHash } from '../../platform/hash.ts';
import { MAX_RECORD_BYTES, MAX_SOURCE_BYTES } from '../../platform/limits.ts';
import { fieldsOfFile } from '../../records/record-paths.ts';

export type FactKind = 'outline' | 'detail' | 'record' | 'document';

export const isKnowledge = (kind: FactKind) => kind === 'record' || kind === 'document';
export const limitOf = (kind: FactKind) =>
  isKnowledge(kind) ? MAX_RECORD_BYTES : MAX_SOURCE_BYTES;

interface Job {
  kind: FactKind;
  path: string;
  bytes: Buffer;
  /** The parser gets less time. */
  hasty?: boolean;
}

/** A fact as JSON, which is how it is cached and how it crosses threads fastest. */
export interface Derived {
  text: string;
  /** Of a detail, as JSON too. */
  surface?: string;
  /** The parser ran out of time, so this is not cached. */
  isLate?: boolean;
  /** The file used up the parser's time, or came close. The files after it then get less. */
  hasStalled?: boolean;
}

/** Content → fact. It runs on the main thread and on workers alike. */
export async function derive({ kind, path, bytes, hasty = false }: Job): Promise<Derived> {
  if (kind === 'record') {
    const { readDocument } = await import('../../records/yaml/read.ts');
    return { text: JSON.stringify(readDocument(fieldsOfFile(path), bytes)) };
  }
  if (kind === 'document') {
    const { readDocumentFile } = await import('../../records/documents/read.ts');
    return { text: JSON.stringify(readDocumentFile(path, bytes)) };
  }
  const reader: Pick<Reader, 'outline' | 'detail'> = await (kind === 'outline'
    ? loadOutlinerFor
    : loadReaderFor)(path);
  const start = performance.now();
  const fact = withHaste(hasty, () =>
    kind === 'outline'
      ? readOutline(reader, bytes, path)
      : (reader.detail?.(decode(bytes)) ?? emptyDetail([])),
  );
  const { isLate } = fact;
  const hasStalled = isLate || isSlow(performance.now() - start, bytes.length);
  return {
    ...('shapes' in fact ? textsOfDetail(fact) : { text: JSON.stringify(fact) }),
    isLate,
    hasStalled,
  };
}

/** It gives the detail the hash of its surface, which leaves out where the symbols start. */
export function textsOfDetail(detail: Detail): Derived & { surface: string } {
  const surface = JSON.stringify(surfaceOf(detail));
  detail.surface ??= shortHash(surface.replace(/,"start":\d+/g, ''), 16);
  return { text: JSON.stringify(detail), surface };
}
