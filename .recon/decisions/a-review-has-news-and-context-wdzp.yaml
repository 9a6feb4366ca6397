title: A review has news and context
status: active
confidence: medium
created: 2026-12-25T21:02:47Z
reasoning: |
  Teams switch off a report that comes with every change. Only news makes a report. Every other governing record is ranked as context, and never changes the exit code.
edges:
  - { relation: affects, to: "file:src/review/context.ts" }
  - { relation: affects, to: "file:src/review/touched.ts" }
