title: Operations hold no SQL
status: active
confidence: medium
created: 2027-01-01T06:57:36Z
description: |
  A statement in an operation can read a table that a sync left for later. A query in src/store names the parts that it needs.
evidence:
  - check: { type: grep_absent, pattern: "\\bdb\\.(all|get|value|column|map|run|exec|raw)\\b|\\bSELECT \\S.* FROM ", scope: ["src/operations/**", "src/cli/**", "src/lsp/**", "src/mcp/**", "src/render/**"], examples: { fails: ["snapshot.db.value(sql)"] }, except: ["file:src/operations/ask/sql.ts"] }
