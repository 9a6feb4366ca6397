title: A branch is judged by its base's rules too
status: active
confidence: medium
created: 2026-12-27T13:49:36Z
reasoning: |
  Otherwise a branch could delete a rule, break it and pass. Only a waiver, which leads the report, settles that.
edges:
  - { relation: affects, to: "file:src/review/weakened.ts" }
