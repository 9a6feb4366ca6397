import { cpSync, existsSync, writeFileSync } from 'node:fs';
import { build } from 'esbuild';

/**
 * Puts the binaries of better-sqlite3 13, and the script of each version, into `dist/sqlite/`.
 * Returns the files that were bundled.
 */
export async function bundleSqlite(): Promise<string[]> {
  cpSync('node_modules/better-sqlite3-13/prebuilds', 'dist/sqlite', { recursive: true });
  const hasOlder = existsSync('node_modules/better-sqlite3');
  // Version 12 is optional, so the machine that builds may lack it.
  if (!hasOlder)
    writeFileSync('dist/sqlite/12.cjs', "module.exports = require('better-sqlite3');\n");
  const { metafile } = await build({
    entryPoints: { 13: 'better-sqlite3-13', ...(hasOlder && { 12: 'better-sqlite3' }) },
    outdir: 'dist/sqlite',
    outExtension: { '.js': '.cjs' },
    bundle: true,
    minify: true,
    platform: 'node',
    // `bindings` is never reached: Recon hands the addon over.
    external: ['bindings'],
    metafile: true,
  });
  return Object.keys(metafile.inputs);
}
