import { loadReaderFor, readOutline } from '../../code/languages.ts';
import { emptyDetail } from '../../code/model/detail.ts';
import { skippedOutline } from '../../code/model/outline.ts';
import { decode } from '../../platform/encoding.ts';
import { messageOf } from '../../platform/errors.ts';
import { fieldsOfFile } from '../../records/record-paths.ts';

export type FactKind = 'outline' | 'detail' | 'record' | 'document';

export interface Job {
  kind: FactKind;
  path: string;
  bytes: Uint8Array;
}

/** Content → fact. It runs on the main thread and on workers alike. */
export async function derive({ kind, path, bytes }: Job): Promise<unknown> {
  const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  if (kind === 'record') {
    const { readDocument } = await import('../../records/yaml/read.ts');
    return readDocument(fieldsOfFile(path), buffer);
  }
  if (kind === 'document')
    return (await import('../../records/documents/read.ts')).readDocumentFile(path, buffer);
  const reader = await loadReaderFor(path);
  try {
    return kind === 'outline'
      ? readOutline(reader, buffer, path)
      : (reader.detail?.(decode(buffer)) ?? emptyDetail([]));
  } catch (error) {
    // One file that defeats a parser must not stop the sync of all the others.
    return kind === 'outline'
      ? skippedOutline(`not parsable (${messageOf(error)})`)
      : emptyDetail([]);
  }
}
