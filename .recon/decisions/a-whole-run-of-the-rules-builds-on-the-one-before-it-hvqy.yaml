title: A whole run of the rules builds on the one before it
status: active
confidence: high
created: 2027-01-01T10:51:25Z
reasoning: |
  After one edit, judging every import again took five to twelve times the floor. The cache holds the latest run with its list of files, and each rule is run only as far as the changes since then reach, as in a comparison. A seeded test holds the result to that of a run with an empty cache.
edges:
  - { relation: affects, to: "symbol:src/rules/run-all.ts:runAll" }
