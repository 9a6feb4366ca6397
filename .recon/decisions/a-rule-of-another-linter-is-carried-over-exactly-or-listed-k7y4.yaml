title: A rule of another linter is carried over exactly, or listed
status: active
confidence: medium
created: 2027-01-01T06:13:23Z
reasoning: |
  A team retires its old tool on the strength of this list. A rule that means something else would pass what the old tool failed, with nobody told. So each translator refuses the keys that it does not know, and no config is run.
edges:
  - { relation: affects, to: "file:src/operations/rules/import.ts" }
  - { relation: affects, to: "package:src/operations/rules/linters" }
