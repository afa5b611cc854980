name: Release

on:
  push:
    tags: ["v[0-9]+.*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  test:
    uses: ./.github/workflows/ci.yml

  native:
    strategy:
      matrix:
        include:
          - { os: ubuntu-latest, system: linux-x86_64, archive: tar.gz, format: gnutar, compress: z }
          - { os: macos-latest, system: macos-arm64, archive: tar.gz, format: gnutar, compress: z }
          # With the C runtime inside it, the command needs nothing installed.
          - { os: windows-latest, system: windows-x86_64, archive: zip, format: zip, rustflags: -Ctarget-feature=+crt-static }
    runs-on: ${{ matrix.os }}
    env:
      COMMAND: tscript-${{ github.ref_name }}-${{ matrix.system }}
      LIBRARY: tscript-capi-${{ github.ref_name }}-${{ matrix.system }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable
      - name: Build the command
        env:
          RUSTFLAGS: ${{ matrix.rustflags }}
        run: |
          cargo install --path console --locked --root target/command
          mkdir dist
          mv target/command/bin "dist/$COMMAND"
          "dist/$COMMAND/tscript" run --fast examples/arena
      - name: Build the C library
        run: |
          cmake -S capi -B target/cmake
          cmake --build target/cmake --config Release
          cmake --install target/cmake --config Release --prefix "dist/$LIBRARY"
      - name: Let the shared library be found in any folder
        if: runner.os == 'macOS'
        run: |
          install_name_tool -id @rpath/libtscript_capi.dylib "dist/$LIBRARY/lib/libtscript_capi.dylib"
          codesign --force --sign - "dist/$LIBRARY/lib/libtscript_capi.dylib"
      - name: Link a host with the C library
        run: |
          cmake -S capi/examples/vault -B target/vault -DCMAKE_PREFIX_PATH="$PWD/dist/$LIBRARY"
          cmake --build target/vault --config Release
      - name: Pack both
        working-directory: dist
        run: |
          for folder in "$COMMAND" "$LIBRARY"; do
            cp ../LICENSE "$folder"
            cmake -E tar "cf${{ matrix.compress }}" "$folder.${{ matrix.archive }}" --format=${{ matrix.format }} "$folder"
          done
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.system }}
          path: dist/*.${{ matrix.archive }}
          if-no-files-found: error

  portable:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: lts/*
      - run: rustup update stable && rustup target add wasm32-unknown-unknown
      - name: Build the VS Code extension
        run: |
          npm run vsix
          mkdir dist
          mv editors/vscode/*.vsix dist
      - name: Build the npm package and the playground
        working-directory: web
        run: |
          npm ci
          npm run build
          npm pack --pack-destination ../dist
          cd site
          zip -r "../../dist/tscript-playground-$GITHUB_REF_NAME.zip" .
      - uses: actions/upload-artifact@v4
        with:
          name: portable
          path: dist/*
          if-no-files-found: error

  publish:
    needs: [test, native, portable]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          path: dist
          merge-multiple: true
      - uses: softprops/action-gh-release@v3
        with:
          files: dist/*
          fail_on_unmatched_files: true
          generate_release_notes: true
