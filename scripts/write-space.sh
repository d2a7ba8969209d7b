#!/usr/bin/env bash
# write-space.sh SITE OUT OWNER/NAME: turns a built site into a static Hugging Face Space.
set -euo pipefail
site=$1 out=$2 space=$3

rm -rf "$out"
mkdir -p "$out"
cp -R "$site"/. "$out"
cp "$(dirname "$0")/../www/space.md" "$out/README.md"

cat <<TEXT
Wrote $out. To publish it, with hf 1.25 or newer:

  hf repos create $space --type space --sdk static --exist-ok
  hf upload $space $out . --repo-type space

The link for the dataset's card:

  [Score your predictions in the browser](https://huggingface.co/spaces/$space)
TEXT
