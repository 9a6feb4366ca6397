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
            "src/tables",
            "src/analysis",
            "src/{records,code,git,db}/**",
            "src/platform",
          ],
        except: ["file:src/db/driver.ts"],
      }
