#!/bin/bash
# Trains the built-in models of `learned` and `semantic`, from a folder with the project's corpora as zips.
# Usage: train.sh PLAGBENCH FOLDER_OF_CORPORA
set -euo pipefail
plagbench=$(realpath "$1")
models=$(realpath "$(dirname "$0")/../aligner/src/learned")
cd "$2"

corpora=(pan13-train pan25-sample pan25-raw exara-sample student retold pan09-sample excerpts reworded crowd llm-rewrites
    vroniplag bills scripture newser plain-german independent)
"$plagbench" train "${corpora[@]/%/.zip}" --out "$models/learned.bin"
"$plagbench" train "${corpora[@]/%/.zip}" translated.zip pan09-translated.zip --method semantic --out "$models/semantic.bin"
