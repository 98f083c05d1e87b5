#!/bin/bash
# Regenerates results/ from the corpora. It takes about a CPU hour, and can be interrupted and started again.
#
#   scripts/reproduce.sh [--train CORPUS] [--test CORPUS] [--cheema CORPUS] [--alvi CORPUS]
#                        [--student CORPUS] [--retold CORPUS]
#
# PAN13 defaults to the names that `plagbench corpus fetch` provides. --help has the other flags.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
if [ -z "${PLAGBENCH:-}" ]; then
    cargo build --release --locked --manifest-path "$root/cli/Cargo.toml" --target-dir "$root/target"
fi
exec python3 "$root/scripts/results/main.py" --binary "${PLAGBENCH:-$root/target/release/plagbench}" "$@"
