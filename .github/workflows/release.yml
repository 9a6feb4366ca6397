name: Test and release

on:
  pull_request:
  push:
    branches: [main]
    tags: ["v*"]

permissions:
  contents: read

env:
  HUSKY: "0"

defaults:
  run:
    shell: bash

jobs:
  # One build goes into the package and into every archive.
  pack:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-node@v4
        with:
          node-version: 24
      - run: npm ci
      # The registry accepts provenance only from the repository that the package names.
      - run: npm pkg set repository.type=git "repository.url=git+$GITHUB_SERVER_URL/$GITHUB_REPOSITORY.git"
      - run: mkdir release && npm pack --pack-destination release && cp dist/recon.vsix release/
      - uses: actions/upload-artifact@v4
        with:
          name: package
          path: release

  test:
    needs: pack
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, ubuntu-24.04-arm, macos-latest, windows-latest]
        node: [24]
        include:
          - { os: ubuntu-latest, node: 20.19.0 }
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-node@v4
        with:
          node-version: ${{ matrix.node }}
      - run: npm ci
      - run: npm run lint && npm run typecheck
      - run: node dist/recon.cjs verify --strict
      - run: npm test
      - uses: actions/download-artifact@v4
        with:
          name: package
          path: ${{ runner.temp }}/package
      - if: matrix.node == 24
        run: npm run archive -- release "$RUNNER_TEMP"/package/git-recon-*.tgz
      - if: matrix.node == 24
        uses: actions/upload-artifact@v4
        with:
          name: archive-${{ matrix.os }}
          path: release

  publish:
    if: startsWith(github.ref, 'refs/tags/v')
    needs: test
    runs-on: ubuntu-latest
    environment: release
    permissions:
      contents: write
      id-token: write
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-node@v4
        with:
          node-version: 24
      - name: The tag is the package's version
        run: test "$GITHUB_REF_NAME" = "v$(node -p "require('./package.json').version")"
      - uses: actions/download-artifact@v4
        with:
          path: release
          merge-multiple: true
      - name: List the checksums
        run: |
          cd release
          sha256sum -- * > "$RUNNER_TEMP/SHA256SUMS"
          mv "$RUNNER_TEMP/SHA256SUMS" .
      - name: Publish the package
        run: npm publish --provenance --access public ./release/git-recon-*.tgz
      - name: Publish the archives
        env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" --generate-notes release/*
      - uses: azure/login@v2
        with:
          client-id: ${{ vars.AZURE_CLIENT_ID }}
          tenant-id: ${{ vars.AZURE_TENANT_ID }}
          allow-no-subscriptions: true
      - name: Publish the extension
        env:
          OVSX_PAT: ${{ secrets.OVSX_PAT }}
        run: |
          npx --yes @vscode/vsce@3 publish --azure-credential --packagePath release/recon.vsix
          npx --yes ovsx@0.10 publish release/recon.vsix
