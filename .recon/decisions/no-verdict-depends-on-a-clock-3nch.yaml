title: No verdict depends on a clock
status: active
confidence: high
created: 2027-01-01T05:18:04Z
reasoning: |
  A clean branch must not fail on a slow machine. Limits count rules, bytes and steps. A hook that is out of time stores a rule as deferred, which is no verdict.
edges:
  - { relation: affects, to: "file:src/snapshot/facts/budget.ts" }
  - { relation: affects, to: "symbol:src/store/sync/state-tables.ts:updateResults" }
