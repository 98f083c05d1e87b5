#!/usr/bin/env python3
"""Compares the CPU time of this build with that of an earlier release, and that of its sampler with tomotopy's.

    pip install tomotopy && cargo build --release && scripts/bench_release.py EARLIER_BINARY FOLDER

FOLDER is an unpacked pan13-test. The two sides take turns, and the best time of each counts.
"""

import argparse
import os
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from bench_coordinator import coordinate, write_corpus
from bench_sampler import time_draw
from timing import BINARY, measure

PAIRS = 50_000
WORKERS = 8


@dataclass(frozen=True)
class Comparison:
    ours: Path
    earlier: Path
    corpus: Path
    work: Path
    repeats: int

    def new_path(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self.work), "run")

    def best_times(self, seconds: Callable[[Path, Path], float]) -> tuple[float, float]:
        """`seconds` is given a binary and the path for a new folder. The earlier release's time comes first."""
        times = [
            (seconds(self.earlier, self.new_path()), seconds(self.ours, self.new_path())) for _ in range(self.repeats)
        ]
        return min(earlier for earlier, _ in times), min(ours for _, ours in times)

    def method(self, name: str) -> str:
        times = self.best_times(
            lambda binary, out: measure(binary, "run", self.corpus, "--method", name, "--out", out).cpu
        )
        return row(f"`run` with `{name}`, all processes", "s", *times)

    def sampler(self) -> str:
        susp, src = (self.corpus / "05-summary-obfuscation/pairs").read_text().splitlines()[40].split()
        draw = time_draw(self.ours, self.corpus / "susp" / susp, self.corpus / "src" / src, 10, self.repeats)
        return row("one draw at 10 topics, against tomotopy", "ns", draw.tomotopy, draw.ours)

    def coordinator(self) -> str:
        corpus = write_corpus(self.work / "corpus", PAIRS)

        def seconds(binary: Path, folder: Path) -> float:
            worker: list[str | Path] = [binary, "worker", "--join-file=join", "--threads=1", "--wait=60"]
            return coordinate(binary, corpus, folder, [worker] * WORKERS).cpu

        earlier, ours = (each / PAIRS * 1e6 for each in self.best_times(seconds))
        detections = next(self.work.glob("*/run/run/detections"))
        floor = min(creation_seconds(detections, self.new_path()) for _ in range(self.repeats)) / PAIRS * 1e6
        whole = row(f"the coordinator, for each of {PAIRS:,} pairs", "µs", earlier, ours)
        less = row(f"the same, less the kernel's {floor:.2f} µs for a file", "µs", earlier - floor, ours - floor)
        return f"{whole}\n{less}"


def creation_seconds(original: Path, copy: Path) -> float:
    """The kernel's CPU time for creating the same files in a bare loop, which no coordinator can avoid."""
    files = [(str(copy / path.name), path.read_bytes()) for path in sorted(original.iterdir())]
    copy.mkdir()
    before = os.times().system
    for path, contents in files:
        descriptor = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL)
        os.write(descriptor, contents)
        os.close(descriptor)
    return os.times().system - before


def row(what: str, unit: str, other: float, ours: float) -> str:
    return f"| {what} | {other:.2f} {unit} | {ours:.2f} {unit} | {other / ours:.2f} |"


PARTS: dict[str, Callable[[Comparison], str]] = {
    "sanchez-perez-2015": partial(Comparison.method, name="sanchez-perez-2015"),
    "learned": partial(Comparison.method, name="learned"),
    "sampler": Comparison.sampler,
    "coordinator": Comparison.coordinator,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("earlier", metavar="EARLIER_BINARY", type=Path)
    parser.add_argument("corpus", metavar="FOLDER", type=Path)
    parser.add_argument("--only", choices=PARTS, action="append", help="may be repeated")
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--binary", type=Path, default=BINARY)
    args = parser.parse_args()
    print("| CPU time of | the other | this build | times the other's speed |")
    print("| --- | --: | --: | --: |")
    with tempfile.TemporaryDirectory() as work:
        comparison = Comparison(args.binary.resolve(), args.earlier.resolve(), args.corpus, Path(work), args.repeats)
        for name in args.only or PARTS:
            print(PARTS[name](comparison), flush=True)


if __name__ == "__main__":
    main()
