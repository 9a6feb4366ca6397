import { join } from 'node:path';

/** Set by the bundler: an id and a version. Absent when the sources run directly, as in unit tests. */
declare const BUILD: string | undefined;

const [id = 'source', version = '0.0.0'] = typeof BUILD === 'undefined' ? [] : BUILD.split(' ');

/** A hash of Recon's own code. Derived data that another build wrote is never trusted. */
export const BUILD_ID = id;
export const VERSION = version;

/** A path in the installed package. This code runs from `dist/`, or in tests from its own folder. */
export function packagePath(...parts: string[]): string {
  return join(import.meta.dirname, typeof BUILD === 'undefined' ? '../..' : '..', ...parts);
}

export const CLI_PATH = packagePath('dist', 'recon.cjs');
