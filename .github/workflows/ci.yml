name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

env:
  RUSTUP_TOOLCHAIN: "1.95"

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile default
      - uses: actions/cache@v4
        with:
          path: ~/.cache/blockyard
          key: test-${{ hashFiles('Cargo.lock', 'Cargo.toml') }}
      - run: .ci/run
        env:
          CARGO_INCREMENTAL: "0"

  binaries:
    if: startsWith(github.ref, 'refs/tags/')
    needs: test
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-22.04, name: linux-x86_64, program: blockyard }
          - { os: windows-latest, name: windows-x86_64, program: blockyard.exe }
          - { os: macos-latest, name: macos-arm64, program: blockyard }
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - if: runner.os == 'Linux'
        run: root=$PWD && . scripts/setup && set_up
      - run: cargo build --locked --release
      - run: target/release/${{ matrix.program }} info assets/builds/castle.ron
      - run: cp ~/.cargo/registry/src/*/notosans-*/fonts/LICENSE_OFL.txt LICENSE-NOTO-SANS
      - run: tar -czf blockyard-${{ matrix.name }}.tar.gz README.md LICENSE-* -C target/release ${{ matrix.program }}
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.name }}
          path: blockyard-${{ matrix.name }}.tar.gz

  release:
    needs: binaries
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" blockyard-*.tar.gz --generate-notes --repo "$GITHUB_REPOSITORY"
        env:
          GH_TOKEN: ${{ github.token }}
