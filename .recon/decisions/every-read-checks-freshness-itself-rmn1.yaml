title: Every read checks freshness itself
status: active
confidence: high
created: 2026-12-25T07:49:09Z
reasoning: |
  Reset, stash and editors fire no hook. Git status runs while SQLite loads, so the check costs little more than starting Node.
edges:
  - { relation: affects, to: "symbol:src/git/status.ts:observe" }
  - { relation: affects, to: "symbol:src/workspace/workspace.ts:Workspace.read" }
