title: An outline has no digest of each symbol
status: active
confidence: medium
created: 2027-01-02T06:46:40Z
reasoning: |
  A digest that ignores layout needs the tokens of every body, which an outline skips. Each cold index would pay for it. A review reads only the changed files with linked symbols, and caches its verdict by their blobs. That is under a tenth of a diff on Hugo.
edges:
  - { relation: affects, to: "symbol:src/review/touched.ts:CodeReview" }
