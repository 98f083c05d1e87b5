#!/bin/bash
# Runs the experiment files of results/, and writes their figures there. It takes some CPU hours, and can be interrupted and started again.
#
#   scripts/reproduce.sh [--corpora FOLDER] [--only EXPERIMENT]... [--corpus NAME]... [--method NAME]...
#
# FOLDER holds the corpora as NAME.zip or NAME. PAN13 defaults to the names that `plagbench corpus fetch` provides.
# It needs Python 3.11 or later. --help has the other flags.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
if [ -z "${PLAGBENCH:-}" ]; then
    cargo build --release --locked --manifest-path "$root/cli/Cargo.toml" --target-dir "$root/target"
fi
PYTHONPATH=$root/scripts exec python3 "$root/scripts/results/main.py" --binary "${PLAGBENCH:-$root/target/release/plagbench}" "$@"
