title: Known violations are kept by symbol
status: active
confidence: medium
created: 2026-12-25T21:02:47Z
reasoning: |
  A baseline of lines or messages goes stale with every edit. A violation is known by its symbol or file, and by what it imports, calls or matches. That survives edits and follows moves, and one violation cannot pay for another.
edges:
  - { relation: affects, to: "file:src/rules/known.ts" }
