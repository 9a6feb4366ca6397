title: Documents are read where they are
status: active
confidence: medium
created: 2026-12-25T21:02:47Z
reasoning: |
  A copy of an ADR drifts from it. The document gives the title, status and text on every branch, and YAML holds only what the document cannot. Recon never writes to a document.
edges:
  - { relation: affects, to: "package:src/records/documents" }
