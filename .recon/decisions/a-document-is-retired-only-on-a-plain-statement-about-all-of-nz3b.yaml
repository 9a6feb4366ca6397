title: A document is retired only on a plain statement about all of it
status: active
confidence: medium
created: 2027-01-01T06:13:24Z
reasoning: |
  Teams replace one clause far more often than a whole decision. Hiding a decision that is in force does more harm than showing one that is not, so anything less plain amends, and a person can overrule the reader.
edges:
  - { relation: affects, to: "file:src/records/documents/between.ts" }
  - { relation: affects, to: "file:src/records/documents/status.ts" }
