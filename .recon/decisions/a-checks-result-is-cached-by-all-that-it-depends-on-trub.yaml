title: A check's result is cached by all that it depends on
status: active
confidence: high
created: 2026-12-26T12:15:16Z
reasoning: |
  A review runs every rule on both sides, and a switch often returns to a tree that was seen before. The key has the rule, the states of its refs and the blob ids of the code, so a new input of a check must be added to it. A result that names something unread, or that ran out of time, is never kept.
edges:
  - { relation: affects, to: "symbol:src/analysis/checks/run.ts:isLasting" }
  - { relation: affects, to: "symbol:src/analysis/checks/run.ts:resultKey" }
