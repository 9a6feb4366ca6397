title: A large change compares only code that shares something rare
status: active
confidence: medium
created: 2027-01-01T09:10:06Z
reasoning: |
  Comparing every removed item with every added one took half a minute for 2,000 renames. A successor must still qualify by its own likeness, so the shortlist only drops look-alikes that share nothing but common runs.
edges:
  - { relation: affects, to: "file:src/refs/moves/shortlist.ts" }
