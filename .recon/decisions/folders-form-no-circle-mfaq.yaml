title: Folders form no circle
status: active
confidence: high
created: 2026-12-25T21:02:27Z
reasoning: |
  Two folders that import each other are one folder under two names, and neither can be changed or understood alone.
evidence:
  - check: { type: no_cycles, scope: "src/**", depth: 3 }
  - check: { type: no_cycles, scope: "src/**", depth: 2 }
