title: Known violations are kept by symbol
status: active
confidence: medium
created: 2026-12-25T21:02:47Z
reasoning: |
  A baseline of lines or messages goes stale with every edit. A count for each symbol or file survives edits, and follows moves like any ref.
edges:
  - { relation: affects, to: "file:src/analysis/checks/known.ts" }
