title: Git's helpers end with Recon
status: active
confidence: medium
created: 2027-01-01T04:05:56Z
reasoning: |
  A signal handler cannot run on SIGKILL, nor while Node waits for a child. A watcher on a pipe ends the process group however Recon ends. An upstream is never a partial clone, since git then fetches from a shallow repository without end.
edges:
  - { relation: affects, to: "file:src/git/remote-clone.ts" }
  - { relation: affects, to: "symbol:src/platform/processes.ts:tethered" }
