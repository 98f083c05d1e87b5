#!/bin/bash
# Builds a wheel for every Linux with glibc 2.28 or later, and has auditwheel check it. It needs Rust and Python.
# Usage: build-wheel.sh [OPTIONS]. The wheel goes to target/wheels. Options for `maturin build` replace `--release`.
set -euo pipefail
cd "$(dirname "$0")/.."
platform=manylinux_2_28
tools=$PWD/target/wheel-tools
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# Zig links against an older glibc than this machine's.
python3 -m venv "$tools"
"$tools/bin/pip" install --quiet --disable-pip-version-check auditwheel==6.8.2 maturin==1.17.3 ziglang==0.17.1
export PATH=$tools/bin:$PATH

maturin build --zig --compatibility "$platform" --out "$work" "${@:---release}"
wheel=$(echo "$work"/*.whl)
needed=$(auditwheel show "$wheel" | tr '\n' ' ' | sed -En 's/.*following +platform +tag: +"manylinux_2_([0-9]+)_.*/\1/p')
if [ -z "$needed" ] || [ "$needed" -gt "${platform##*_}" ]; then
    auditwheel show "$wheel" >&2
    echo "auditwheel does not accept the wheel for $platform" >&2
    exit 1
fi
install -D --mode=644 --target-directory=target/wheels "$wheel"
echo "auditwheel accepts target/wheels/${wheel##*/}"
