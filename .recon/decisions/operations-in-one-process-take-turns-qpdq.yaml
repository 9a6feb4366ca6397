title: Operations in one process take turns
status: active
confidence: medium
created: 2026-12-25T17:00:08Z
reasoning: |
  SQLite's locks block the thread. If two operations of one process overlapped, the second would wait for a lock that the first could then never release.
edges:
  - { relation: affects, to: "symbol:src/workspace/queue.ts:inTurn" }
  - { relation: affects, to: "symbol:src/workspace/workspace.ts:Workspace.turn" }
