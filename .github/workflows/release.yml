name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    strategy:
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm, macos-15, macos-15-intel]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v6
      - name: Build the wheel
        run: |
          python3 -m venv "$RUNNER_TEMP/tools"
          export PATH=$RUNNER_TEMP/tools/bin:$PATH
          pip install maturin ziglang
          # Zig links against an old C library, so that the binary runs on older systems than the runner.
          if [ "$RUNNER_OS" = Linux ]; then set -- --zig --compatibility manylinux_2_28; fi
          maturin build --release --out dist "$@"
          pip install dist/*.whl
      - name: Try its binary
        run: |
          test "$("$RUNNER_TEMP/tools/bin/refute" --version)" = "refute ${GITHUB_REF_NAME#v}"
          "$RUNNER_TEMP/tools/bin/refute" check
      - name: Pack it
        run: bash .github/pack.sh "$RUNNER_TEMP/tools/bin/refute" dist
      - uses: actions/upload-artifact@v6
        with:
          name: ${{ matrix.runner }}
          path: dist

  publish:
    needs: build
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          path: dist
          merge-multiple: true
      - env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes dist/*
