title: An agent's hook never grants or blocks by its own fault
status: active
confidence: medium
created: 2026-12-25T21:02:47Z
reasoning: |
  It runs at every edit, on branches that nobody has reviewed. It quotes records as data, says each thing once, and ends well when Recon is absent or fails.
edges:
  - { relation: affects, to: "package:src/operations/agents" }
