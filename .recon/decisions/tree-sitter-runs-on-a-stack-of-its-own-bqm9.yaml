title: Tree-sitter runs on a stack of its own
status: active
confidence: medium
created: 2026-12-26T09:43:10Z
reasoning: |
  Its 64 kB stack has no guard. Deep nesting ran over it into the runtime's data, and later files were misread or never ended. On a large stack V8's limit comes first, and the file is only too tangled to parse.
edges:
  - { relation: affects, to: "file:src/code/model/runtime.ts" }
