# This workflow passes actionlint, and the scripts that it calls pass on Linux. It has not yet run on GitHub.
name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

jobs:
  linux:
    name: Everything, on Linux
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      # Lints and rustdoc's JSON change between releases, so this job names its own.
      - run: rustup toolchain install 1.95 --component clippy,rustfmt && rustup default 1.95
      - uses: mamba-org/setup-micromamba@v2
      - run: .ci/run
        env:
          CHROMIUM: /usr/bin/google-chrome

  tests:
    name: Tests, on ${{ matrix.os }}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        os: [macos-15, windows-2025, ubuntu-24.04-arm]
    steps:
      - uses: actions/checkout@v4
      - run: cargo test --locked

  oldest-rust:
    name: Tests, with the oldest supported Rust
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - run: rustup default "$(sed -n 's/^rust-version = "\(.*\)"/\1/p' Cargo.toml)"
      - run: cargo test --locked

  other-cpus:
    name: The same pictures on aarch64 and wasm32
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - run: rustup target add aarch64-unknown-linux-gnu wasm32-unknown-unknown
      - run: .ci/cross

  install:
    name: Installing from git and from the packages
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - run: .ci/install

  action:
    name: The action, on the example project
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - run: sudo apt-get update && sudo apt-get install --no-install-recommends gcc-arm-none-eabi
      - run: make -C examples/homebrew
      - uses: ./
        with:
          suite: examples/homebrew/tests
          program: examples/homebrew/build/game.3dsx

  archives:
    name: The archive for ${{ matrix.os }}
    if: github.ref_type == 'tag'
    needs: [linux, tests, oldest-rust, other-cpus, install, action]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    strategy:
      matrix:
        os: [ubuntu-22.04, ubuntu-22.04-arm, macos-15, windows-2025]
    steps:
      - uses: actions/checkout@v4
      - run: cargo xtask dist
      - uses: actions/upload-artifact@v4
        with:
          name: archive-${{ matrix.os }}
          path: target/dist/*.tar.gz
          if-no-files-found: error

  release:
    name: A draft release
    needs: archives
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          pattern: archive-*
          merge-multiple: true
          path: archives
      - run: gh release create "$GITHUB_REF_NAME" archives/* --draft --verify-tag --notes-file CHANGELOG.md
        env:
          GH_TOKEN: ${{ github.token }}
