title: An operation is declared once
status: active
confidence: high
created: 2026-12-25T17:00:08Z
reasoning: |
  The flags, the MCP schemas, the library's types and the reference all come from the operation's inputs, so they cannot disagree.
edges:
  - { relation: affects, to: "file:src/operations/catalogue.ts" }
  - { relation: affects, to: "package:src/operations/contract" }
