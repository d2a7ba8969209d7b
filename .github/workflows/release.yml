name: Release
on:
  push:
    tags: ["v*"]
permissions:
  contents: write
jobs:
  release:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
      - uses: ./.github/actions/tools
      - run: ./dev space && ./dev package
      - run: cd target && zip -r scry-eval-space.zip space
      - run: gh release create "$GITHUB_REF_NAME" target/scry-eval-space.zip target/package/*.tgz --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
