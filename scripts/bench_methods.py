#!/usr/bin/env python3
"""Measures how the methods scale: with cores, with the length of the texts, and on one sentence repeated.

    cargo build --release && scripts/bench_methods.py FOLDER

FOLDER is an unpacked PAN13 corpus, whose texts are concatenated to make long ones. Run it on an idle machine.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from timing import BINARY, measure

FEW_SWEEPS = ["--set", "sweeps=20"]
METHODS = {
    "learned": [],
    "sanchez-perez-2015": [],
    "sanchez-perez-2014": [],
    "pan-baseline": [],
    "topic": FEW_SWEEPS,
    "topic-refined": FEW_SWEEPS,
}
MEGABYTE = 1_000_000
REPEATED = "The committee approved the budget for the new harbour bridge after a long debate. " * 10_000


def concatenated(folder: Path, size: int) -> str:
    text = ""
    for file in sorted(folder.glob("*.txt")):
        text += file.read_text(encoding="utf-8") + "\n\n"
        if len(text) >= size:
            return text[:size]
    sys.exit(f"{folder} holds fewer than {size} characters")


def long_texts(binary: Path, corpus: Path, work: Path) -> None:
    susp, src = (concatenated(corpus / side, MEGABYTE) for side in ("susp", "src"))
    inputs = [(susp[: MEGABYTE // 10], src[: MEGABYTE // 10]), (susp, src), (src, src), (REPEATED, REPEATED)]
    print("| method | 100 kB each | 1 MB each | ratio | 1 MB and its copy | one sentence 10,000 times |")
    print("| --- | --: | --: | --: | --: | --: |")
    for method, flags in METHODS.items():
        costs = []
        for texts in inputs:
            files = [work / "susp.txt", work / "src.txt"]
            for file, text in zip(files, texts, strict=True):
                file.write_text(text, encoding="utf-8")
            costs.append(measure(binary, "align", *files, "--method", method, *flags, "--threads=1"))
        short, long, copy, repeated = costs
        print(f"| `{method}` | {short} | {long} | {long.cpu / short.cpu:.1f} | {copy} | {repeated} |", flush=True)


def two_cores(binary: Path, corpus: Path, work: Path) -> None:
    walls = []
    for cores in 1, 2:
        allowed = ",".join(map(str, sorted(os.sched_getaffinity(0))[:cores]))
        flags = ["--method=topic", "--limit=150", f"--out={work / f'cores-{cores}'}"]
        walls.append(measure("taskset", "--cpu-list", allowed, binary, "run", corpus, *flags).wall)
    print(f"`topic`, 150 pairs: {walls[0]:.1f} s on one core, {walls[1]:.1f} s on two: {walls[0] / walls[1]:.2f} times")


def ten_times_the_pairs(binary: Path, corpus: Path, work: Path) -> None:
    susp, src = ([file.name for file in sorted((corpus / side).glob("*.txt"))] for side in ("susp", "src"))
    costs = []
    for rounds in 3, 30:
        folder = work / f"rounds-{rounds}"
        folder.mkdir()
        for side in "susp", "src":
            subprocess.run(["cp", "-r", corpus / side, folder], check=True)
        # Every round has each suspicious text once, with another source.
        pairs = [
            f"{name} {src[(at + 101 * turn) % len(src)]}\n" for turn in range(rounds) for at, name in enumerate(susp)
        ]
        (folder / "pairs").write_text("".join(pairs))
        costs.append(measure(binary, "run", folder, "--method=sanchez-perez-2015", "--out", work / f"run-{rounds}"))
        print(f"`sanchez-perez-2015`, {len(pairs):,} pairs: {costs[-1]}")
    few, many = costs
    print(f"ten times the pairs: {many.cpu / few.cpu:.1f} times the CPU time, {many.wall / few.wall:.1f} wall")


def main() -> None:
    parts = {part.__name__: part for part in (long_texts, two_cores, ten_times_the_pairs)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", metavar="FOLDER", type=Path)
    parser.add_argument("--only", choices=parts)
    parser.add_argument("--binary", type=Path, default=BINARY)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as work:
        for name in [args.only] if args.only else parts:
            parts[name](args.binary.resolve(), args.corpus, Path(work))


if __name__ == "__main__":
    main()
