#!/bin/bash
# `cargo install` from a git URL, and from the packages, gives a binary that runs `sample` from any folder.
# Usage: install.sh ROOT. The release build of the last commit stays in ROOT/bin.
set -euo pipefail
repository=$(realpath "$(dirname "$0")/../..")
root=$(realpath --canonicalize-missing "$1")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export CARGO_TARGET_DIR=$repository/target/install
cd "$work"

cargo install --quiet --force --locked --git "file://$repository" --root "$root" plagbench
"$root/bin/plagbench" run sample --out from-git

rm -f "$CARGO_TARGET_DIR"/package/*.crate
cargo package --quiet --manifest-path "$repository/Cargo.toml" --allow-dirty --no-verify \
    --workspace --exclude plagbench-python
patches=()
for package in "$CARGO_TARGET_DIR"/package/*.crate; do
    name=$(basename "${package%-*}")
    mkdir "$name"
    tar --extract --touch --strip-components=1 --file "$package" --directory "$name"
    # Stands in for the registry.
    [ "$name" = plagbench ] || patches+=(--config "patch.crates-io.$name.path='$work/$name'")
done
# This install checks only that the packages are whole. It reuses the compiled dependencies, and optimises nothing of ours.
{
    sed -n '/^plagbench/d; /^\[profile.release\]/,$p' "$repository/Cargo.toml"
    printf '%s.opt-level = 0\n' plagbench*
} >profile.toml
cargo install --quiet "${patches[@]}" --config profile.toml --path plagbench --root packaged
rm -r plagbench*
packaged/bin/plagbench run sample --out from-packages >/dev/null
diff -r from-git/detections from-packages/detections
echo "both installs run the sample, with the same detections"
