title: Tracing has a pass of its own, without tests
status: active
confidence: medium
created: 2026-12-25T10:21:21Z
reasoning: |
  Flows never start in a test, and linking the tests is about half of the work on Hugo. So the flow pass resolves calls itself, by ref, rather than waiting for the calls table.
edges:
  - { relation: affects, to: "file:src/store/flows/scan-program.ts" }
