title: The user's repository is read with the git program
status: active
confidence: high
created: 2026-12-25T07:49:09Z
reasoning: |
  isomorphic-git loads whole packs, and its status is wrong in worktrees and sparse checkouts. It is used only for the private checkpoint store, which it made itself.
evidence:
  - check:
      {
        type: no_import,
        path: isomorphic-git,
        scope: "src/{calls,cli,code,flows,knowledge,mcp,operations,records,refs,render,review,rules,snapshot,sqlite,store,workspace}/**",
        except: ["file:src/sqlite/driver.ts"],
      }
edges:
  - { relation: affects, to: "package:src/git" }
