title: Unknown is not none
status: active
confidence: high
created: 2026-12-25T17:00:08Z
reasoning: |
  A gate that passes wrongly is worse than no gate. Whatever could not be read is kept as a gap. A check passes only without gaps, and an answer lists the gaps that bear on it.
edges:
  - { relation: affects, to: "file:src/snapshot/tree/gaps.ts" }
  - { relation: affects, to: "symbol:src/rules/model/results.ts:verdict" }
  - { relation: affects, to: "symbol:src/store/code/unread.ts:unreadCode" }
