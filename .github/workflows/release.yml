name: Release
on:
  push:
    tags: ["v*"]
permissions:
  contents: write
jobs:
  wheel:
    strategy:
      matrix:
        os: [ubuntu-latest, ubuntu-24.04-arm, macos-latest, macos-15-intel, windows-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.10"
      # On Linux this builds in a container with an old C library, so that the wheel runs on most systems.
      - uses: PyO3/maturin-action@v1
        with:
          args: --release --out wheels
          manylinux: "2_28"
          rust-toolchain: "1.96"
      - run: pip install --no-index --find-links wheels scry-eval
      - run: scry-eval score www/demo/runs/careful.jsonl --dataset demo --fail-under 0.5
      - uses: actions/upload-artifact@v7
        with:
          name: wheel-${{ matrix.os }}
          path: wheels
  release:
    needs: wheel
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
      - uses: ./.github/actions/tools
      - run: ./dev space && ./dev package
      - run: cd target && zip -r scry-eval-space.zip space
      - uses: actions/download-artifact@v8
        with:
          path: wheels
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" target/scry-eval-space.zip target/package/*.tgz wheels/* --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
