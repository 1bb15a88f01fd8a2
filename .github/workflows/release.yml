# Builds the packages for each platform, and the container image, as artifacts of the run. It publishes nothing.
name: release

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
  packages:
    strategy:
      fail-fast: false
      matrix:
        include:
          # The oldest Linux, since a program needs a glibc as new as the one that it was built with.
          - { platform: linux-x64, runner: ubuntu-22.04 }
          - { platform: linux-arm64, runner: ubuntu-22.04-arm }
          - { platform: win-x64, runner: windows-2025 }
          - { platform: win-arm64, runner: windows-11-arm }
          - { platform: osx-x64, runner: macos-15-intel }
          - { platform: osx-arm64, runner: macos-15 }
    runs-on: ${{ matrix.runner }}
    steps:
      - name: Keep line endings as they are
        run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - uses: actions/setup-dotnet@v4
        with:
          dotnet-version: 8.0.x
      - uses: dtolnay/rust-toolchain@1.95.0
        with:
          targets: wasm32-unknown-unknown
      - run: scripts/release
      - uses: actions/upload-artifact@v4
        with:
          name: zonekeeper-${{ matrix.platform }}
          path: dist
          if-no-files-found: error

  container:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { platform: linux-x64, runner: ubuntu-24.04 }
          - { platform: linux-arm64, runner: ubuntu-24.04-arm }
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v4
      - run: docker build --tag zonekeeper .
      - run: docker run --rm zonekeeper --version
      - run: docker save zonekeeper | gzip >zonekeeper-image.tar.gz
      - uses: actions/upload-artifact@v4
        with:
          name: zonekeeper-image-${{ matrix.platform }}
          path: zonekeeper-image.tar.gz
          if-no-files-found: error
