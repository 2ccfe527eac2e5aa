name: Release

on:
  push:
    tags: ["v[0-9]+.[0-9]+.[0-9]+*"]

permissions:
  contents: read

jobs:
  build:
    strategy:
      matrix:
        # The oldest Ubuntu, since a binary needs the glibc that it was built with.
        os: [ubuntu-22.04, ubuntu-22.04-arm, macos-15-intel, macos-15, windows-2022]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - run: rustup default 1.95
      - name: Build the archive
        run: python .ci/release.py
      - name: Check that the tag names this version
        run: test "$(target/release/devirt --version)" = "devirt ${GITHUB_REF_NAME#v}"
      - name: Build the VS Code extension
        run: |
          target=$(node --print 'process.platform + "-" + process.arch')
          suffix=${{ runner.os == 'Windows' && '.exe' || '' }}
          node editors/vscode/build.mjs --server "target/release/devirt$suffix" --out "target/dist/devirt-$target.vsix"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.os }}
          path: target/dist/
          if-no-files-found: error

  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          path: dist
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" dist/* --repo "$GITHUB_REPOSITORY" --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
