title: Globs and patterns from records never backtrack
status: active
confidence: high
created: 2026-12-25T07:49:10Z
reasoning: |
  A checked-out branch is untrusted input, and hooks run its checks.
evidence:
  - check: { type: grep_absent, pattern: "new RegExp\\(", scope: "src/rules/**", except: ["symbol:src/rules/syntax/no-syntax.ts:speller"] }
edges:
  - { relation: affects, to: "file:src/platform/glob.ts" }
  - { relation: affects, to: "file:src/rules/text/grep.ts" }
