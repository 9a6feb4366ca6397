title: A verdict reads trees, and no index
status: active
confidence: high
created: 2027-01-01T05:18:03Z
reasoning: |
  CI always starts without an index, and building one for two whole trees took seconds. So verify and diff read records and facts straight from git's trees, and run each rule only as far as the change can reach. In doubt that is the whole scope.
edges:
  - { relation: affects, to: "file:src/review/compare.ts" }
  - { relation: affects, to: "file:src/rules/reach.ts" }
