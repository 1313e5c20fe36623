name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  archive:
    strategy:
      matrix:
        # The older Ubuntu, so that the binaries need no newer C library than Debian 12 has.
        system: [ubuntu-22.04, ubuntu-22.04-arm, macos-15, macos-15-intel, windows-2022]
    runs-on: ${{ matrix.system }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: rustup default 1.95
      - run: scripts/package
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.system }}
          path: target/package/*
          if-no-files-found: error

  image:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - name: Build the image, as a file for docker load
        run: |
          version="${GITHUB_REF_NAME#v}"
          docker build --tag "agentrp-proxy:$version" --tag agentrp-proxy:latest .
          docker save agentrp-proxy | gzip > "agentrp-proxy-$version-image-x86_64.tar.gz"
      - uses: actions/upload-artifact@v4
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
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - name: Publish the archives with their checksums
        run: |
          sha256sum agentrp-proxy-* > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" agentrp-proxy-* SHA256SUMS --repo "$GITHUB_REPOSITORY" --generate-notes
