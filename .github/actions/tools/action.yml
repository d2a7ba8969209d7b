name: Tools
description: The Rust whose lints the code passes, and a cache of what ./dev installs and builds
runs:
  using: composite
  steps:
    - run: rustup toolchain install 1.96 --component clippy,rustfmt && rustup default 1.96
      shell: bash
    - uses: Swatinem/rust-cache@v2
      with:
        cache-directories: ~/.cache/scry-eval/tools
