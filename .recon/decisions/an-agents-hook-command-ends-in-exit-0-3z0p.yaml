title: An agent's hook command ends in exit 0
status: active
confidence: medium
created: 2026-12-29T14:48:36Z
reasoning: |
  Some hosts deny an edit when a hook's command fails, as it does where Recon is not installed. A semicolon and exit 0 mean the same in sh and in PowerShell, which the operator || does not in older PowerShells.
edges:
  - { relation: affects, to: "symbol:src/operations/agents/hosts.ts:harmless" }
