# Tests pipefuzz on each system, and keeps its release binary. `.ci/run` and `.ci/release` have the full checks, which need Debian.
name: Systems

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable
      - run: cargo test --workspace --locked
      - run: cargo build --release --locked
      - name: Check real programs with the release binary
        run: PATH="$PWD/target/release:$PATH" bash .ci/smoke
      - uses: actions/upload-artifact@v4
        with:
          name: pipefuzz-${{ runner.os }}-${{ runner.arch }}
          path: target/release/pipefuzz${{ runner.os == 'Windows' && '.exe' || '' }}
          if-no-files-found: error
