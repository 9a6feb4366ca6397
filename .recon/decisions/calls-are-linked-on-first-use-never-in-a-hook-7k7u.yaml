title: Calls are linked on first use, never in a hook
status: active
confidence: high
created: 2026-12-25T07:49:09Z
reasoning: |
  Linking costs more than all the rest of a cold sync, and most checkouts are never followed by a question about calls.
edges:
  - { relation: affects, to: "symbol:src/workspace/snapshot/deferred.ts:DEFERRED" }
  - { relation: affects, to: "symbol:src/store/lazy/call-tables.ts:updateCalls" }
