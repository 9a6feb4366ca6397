import { lazy } from './collections.ts';

/** Loading `node:crypto` takes milliseconds, and most reads never hash anything. */
export const loadCrypto = lazy(() => process.getBuiltinModule('node:crypto'));

export type ObjectFormat = 'sha1' | 'sha256';

/** The id that git gives to this content. */
export function blobId(content: Uint8Array, format: ObjectFormat): string {
  return loadCrypto().hash(
    format,
    Buffer.concat([Buffer.from(`blob ${content.length}\0`), content]),
  );
}

export function formatOfId(id: string | undefined): ObjectFormat {
  return id?.length === 64 ? 'sha256' : 'sha1';
}

export function shortHash(text: string, length: number): string {
  return loadCrypto().hash('sha256', text).slice(0, length);
}
