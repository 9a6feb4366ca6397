title: Every answer comes from a snapshot
status: active
confidence: medium
created: 2026-12-27T13:49:33Z
reasoning: |
  Two engines for the same knowledge came to disagree. A commit, the staged files and the work tree can all have an index with the same tables, so each question that takes SQL is written once. A verdict needs no index, and shares its rules and findings with the sync. A query is a typed function in `src/store` that names the parts of the index which it reads, so no caller has to know what a sync left for later.
edges:
  - { relation: affects, to: "package:src/workspace/snapshot" }
