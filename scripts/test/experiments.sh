#!/bin/bash
# The commands at the start of docs/experiments.md work as they are printed, outside the checkout: from plain texts in
# Indonesian to a corpus, a trained model, a LaTeX table and a robustness plot.
# Usage: experiments.sh PLAGBENCH
set -euo pipefail
root=$(realpath "$(dirname "$0")/../..")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir "$work/bin"
cp "$1" "$work/bin/plagbench"
cp -R "$root/examples/texts" "$work"
cd "$work"

sed '/^## The experiment file/,$d' "$root/docs/experiments.md" >start.md
awk '/^```$/ { on = 0 } on; /^```toml$/ { on = 1 }' start.md >paper.toml
sed -n 's/^    plagbench /plagbench /p' start.md >commands.sh
PATH=$work/bin:$PATH bash -eux commands.sh

printf '%s\n' '\documentclass{article}' '\begin{document}\input{runs/paper/table}\end{document}' >paper.tex
TEXMFVAR=$work/texmf pdflatex -interaction=nonstopmode -halt-on-error paper | grep 'Output written'
python3 - <<'PYTHON'
import json
from xml.etree import ElementTree

table = json.load(open("runs/paper/table.json"))
ours, rival = (table["mean"][system]["plagdet"] for system in ("Ours", "Sanchez-Perez"))
assert ours > max(rival, 0.7), (ours, rival)
curve = ElementTree.parse("runs/paper/plots/indonesian-by-ocr-plagdet-curve.svg")
assert sum(path.get("class") == "curve" for path in curve.iter()) == 2
print(f"the trained model scores {ours:.3f}, and Sanchez-Perez {rival:.3f}")
PYTHON
