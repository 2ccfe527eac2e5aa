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
        os: [ubuntu-24.04, ubuntu-24.04-arm, macos-15-intel, macos-15, windows-2022]
    runs-on: ${{ matrix.os }}
    # A binary needs the glibc that it was built with, so this is older than the runner's.
    container: ${{ startsWith(matrix.os, 'ubuntu') && 'rust:1.95-bookworm' || null }}
    timeout-minutes: 60
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - if: runner.os != 'Linux'
        uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - if: runner.os == 'Linux'
        run: |
          apt-get update -q && apt-get install -qy python3-venv
          python3 -m venv /opt/python
          echo /opt/python/bin >> "$GITHUB_PATH"
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - run: rustup default 1.95
      - run: python -m pip install --requirement .ci/release-requirements.txt
      - name: Build and try the wheel and the archive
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
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          path: dist
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" dist/* --repo "$GITHUB_REPOSITORY" --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
      - name: Tag the pre-commit hook that installs these wheels
        run: |
          url=$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/releases/download/$GITHUB_REF_NAME
          tag=$(python3 .ci/hook.py dist "$url" "$RUNNER_TEMP/hook")
          git fetch "$RUNNER_TEMP/hook" tag "$tag"
          git push origin tag "$tag"
