#!/usr/bin/env python3
"""Measures the search: its ranking beside BM25's, its cost beside the true pairs', and the cases that it touches.

    pip install bm25s PyStemmer
    cargo build --release
    scripts/bench_search.py ranking FOLDER [--language arabic]
    scripts/bench_search.py cost FOLDER [--beside OLD_BINARY]
    scripts/bench_search.py touched FOLDER

FOLDER is an unpacked corpus with `suspicious-documents/`, `source-documents/` and truth. Each part prints a Markdown
table.
"""

import argparse
import json
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from timing import BINARY, ROOT, Cost, measure, run_part

MEASURES = ["recall_at_10", "recall_at_100", "ndcg_at_10", "reciprocal_rank"]


class Task:
    """A corpus as a retrieval task in a scratch folder: the texts without their truth, and qrels."""

    def __init__(self, corpus: Path, scratch: Path) -> None:
        self.scratch = scratch
        self.documents, self.sources = scratch / "suspicious-documents", scratch / "source-documents"
        for folder in self.documents, self.sources:
            folder.mkdir()
            for text in (corpus / folder.name).rglob("*.txt"):
                shutil.copy(text, folder)
        truths = (ElementTree.parse(path).getroot() for path in corpus.rglob("*.xml"))
        pairs = {(truth.get("reference"), case.get("source_reference")) for truth in truths for case in truth}
        self.qrels = scratch / "qrels.txt"
        self.qrels.write_text("".join(f"{document} 0 {source} 1\n" for document, source in pairs if source))

    def rank(self, *command: str | Path) -> tuple[Cost, list[str]]:
        """The cost of a command that prints a TREC run when it is given the two folders, and the run's scores."""
        run = self.scratch / "run.txt"
        cost = measure("sh", "-c", 'exec "$@" > "$0"', run, *command, self.documents, self.sources, cwd=self.scratch)
        scores = json.loads(subprocess.check_output([BINARY, "eval", self.qrels, run, "--format", "json"]))
        return cost, [f"{scores[name]:.3f}" for name in MEASURES]

    def search(self) -> tuple[Cost, list[str]]:
        return self.rank(BINARY, "search", "--format", "trec")


def print_row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def print_head(*columns: str) -> None:
    print_row(*columns)
    print_row("---", *["--:"] * (len(columns) - 1))


def ranking(args: argparse.Namespace, scratch: Path) -> None:
    task = Task(args.folder, scratch)
    bm25 = [sys.executable, str(ROOT / "scripts/bm25_run.py"), "--language", args.language]
    print_head("ranking", "recall@10", "recall@100", "nDCG@10", "reciprocal rank", "CPU time, memory")
    for name, (cost, scores) in {
        "`plagbench search`": task.search(),
        "BM25 on documents": task.rank(*bm25),
        "BM25 on passages": task.rank(*bm25, "--passage-words", "100"),
    }.items():
        print_row(name, *scores, cost)


def evaluate(corpus: Path, run: Path, *flags: str) -> Any:
    return json.loads(subprocess.check_output([BINARY, "eval", corpus, run, *flags, "--format", "json"]))


def whole_cost(args: argparse.Namespace, scratch: Path) -> None:
    print_head("pairs", "aligned", "plagdet", "recall", "CPU time, memory", "ratio")
    runs: dict[str, list[str | Path]] = {"true": [BINARY, "--pairs", "with-cases"], "searched": [BINARY]}
    if args.beside:
        runs[f"searched by {args.beside.name}"] = [args.beside]
    seconds = []
    for name, (binary, *flags) in runs.items():
        cost = measure(binary, "run", args.folder, "--out", scratch / name, *flags)
        scores = evaluate(args.folder, scratch / name)["all"]
        seconds.append(cost.cpu)
        figures = (f"{scores['macro'][figure]:.3f}" for figure in ("plagdet", "recall"))
        print_row(name, scores["pairs"], *figures, cost, f"{cost.cpu / seconds[0]:.2f}")


def touched(args: argparse.Namespace, scratch: Path) -> None:
    """For a corpus whose truth omits much real reuse, where plagdet says little."""
    cost = measure(BINARY, "run", args.folder, "--out", scratch / "run")
    retrieval = evaluate(args.folder, scratch / "run")["all"]["retrieval"]
    pairs = evaluate(args.folder, scratch / "run", "--rows", "pairs")["rows"]
    cases, missed, found, false = (
        sum(pair[column] for pair in pairs) for column in ("cases", "missed_cases", "detections", "false_detections")
    )
    print_head("true pairs proposed", "cases touched", "detections that touch a case", "CPU time, memory")
    proposed = f"{retrieval['retrieved']} of {retrieval['true_pairs']}"
    print_row(proposed, f"{cases - missed} of {cases}", f"{found - false} of {found}", cost)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--language", default="english", help="of BM25's stemmer")
    parser.add_argument("--beside", type=Path, help="another plagbench, to time on the same search")
    run_part(parser, {"ranking": ranking, "cost": whole_cost, "touched": touched})


if __name__ == "__main__":
    main()
