#!/usr/bin/env python3
"""Compares the Gibbs sampler with tomotopy's, on one core and on the same windows.

    pip install tomotopy && cargo build --release && scripts/bench_sampler.py SUSPICIOUS SOURCE

Our time is that of the whole `align` command, and tomotopy's is that of its sweeps alone.
"""

import argparse
import json
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

from timing import BINARY, measure

RUNS = 10
SWEEPS = 2000


@dataclass(frozen=True)
class Draw:
    """The CPU time in which each sampler draws one token's topic, in nanoseconds."""

    ours: float
    tomotopy: float


def time_tomotopy(windows: list[list[str]], topics: int) -> float:
    """The CPU seconds of one run's sweeps, with our fixed priors."""
    import tomotopy

    model = tomotopy.LDAModel(k=topics, alpha=0.1, eta=0.1, seed=1)
    model.optim_interval = 0
    for window in filter(None, windows):
        model.add_doc(window)
    model.train(0, workers=1)
    start = time.process_time()
    model.train(SWEEPS, workers=1)
    return time.process_time() - start


def time_draw(binary: Path, susp: Path, src: Path, topics: int, repeats: int) -> Draw:
    """Times the two samplers in turn, and takes the best time of each."""
    align: list[str | Path] = [binary, "align", susp, src, "--method=topic", "--threads=1"]
    windows = json.loads(subprocess.check_output([*align, "--set=sweeps=1", "--explain", "--format=json"]))["windows"]
    draws = SWEEPS * sum(map(len, windows))
    if not draws:
        sys.exit("the texts have no content words")
    settings = [f"--set=topics={topics}", f"--set=sweeps={SWEEPS}", f"--set=runs={RUNS}"]
    times = [(measure(*align, *settings).cpu / RUNS, time_tomotopy(windows, topics)) for _ in range(repeats)]
    return Draw(*(min(seconds) * 1e9 / draws for seconds in zip(*times, strict=True)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("susp", type=Path, metavar="SUSPICIOUS")
    parser.add_argument("src", type=Path, metavar="SOURCE")
    parser.add_argument("--repeats", type=int, default=5, help="the fastest counts")
    parser.add_argument("--binary", type=Path, default=BINARY)
    args = parser.parse_args()
    print("| topics | tomotopy, ns per draw | ours, ns per draw | times tomotopy's speed |")
    print("| --: | --: | --: | --: |")
    for topics in 10, 30:
        draw = time_draw(args.binary.resolve(), args.susp, args.src, topics, args.repeats)
        print(f"| {topics} | {draw.tomotopy:.1f} | {draw.ours:.2f} | {draw.tomotopy / draw.ours:.1f} |", flush=True)


if __name__ == "__main__":
    main()
