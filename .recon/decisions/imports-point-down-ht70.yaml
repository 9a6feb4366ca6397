title: Imports point down
status: active
confidence: high
created: 2026-12-25T21:02:27Z
reasoning: |
  Each layer can be read and tested without those above it. The library, the command line and MCP share one set of operations only while nothing below knows of them.
evidence:
  - check:
      {
        type: layers,
        layers:
          [
            "src/{cli,mcp,lsp,library}/**",
            "src/render",
            "src/operations",
            "src/workspace",
            "src/store",
            "src/{review,flows}/**",
            "src/knowledge",
            "src/rules",
            "src/{refs,calls}/**",
            "src/snapshot",
            "src/{records,code,git,sqlite}/**",
            "src/platform",
          ],
        except: ["file:src/sqlite/driver.ts"],
      }
