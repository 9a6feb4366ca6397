title: Folders form no circle
status: active
confidence: high
created: 2026-12-25T21:02:27Z
reasoning: |
  Two folders that import each other are one folder under two names, and neither can be changed or understood alone. The SQLite driver is left out, since it loads binaries by computed paths.
evidence:
  - check: { type: no_cycles, scope: "src/**", except: ["file:src/sqlite/driver.ts"] }
  - check: { type: no_cycles, scope: "src/**", except: ["file:src/sqlite/driver.ts"], depth: 2 }
  - check:
      {
        type: no_cycles,
        scope: "src/**",
        except: ["file:src/sqlite/driver.ts"],
        kind: file,
        ignore: types,
      }
