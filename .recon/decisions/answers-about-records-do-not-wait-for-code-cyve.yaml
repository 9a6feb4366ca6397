title: Answers about records do not wait for code
status: active
confidence: medium
created: 2026-12-25T21:02:46Z
reasoning: |
  Tree-sitter reads a few megabytes a second, so a large repository takes far longer than a hook may. A sync reads the files that records name, and the rest when a question first needs it.
edges:
  - { relation: affects, to: "file:src/store/code/named-code.ts" }
  - { relation: affects, to: "file:src/store/model/pending.ts" }
