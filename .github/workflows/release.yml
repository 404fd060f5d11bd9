name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  command:
    name: ace and its wheel, for ${{ matrix.system }}
    strategy:
      matrix:
        include:
          - {system: linux-x64, runner: ubuntu-24.04}
          - {system: linux-arm64, runner: ubuntu-24.04-arm}
          - {system: darwin-arm64, runner: macos-15}
          - {system: win32-x64, runner: windows-2025}
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - if: matrix.system != 'linux-arm64' # That runner has no browser.
        run: cargo test --locked --package ace-cli --test cli systems -- --include-ignored
      - uses: PyO3/maturin-action@v1
        with:
          working-directory: client/python
          args: --release --out ../../dist
          manylinux: "2_28"
      - run: scripts/release command "$SYSTEM"
        env:
          SYSTEM: ${{ matrix.system }}
      - uses: actions/upload-artifact@v4
        with:
          name: command-${{ matrix.system }}
          path: dist/*

  npm:
    needs: command
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
      - uses: actions/download-artifact@v5
        with: {pattern: command-*, path: dist, merge-multiple: true}
      - run: scripts/release npm
      - uses: actions/upload-artifact@v4
        with: {name: npm, path: dist/*.tgz}

  browser:
    # A hosted runner has neither the disk nor the hours.
    runs-on: [self-hosted, linux, x64, chromium]
    timeout-minutes: 1440
    steps:
      - uses: actions/checkout@v5
      - run: gn/build "$RUNNER_TOOL_CACHE/chromium-$(<chromium_patches/VERSION)/src"
      - run: scripts/release browser
      - uses: actions/upload-artifact@v4
        with: {name: browser, path: dist/*}

  image:
    needs: browser
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
      - uses: actions/download-artifact@v5
        with: {name: browser, path: dist}
      - run: scripts/release image
      - uses: actions/upload-artifact@v4
        with: {name: image, path: dist/ace-image.tar.gz}

  draft:
    if: github.ref_type == 'tag'
    needs: [command, npm, browser, image]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with: {path: dist, merge-multiple: true}
      - run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --repo "$GITHUB_REPOSITORY" dist/*
        env:
          GH_TOKEN: ${{ github.token }}
