#!/bin/bash
# Every table that `eval` and `compare` write in LaTeX compiles without any package, also with awkward names.
# Usage: latex.sh PLAGBENCH
set -euo pipefail
plagbench=$(realpath "$1")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

"$plagbench" run sample --out ours >/dev/null
"$plagbench" run sample --method pan-baseline --out baseline >/dev/null
systems=('[Ours] 100% #1 & é=ours' '*\undefined{_^~$<|>--=baseline')
"$plagbench" compare sample "${systems[@]}" --by length --format latex >compare.tex
"$plagbench" compare sample "${systems[@]}" --only main --digits 2 --format latex >main.tex
"$plagbench" eval sample ours --by length --format latex >eval.tex
"$plagbench" eval sample ours --rows pairs --format latex >rows.tex

cat >paper.tex <<'TEX'
\documentclass{article}
\tracinglostchars=3
\begin{document}
\begin{table}\caption{The main table alone}\input{main}\end{table}
\input{compare}\par\input{eval}\par\input{rows}
\end{document}
TEX
# TeX keeps the fonts that it generates in TEXMFVAR.
TEXMFVAR=$work/texmf pdflatex -interaction=nonstopmode -halt-on-error paper >pdflatex.txt 2>&1 || {
    tail -n 30 pdflatex.txt
    exit 1
}
grep 'Output written on paper.pdf' pdflatex.txt
