import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import type Database from 'better-sqlite3';
import { lazy } from '../platform/collections.ts';
import { messageOf, ReconError } from '../platform/errors.ts';
import { packagePath } from '../platform/installation.ts';

/**
 * better-sqlite3 13 needs Node-API 10, which came with Node 22.14. Its binaries are in `dist/`, so
 * nothing is compiled or downloaded. An older Node gets version 12, an optional dependency whose
 * install script makes its binary.
 */
const HAS_BINARIES = Number(process.versions.napi) >= 10;

interface Driver {
  Database: typeof Database;
  nativeBinding: unknown;
}

const load = createRequire(packagePath('package.json'));

function shippedBinary(): unknown {
  const binary = (system: string) =>
    load(packagePath('dist', 'sqlite', `${system}-${process.arch}.node`));
  try {
    return binary(process.platform);
  } catch (error) {
    if (process.platform !== 'linux') throw error;
    return binary('linuxmusl');
  }
}

/** Node's search for a package takes longer than loading the binary does, so the usual places come first. */
function compiledBinary(): unknown {
  const name = 'better-sqlite3/build/Release/better_sqlite3.node';
  const path = [packagePath('node_modules', name), packagePath('..', name)].find(existsSync);
  if (!path) return load(name);
  const addon = { exports: {} };
  process.dlopen(addon, path);
  return addon.exports;
}

const driver = lazy((): Driver => {
  try {
    return HAS_BINARIES
      ? { Database: load(packagePath('dist', 'sqlite', '13.cjs')), nativeBinding: shippedBinary() }
      : {
          Database: load(packagePath('dist', 'sqlite', '12.cjs')),
          nativeBinding: compiledBinary(),
        };
  } catch (error) {
    const remedy = HAS_BINARIES
      ? 'Recon has binaries for Linux, macOS and Windows on x64 and arm64. On those, install it again.'
      : 'Use Node 22.14 or later. Or install Python, make and a C++ compiler, and then Recon again, with the install script of better-sqlite3 allowed.';
    throw new ReconError(
      'native_module',
      `SQLite's native module does not load on Node ${process.version}. ${remedy}`,
      { cause: messageOf(error) },
    );
  }
});

export function openDatabase(path: string | Buffer, options: Database.Options): Database.Database {
  const { Database, nativeBinding } = driver();
  // better-sqlite3 takes a loaded addon as well as a path, though its types list only the path.
  return new Database(path, { ...options, nativeBinding: nativeBinding as string });
}
