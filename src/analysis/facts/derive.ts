import { loadReaderFor, readOutline } from '../../code/languages.ts';
import { emptyDetail } from '../../code/model/detail.ts';
import { withHaste } from '../../code/model/patience.ts';
import { decode } from '../../platform/encoding.ts';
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
  return withHaste(hasty, () =>
    kind === 'outline'
      ? readOutline(reader, buffer, path)
      : (reader.detail?.(decode(buffer)) ?? emptyDetail([])),
  );
}
