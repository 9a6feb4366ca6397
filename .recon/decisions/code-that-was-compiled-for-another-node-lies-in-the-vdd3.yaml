title: Code that was compiled for another Node lies in the installation
status: active
confidence: medium
created: 2027-01-02T06:46:41Z
reasoning: |
  V8 rejects the package's compiled code under any other version, which costs a command 10 to 40 ms. V8 does not check what it accepts, so the replacement must not lie where a repository or another user could write. Beside the code it also goes with the package. A read-only installation does without.
edges:
  - { relation: affects, to: "file:.build/loader.cjs" }
  - { relation: affects, to: "file:.build/pack.cjs" }
