title: The language server keeps its index in memory
status: active
confidence: medium
created: 2026-12-29T14:48:35Z
reasoning: |
  Unsaved text must never reach the stored index, and an editor that is open all day must hold no lock that a git hook waits for. So the server copies the stored index once, and applies each change to its copy.
edges:
  - { relation: affects, to: "file:src/workspace/buffered-tree.ts" }
  - { relation: affects, to: "package:src/lsp" }
