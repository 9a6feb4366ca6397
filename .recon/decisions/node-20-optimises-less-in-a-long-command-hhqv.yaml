title: Node 20 optimises less in a long command
status: active
confidence: medium
created: 2027-01-01T10:51:26Z
reasoning: |
  On two cores, the optimiser's own work slowed commands of a second by a fifth. Node 24 showed no such gain, so it is left alone. The flags are set only once there is much to read, since setting them costs a quick command several milliseconds.
edges:
  - { relation: affects, to: "file:.build/loader.cjs" }
  - { relation: affects, to: "symbol:src/platform/processes.ts:expectMuchWork" }
