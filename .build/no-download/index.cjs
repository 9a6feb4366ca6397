#!/usr/bin/env node
// Stands in for prebuild-install in this checkout. better-sqlite3 12 compiles SQLite unless this
// succeeds, and only a Node without Node-API 10 uses that version.
process.exitCode = Number(process.versions.napi) >= 10 ? 0 : 1;
