title: A conversation hears only of its own changes
status: active
confidence: medium
created: 2026-12-29T14:48:35Z
reasoning: |
  An agent that is told of a teammate's or the user's violation will try to mend it. So a hook compares the tree before and after each of the conversation's own steps, and reports the findings that those steps made.
edges:
  - { relation: affects, to: "file:src/operations/agents/conversation.ts" }
  - { relation: affects, to: "file:src/operations/agents/own-changes.ts" }
