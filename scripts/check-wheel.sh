#!/usr/bin/env bash
# Installs the wheel in a fresh environment outside the checkout, and tests it there. Arguments go to pytest.
set -euo pipefail
cd "$(dirname "$0")/.."
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
python="$work/venv/bin/python"

"$TEST_PYTHON" -m venv --without-pip "$work/venv"
# With no index, a required dependency would stop the install.
"$TEST_PYTHON" -m pip --python "$python" install --quiet --disable-pip-version-check --no-index target/package/*abi3*.whl
(cd "$work" && "$python" -c 'import scry_eval; print(scry_eval.load("demo"))')

# Only now may it see the packages that the tests need, which are not installed a second time.
packages='import sysconfig; print(sysconfig.get_path("purelib"))'
"$TEST_PYTHON" -c "$packages" >"$("$python" -c "$packages")/test-packages.pth"
(cd "$work" && "$python" -m mypy.stubtest --concise scry_eval._core)
cargo build --quiet
# Inspect starts several times, and compiling it again would take most of each start.
unset PYTHONDONTWRITEBYTECODE
TEST_COMMAND="${CARGO_TARGET_DIR:-$PWD/target}/debug/scry-eval" "$python" -m pytest --quiet "$@"
