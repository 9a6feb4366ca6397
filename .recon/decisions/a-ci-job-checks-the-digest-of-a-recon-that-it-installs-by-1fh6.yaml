title: A CI job checks the digest of a Recon that it installs by name
status: active
confidence: medium
created: 2026-12-29T14:48:36Z
reasoning: |
  A name on a registry may belong to someone else, and the job holds a token. So it runs only the files of the Recon that wrote it.
edges:
  - { relation: affects, to: "symbol:src/operations/setup/ci/scripts.ts:digestOfInstallation" }
