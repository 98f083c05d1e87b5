#!/bin/bash
# The Python package installs from a wheel and from a git URL, each into a fresh environment outside the checkout.
# The wheel gets all tests, and the install from git runs the manual's code and the command.
# Both are debug builds in the folder of `cargo test`, whose compiled crates they reuse.
set -euo pipefail
repository=$(realpath "$(dirname "$0")/../..")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export CARGO_TARGET_DIR=$repository/target MATURIN_PEP517_ARGS="--profile dev"
export PIP_QUIET=1 PIP_DISABLE_PIP_VERSION_CHECK=1 PYTHONDONTWRITEBYTECODE=1
cd "$work"

# A fresh environment that sees the checks' tools, such as pytest and TIRA's client, behind its own packages.
environment() {
    local site='import sysconfig; print(sysconfig.get_path("purelib"))'
    python3 -m venv --without-pip "$1"
    pip --python "$1/bin/python" install "$2"
    "$1/bin/plagbench" run sample --out "$1-run"
    python3 -c "$site" >"$("$1/bin/python" -c "$site")/tools.pth"
}

pip wheel --no-deps --wheel-dir wheels "$repository"
environment from-wheel wheels/plagbench-*-cp310-abi3-*.whl
from-wheel/bin/python -m mypy.stubtest plagbench._native
from-wheel/bin/python -m pytest --quiet -p no:cacheprovider "$repository/python/tests"

# Cargo goes by the times of files, so a clone of what was just built is dated back to keep it from being built again.
mkdir hooks
if git -C "$repository" diff --quiet HEAD; then
    printf '#!/bin/sh\nfind . -name .git -prune -o -exec touch -d 2000-01-01 {} +\n' >hooks/post-checkout
    chmod +x hooks/post-checkout
fi
GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0=core.hooksPath GIT_CONFIG_VALUE_0=$work/hooks \
    environment from-git "git+file://$repository@$(git -C "$repository" rev-parse HEAD)"
from-git/bin/python -m pytest --quiet -p no:cacheprovider "$repository/python/tests/test_manual.py" -k python_page
diff -r from-wheel-run/detections from-git-run/detections
