title: A check's result is cached by all that it depends on
status: active
confidence: high
created: 2026-12-26T12:15:16Z
reasoning: |
  A switch often returns to a tree that was seen before. Only a run over a whole scope is cached. The key has the rule, the states of its refs and the blob ids of the code, so a new input of a check must be added to it. A result that names something unread is never kept.
edges:
  - { relation: affects, to: "symbol:src/rules/run.ts:isLasting" }
  - { relation: affects, to: "symbol:src/rules/run.ts:keyOfRule" }
