title: YAML is the truth and the index is disposable
status: active
confidence: high
created: 2026-12-25T07:49:08Z
reasoning: |
  Git already replicates, merges and reviews text. A write edits a file and then syncs; no file is ever made from the index, so deleting the index can never lose a record.
edges:
  - { relation: affects, to: "symbol:src/store/sync/apply.ts:applyTree" }
  - { relation: affects, to: "symbol:src/workspace/write.ts:applyEdits" }
