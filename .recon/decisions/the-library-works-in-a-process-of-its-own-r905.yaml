title: The library works in a process of its own
status: active
confidence: medium
created: 2026-12-27T13:49:36Z
reasoning: |
  Parsing needs V8 flags that hold for a whole process, and SQLite blocks its thread. A child process keeps both away from the program that uses the library.
edges:
  - { relation: affects, to: "package:src/library" }
