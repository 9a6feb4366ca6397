title: A link is certain or absent
status: active
confidence: high
created: 2026-12-25T07:49:09Z
reasoning: |
  One wrong link costs the trust in all of them. Calls never resolve by name alone, and a move needs one clear successor.
edges:
  - { relation: affects, to: "package:src/calls" }
  - { relation: affects, to: "package:src/refs/moves" }
  - { relation: affects, to: "symbol:src/operations/record/auto-link.ts:findAutoLinks" }
