#!/usr/bin/env python3
"""Measures the search: its ranking beside BM25's, its cost beside the true pairs', and how it scales.

    pip install bm25s PyStemmer
    cargo build --release
    scripts/bench_search.py ranking FOLDER [--language arabic]
    scripts/bench_search.py cost FOLDER
    scripts/bench_search.py scale FOLDER

FOLDER is an unpacked corpus with `suspicious-documents/`, `source-documents/` and truth. Each part prints a Markdown
table. `scale` needs 1.2 GB in the temporary folder.
"""

import argparse
import json
import random
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from xml.etree import ElementTree

from timing import BINARY, ROOT, Cost, machine, measure

MEASURES = ["recall_at_10", "recall_at_100", "ndcg_at_10", "reciprocal_rank"]
SCALE_MEGABYTES = [100, 1000]
FILLER_WORDS = 36_000
FILLER_RUN = 3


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


def whole_cost(args: argparse.Namespace, scratch: Path) -> None:
    print_head("pairs", "plagdet", "CPU time, memory", "ratio")
    seconds = []
    for name, flags in {"true": ["--pairs", "with-cases"], "searched": []}.items():
        cost = measure(BINARY, "run", args.folder, "--out", scratch / name, *flags)
        scores = json.loads(subprocess.check_output([BINARY, "eval", args.folder, scratch / name, "--format", "json"]))
        seconds.append(cost.cpu)
        print_row(name, f"{scores['all']['macro']['plagdet']:.3f}", cost, f"{cost.cpu / seconds[0]:.2f}")


def scale(args: argparse.Namespace, scratch: Path) -> None:
    """Adds filler to the real sources. It is made of their own short runs of words, so it matches as often as they."""
    task, rng = Task(args.folder, scratch), random.Random(1)
    real = sorted(task.sources.iterdir())
    words = b" ".join(path.read_bytes() for path in real).replace(b"\xef\xbb\xbf", b"").split()
    runs = [b" ".join(words[start : start + FILLER_RUN]) for start in range(0, len(words), FILLER_RUN)]
    size, count, seconds = sum(path.stat().st_size for path in real), len(real), []
    print_head("sources", "documents", "recall@10", "CPU time, memory", "ratio")
    for megabytes in SCALE_MEGABYTES:
        while size < megabytes * 1_000_000:
            filler = b" ".join(rng.choices(runs, k=FILLER_WORDS // FILLER_RUN))
            size += (task.sources / f"filler{count}.txt").write_bytes(filler)
            count += 1
        cost, scores = task.search()
        seconds.append(cost.cpu)
        print_row(f"{megabytes:,} MB", f"{count:,}", scores[0], cost, f"{cost.cpu / seconds[0]:.1f}")


def main() -> None:
    parts: dict[str, Callable[[argparse.Namespace, Path], None]] = {
        "ranking": ranking,
        "cost": whole_cost,
        "scale": scale,
    }
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("part", choices=parts)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--language", default="english", help="of BM25's stemmer")
    args = parser.parse_args()
    print(machine(), end="\n\n")
    with tempfile.TemporaryDirectory() as scratch:
        parts[args.part](args, Path(scratch))


if __name__ == "__main__":
    main()
