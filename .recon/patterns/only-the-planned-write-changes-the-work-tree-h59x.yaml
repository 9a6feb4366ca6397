title: Only the planned write changes the work tree
status: active
confidence: medium
created: 2027-01-01T04:05:50Z
description: |
  It has the dry run, the lock and the checkpoint. The files that are excepted write only in the git dir or in a temporary folder.
evidence:
  - check: { type: no_call, symbol: [writeFileSync, appendFileSync, copyFileSync, cpSync, rmSync, rmdirSync, unlinkSync, renameSync, symlinkSync, truncateSync, chmodSync, writeFile, createWriteStream, writeAtomically, removeFile, src/platform/files.ts:stageFile, rename, writeFiles], scope: "src/**/*.ts", examples: { fails: ["import { rmSync } from 'node:fs'; rmSync('a');"] }, except: ["file:src/platform/files.ts", "file:src/workspace/write.ts", "file:src/workspace/write-files.ts", "file:src/workspace/replace-copy.ts", "file:src/workspace/news.ts", "package:src/sqlite", "file:src/git/checkpoint-store.ts", "file:src/git/loose-objects.ts", "file:src/records/merge/merge-text.ts", "file:src/cli/merge-driver.ts", "file:src/cli/browse.ts", "file:src/operations/doctor/probe-merge.ts", "file:src/operations/agents/repositories.ts", "file:src/operations/agents/conversation.ts", "file:src/sqlite/go-database.ts", "file:src/operations/settings/additions.ts", "file:src/operations/setup/hooks/launcher.ts"] }
