title: Worker threads read files themselves, and claim them from a shared list
status: active
confidence: medium
created: 2027-01-02T06:46:40Z
reasoning: |
  A worker that the main thread has to feed stands idle while that thread reads records, stores rows or links calls. With a shared list it goes on, and the main thread takes whatever is left. Linking stays on one thread, since each thread would need all the surfaces in memory.
edges:
  - { relation: affects, to: "file:src/snapshot/facts/pool.ts" }
  - { relation: affects, to: "file:src/snapshot/facts/worker.ts" }
