title: What is shared comes from tracked files
status: active
confidence: medium
created: 2027-01-01T04:05:56Z
reasoning: |
  An untracked file may hold a secret, and its name may be one. Pages, exports and proposed records are read from the tree without such files. Checks still see them, since new code must be judged before it is added.
edges:
  - { relation: affects, to: "file:src/rules/known.ts" }
  - { relation: affects, to: "symbol:src/workspace/read-variant.ts:askShared" }
