title: Stored routes hold no lines
status: active
confidence: medium
created: 2026-12-25T10:21:21Z
reasoning: |
  Most edits only shift code. Lines are looked up when a pathway is read, so such an edit traces no entry point again.
edges:
  - { relation: affects, to: "symbol:src/store/flows/stored.ts:storedFlows" }
  - { relation: affects, to: "symbol:src/store/flows/trace.ts:updateTraces" }
