import { CONFIG_FIELDS } from './config.ts';
import type { Fields } from './fields.ts';
import { KINDS, type Kind } from './kinds.ts';
import { slugOf } from './slug.ts';

export const RECON_FOLDER = '.recon';
export const CONFIG_PATH = '.recon/config.yaml';

/** Only setting Recon up writes this, where any write may create the config. */
export const ATTRIBUTES_PATH = '.recon/.gitattributes';

export const SETTINGS_PATHS = [CONFIG_PATH, ATTRIBUTES_PATH];

export function isReconPath(path: string): boolean {
  return path.startsWith('.recon/');
}

/** The record that a path holds: `.recon/<kind's folder>/<any subfolders>/<id>.yaml`. */
export function locateRecord(path: string): { kind: Kind; id: string } | undefined {
  if (!isReconPath(path)) return undefined;
  const match = /^\.recon\/([^/]+)\/(?:.*\/)?([^/.][^/]*)\.ya?ml$/is.exec(path);
  const kind = KINDS.find(({ folder }) => folder === match?.[1]);
  return kind && match?.[2] ? { kind, id: match[2].normalize('NFC') } : undefined;
}

/** The keys of a record's file, or of the config. */
export function fieldsOfFile(path: string): Fields {
  return locateRecord(path)?.kind.fields ?? CONFIG_FIELDS;
}

export function recordPath(kind: Kind, id: string, subfolder = '.'): string {
  const folder = subfolder === '.' ? kind.folder : `${kind.folder}/${subfolder}`;
  return `${RECON_FOLDER}/${folder}/${id}.yaml`;
}

const ALPHABET = '0123456789abcdefghjkmnpqrstuvwxyz';

/** The random ending keeps two branches that record the same title from colliding. */
export function newId(kind: Kind, title: string): string {
  const pick = () => ALPHABET[Math.floor(Math.random() * ALPHABET.length)];
  return `${slugOf(title) || kind.name}-${pick()}${pick()}${pick()}${pick()}`;
}
