title: Git never takes a lock for Recon, and never fetches in a sync
status: active
confidence: high
created: 2026-12-25T07:49:09Z
reasoning: |
  A plain git status takes index.lock and makes a concurrent switch fail. A fetch could hang a hook, so only the review commands that a person runs may fetch what a partial clone lacks.
evidence:
  - check: { type: grep_pattern, pattern: "GIT_OPTIONAL_LOCKS: '0'", scope: "src/git/run.ts" }
edges:
  - { relation: affects, to: "file:src/git/run.ts" }
