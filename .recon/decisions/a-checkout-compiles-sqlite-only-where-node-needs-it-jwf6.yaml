title: A checkout compiles SQLite only where Node needs it
status: active
confidence: medium
created: 2026-12-29T14:48:36Z
reasoning: |
  better-sqlite3 12 compiles for over a minute unless prebuild-install succeeds, yet only a Node without Node-API 10 uses that version. A stand-in for prebuild-install succeeds on newer Nodes, so a build from a git URL needs no compiler there.
edges:
  - { relation: affects, to: "file:.build/no-download/index.cjs" }
