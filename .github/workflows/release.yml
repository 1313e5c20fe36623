name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  archive:
    strategy:
      fail-fast: false
      matrix:
        include:
          # In Debian 12, so that the programs need no newer C library than it has.
          - { target: x86_64-unknown-linux-gnu, runner: ubuntu-24.04, container: "rust:1.95-bookworm" }
          - { target: aarch64-unknown-linux-gnu, runner: ubuntu-24.04-arm, container: "rust:1.95-bookworm" }
          - { target: aarch64-apple-darwin, runner: macos-26 }
          - { target: x86_64-apple-darwin, runner: macos-26-intel }
          - { target: x86_64-pc-windows-msvc, runner: windows-2025 }
          - { target: aarch64-linux-android, runner: ubuntu-24.04 }
    runs-on: ${{ matrix.runner }}
    container: ${{ matrix.container }}
    env:
      MACOSX_DEPLOYMENT_TARGET: "11.0"
      TARGET_TUPLE: ${{ matrix.target }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-node@v6
        with:
          node-version: 22
      - run: rustup toolchain install 1.95 --profile minimal --target "$TARGET_TUPLE" --no-self-update
      - run: RUSTUP_TOOLCHAIN=1.95 scripts/package "$TARGET_TUPLE"
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.target }}
          path: target/package/*
          if-no-files-found: error

  image:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - name: Build the image, as a file for docker load
        run: |
          version="${GITHUB_REF_NAME#v}"
          docker build --tag "agentrp-proxy:$version" --tag agentrp-proxy:latest .
          docker save agentrp-proxy | gzip > "agentrp-proxy-$version-image-x86_64.tar.gz"
      - uses: actions/upload-artifact@v7
        with:
          name: image
          path: agentrp-proxy-*.tar.gz
          if-no-files-found: error

  publish:
    needs: [archive, image]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    env:
      GH_TOKEN: ${{ github.token }}
    steps:
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true
      - name: Publish the archives with their checksums
        run: |
          sha256sum agentrp-proxy-* > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" agentrp-proxy-* SHA256SUMS --repo "$GITHUB_REPOSITORY" --generate-notes
