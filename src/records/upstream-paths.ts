/** Where the copies of other repositories' records lie, and how their names are made. */

export const UPSTREAM_FOLDER = '.recon/upstream';
export const SOURCE_FILE = 'source.yaml';
export const UPSTREAM_NAME = /^[a-z][a-z\d_-]{0,39}$/;
const DOCUMENTS = 'documents/';
const IN_COPY = /^\.recon\/upstream\/(?:([^/.][^/]*)|\.([^/]+)\.old)\//;

export const isUpstreamPath = (path: string) => path.startsWith('.recon/upstream/');
export const folderOfCopy = (name: string) => `${UPSTREAM_FOLDER}/${name}`;

/** An update puts the old copy here for an instant. If it is killed just then, that is still the copy. */
export const folderSetAside = (name: string) => `${UPSTREAM_FOLDER}/.${name}.old`;

/** The name of the upstream whose copy has a path. */
export function upstreamAt(path: string): string | undefined {
  const match = IN_COPY.exec(path);
  return match?.[1] ?? match?.[2];
}

/** Where a file of the upstream lies within its copy. */
export function pathInCopy(original: string): string {
  return original.startsWith('.recon/') ? original.slice('.recon/'.length) : DOCUMENTS + original;
}

export function originalPath(inCopy: string): string {
  return inCopy.startsWith(DOCUMENTS) ? inCopy.slice(DOCUMENTS.length) : `.recon/${inCopy}`;
}

/** The upstream of `decision:org/<id>`. No id of this repository's own has a slash. */
export function upstreamOfRef(ref: string): string | undefined {
  return /^(?:decision|pattern):([^/]+)\//.exec(ref)?.[1];
}
