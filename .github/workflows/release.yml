name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      matrix:
        system: [ubuntu-22.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.system }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable
      # Relative, since tar would take a Windows drive for a host.
      - run: CARGO_TARGET_DIR=target .ci/archive && CARGO_TARGET_DIR=target .ci/packages native
      - run: cp target/archive/*.tar.gz target/packages/
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.system }}
          path: target/packages

  publish:
    needs: build
    runs-on: ubuntu-22.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-dotnet@v4
        with:
          dotnet-version: "10.0.x"
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - uses: actions/download-artifact@v4
        with:
          path: target/packages
          merge-multiple: true
      - run: rustup update stable
      - run: .ci/packages gather
      - run: gh release create "$GITHUB_REF_NAME" --draft target/packages/*.*
        env:
          GH_TOKEN: ${{ github.token }}
