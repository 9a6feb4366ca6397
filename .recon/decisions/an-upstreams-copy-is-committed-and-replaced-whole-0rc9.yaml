title: An upstream's copy is committed, and replaced whole
status: active
confidence: medium
created: 2026-12-29T14:48:33Z
reasoning: |
  A clone must give the same answers offline, so the copy is in git and only the upstream commands fetch. It is read as a small tree of its own, by the code that reads ours. A new copy is finished in an ignored folder and then renamed, so a kill leaves the old one or the new one.
edges:
  - { relation: affects, to: "file:src/git/remote-clone.ts" }
  - { relation: affects, to: "file:src/workspace/replace-copy.ts" }
  - { relation: affects, to: "package:src/knowledge/upstreams" }
