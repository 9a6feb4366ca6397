title: A ban on an outside package reads only the files that could import it
status: active
confidence: high
created: 2027-01-01T10:51:26Z
reasoning: |
  An import has to spell its package, compute or escape the name, or go through a manifest that renames it. Each language lists those signs, and any other file is passed over unscanned. A new form of computed import in a scanner needs its sign in the language's computes, or the ban would miss it.
edges:
  - { relation: affects, to: "file:src/code/python/scanner.ts" }
  - { relation: affects, to: "file:src/code/typescript/scanner.ts" }
  - { relation: affects, to: "symbol:src/rules/imports/silent.ts:silentAbout" }
