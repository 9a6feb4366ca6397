import { loadReaderFor, readOutline } from '../../code/languages.ts';
import { emptyDetail } from '../../code/model/detail.ts';
import { isSlow, withHaste } from '../../code/model/patience.ts';
import { decode } from '../../platform/encoding.ts';
import { asRecord } from '../../platform/json.ts';
import { fieldsOfFile } from '../../records/record-paths.ts';

export type FactKind = 'outline' | 'detail' | 'record' | 'document';

export interface Job {
  kind: FactKind;
  path: string;
  bytes: Uint8Array;
  /** The parser gets less time. */
  hasty?: boolean;
}

/** Content → fact. It runs on the main thread and on workers alike. */
export async function derive({ kind, path, bytes, hasty = false }: Job): Promise<unknown> {
  const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  if (kind === 'record') {
    const { readDocument } = await import('../../records/yaml/read.ts');
    return readDocument(fieldsOfFile(path), buffer);
  }
  if (kind === 'document')
    return (await import('../../records/documents/read.ts')).readDocumentFile(path, buffer);
  const reader = await loadReaderFor(path);
  const start = performance.now();
  const fact = withHaste(hasty, () =>
    kind === 'outline'
      ? readOutline(reader, buffer, path)
      : (reader.detail?.(decode(buffer)) ?? emptyDetail([])),
  );
  return isSlow(performance.now() - start, bytes.length) ? { ...fact, isSlow: true } : fact;
}

/** Whether a file used up the parser's time, or came close. The files after it then get less. */
export function hasStalled(fact: unknown): boolean {
  const { isLate, isSlow } = asRecord(fact) ?? {};
  return isLate === true || isSlow === true;
}
