title: A rule accounts for every place that could break it
status: active
confidence: medium
created: 2026-12-27T13:49:35Z
reasoning: |
  A reader that passes what it does not recognise needs a new case for each form of syntax. A cheap pass over the tokens lists every candidate, and the precise reader must explain each one. What is left over is an unexplained place, which is an error.
edges:
  - { relation: affects, to: "file:src/code/occurrences.ts" }
  - { relation: affects, to: "package:src/rules/calls" }
  - { relation: affects, to: "symbol:src/code/languages.ts:unlistedImports" }
