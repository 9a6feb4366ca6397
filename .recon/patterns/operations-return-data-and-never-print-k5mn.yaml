title: Operations return data and never print
status: active
confidence: medium
created: 2026-12-25T07:49:10Z
description: |
  The CLI and other front ends render the same typed result.
evidence:
  - check:
      {
        type: grep_absent,
        pattern: "console\\.|process\\.std(out|err)",
        scope: "src/{operations,workspace,store,review,flows,knowledge,rules,refs,calls,snapshot}/**",
      }
edges:
  - { relation: affects, to: "package:src/operations" }
  - { relation: affects, to: "package:src/review" }
