#!/bin/bash
# Trains the built-in model of `learned` and `semantic`, from a folder with the project's corpora as zips.
# Usage: train.sh PLAGBENCH FOLDER_OF_CORPORA
set -euo pipefail
plagbench=$(realpath "$1")
model=$(realpath "$(dirname "$0")/../aligner/src/learned/model.bin")
cd "$2"

corpora=(pan13-train pan25-sample pan25-raw exara-sample student retold pan09-sample excerpts reworded crowd llm-rewrites
    vroniplag bills scripture newser plain-german independent translated pan09-translated)
"$plagbench" train "${corpora[@]/%/.zip}" --method semantic --out "$model"
