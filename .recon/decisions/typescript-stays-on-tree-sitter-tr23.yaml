title: TypeScript stays on tree-sitter
status: active
confidence: medium
created: 2027-01-02T06:46:40Z
reasoning: |
  On the skeletons of TypeORM, oxc-parser takes 0.3 s before any symbol is read from its tree, and tree-sitter 0.7 s with them. That would save about a seventh of a cold index. But oxc gives no tree for a file with a syntax error, which is the usual state in an editor, and rules on syntax need the grammar anyway.
edges:
  - { relation: affects, to: "file:src/code/typescript/reader.ts" }
