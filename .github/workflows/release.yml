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
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { platform: linux-x64, runner: ubuntu-22.04 }
          - { platform: linux-arm64, runner: ubuntu-22.04-arm }
          - { platform: darwin-x64, runner: macos-15-intel }
          - { platform: darwin-arm64, runner: macos-15 }
          - { platform: win32-x64, runner: windows-2025, suffix: .exe }
    runs-on: ${{ matrix.runner }}
    env:
      PLATFORM: ${{ matrix.platform }}
      SERVER: tf-analyzer${{ matrix.suffix }}
      RUSTUP_TOOLCHAIN: "1.95"
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - name: Build a static binary
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          sudo apt-get install --yes musl-tools
          rustup target add "$(uname -m)-unknown-linux-musl"
          binary=$(bash .ci/build-static)
          install -D "$binary" "target/release/$SERVER"
      - run: cargo build --release --locked
        if: runner.os != 'Linux'
      - name: Check that the binary finds a mistake
        run: |
          "target/release/$SERVER" check --exit-zero tests/editors/modules/acls | grep acl-cluster-name
      - name: Check that it does so without glibc
        if: runner.os == 'Linux'
        run: |
          docker run --rm --volume "$PWD:/project:ro" --workdir /project alpine:3 \
            "target/release/$SERVER" check --exit-zero tests/editors/modules/acls | grep acl-cluster-name
      - name: Pack the binary
        run: |
          mkdir assets
          tar -czf "assets/tf-analyzer-$PLATFORM.tar.gz" LICENSE -C target/release "$SERVER"
      - name: Pack the extension
        working-directory: editors/vscode
        run: |
          # VS Code counts Alpine as a platform of its own.
          for target in $(printf '%s\n' "$PLATFORM" "${PLATFORM/linux/alpine}" | uniq); do
            npm run package -- --server "../../target/release/$SERVER" --target "$target" \
              --out "../../assets/tf-analyzer-$target.vsix"
          done
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.platform }}
          path: assets

  publish:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: sha256sum tf-analyzer-* >SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --draft --generate-notes tf-analyzer-* SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
