#!/usr/bin/env bash
# Trunk's last step. Moves all code into one folder named after its content,
# so that no cache can pair a release's page with another's worker.
set -euo pipefail
cd "${TRUNK_STAGING_DIR:?run by Trunk}"

mkdir code
mv ./*.js ./*.wasm scripts/*.js code/
cat styles/*.css >code/styles.css
rm -r scripts styles

folder="app-$(cat code/* | cksum | tr " " -)"
mv code "$folder"
sed "s/BUILD_FOLDER/$folder/g" index.html >index.new
mv index.new index.html
