title: Locks are SQLite locks
status: active
confidence: medium
created: 2026-12-25T07:49:10Z
reasoning: |
  The operating system releases them when a process dies, so a kill never leaves one behind.
edges:
  - { relation: affects, to: "symbol:src/sqlite/lock.ts:lock" }
