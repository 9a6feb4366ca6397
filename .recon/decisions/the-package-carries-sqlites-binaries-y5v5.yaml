title: The package carries SQLite's binaries
status: active
confidence: medium
created: 2026-12-25T17:00:08Z
reasoning: |
  npm 12 and pnpm 10 block install scripts. better-sqlite3 13 needs none but crashes on Node 20, so version 12 stays as an optional dependency for older Nodes.
edges:
  - { relation: affects, to: "file:.build/sqlite.ts" }
  - { relation: affects, to: "file:src/sqlite/driver.ts" }
