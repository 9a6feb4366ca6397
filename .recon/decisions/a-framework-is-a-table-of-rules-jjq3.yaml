title: A framework is a table of rules
status: active
confidence: medium
created: 2026-12-25T21:45:53Z
reasoning: |
  Frameworks differ in names more than in kind. Each finds its routes by call, by annotation, by file or by table, so a new one is data, and a project's own rules can do the same.
edges:
  - { relation: affects, to: "package:src/flows/frameworks" }
