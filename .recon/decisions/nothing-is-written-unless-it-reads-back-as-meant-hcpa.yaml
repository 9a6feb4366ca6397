title: Nothing is written unless it reads back as meant
status: active
confidence: high
created: 2026-12-25T07:49:10Z
reasoning: |
  Edits splice the user's own text. Parsing the result and comparing it with the intended data turns any bug in the splicing into a refusal instead of a garbled record.
edges:
  - { relation: affects, to: "symbol:src/records/yaml/write.ts:firstFaithful" }
