title: A kind of link prompts a reviewer only while it is mostly useful
status: active
confidence: medium
created: 2027-01-01T09:10:05Z
reasoning: |
  One noisy prompt makes a team mute the report. On replayed commits, links by shared words, by a folder and through a helper were useful less than half of the time, so they are only context.
edges:
  - { relation: affects, to: "file:src/review/touched.ts" }
