#!/usr/bin/env python3
"""Measures the coordinator's CPU time and memory under simulated workers whose method does nothing.

    cargo build --release --bins --example idle_workers && scripts/bench_coordinator.py

It counts the whole process: reading the corpus, sending the texts, the journal and the detection files.
"""

import argparse
import os
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

RELEASE = Path(__file__).parents[1] / "target/release"
DOCUMENTS = 250
HYPERQUEUE_MS = 0.1
# A pair that claims this long gets a lease to itself.
SLOW = 1.0


def write_corpus(folder: Path, pairs: int, pair_bytes: int) -> None:
    for side in "susp", "src":
        (folder / side).mkdir(parents=True)
        for number in range(DOCUMENTS):
            (folder / side / f"{side}{number}.txt").write_text(f"Text {number}. ".ljust(pair_bytes // 2, "x"))
    lines = (f"susp{pair // DOCUMENTS}.txt src{pair % DOCUMENTS}.txt\n" for pair in range(pairs))
    (folder / "pairs").write_text("".join(lines))


def measure(work: Path, pairs: int, pair_bytes: int, workers: int, seconds: float) -> tuple[float, float, float]:
    """The coordinator's CPU seconds, its peak memory in MB, and the seconds that passed."""
    write_corpus(work / "corpus", pairs, pair_bytes)
    words = [str(RELEASE / "plagbench"), "coordinator", "corpus", "--out", "run", "--join-file", "join", "--lease=600"]
    started = time.monotonic()
    with (work / "log").open("w") as log, subprocess.Popen(words, cwd=work, stderr=log) as coordinator:
        if subprocess.call([RELEASE / "examples/idle_workers", "join", str(workers), str(seconds)], cwd=work):
            coordinator.kill()
        _, status, usage = os.wait4(coordinator.pid, 0)
    if status or (work / "log").read_text().count("joined") != workers:
        sys.exit((work / "log").read_text()[-2000:])
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, time.monotonic() - started


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pair-bytes", type=int, default=16_000, help="the size of a pair's two texts")
    args = parser.parse_args()
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    print("| pairs | workers | leases | CPU ms per pair | against HyperQueue's 0.1 ms | pairs per second | peak MB |")
    print("| --: | --: | --- | --: | --: | --: | --: |")
    cases = [(5_000, 8, 0.0), (50_000, 8, 0.0), (50_000, 1_000, 0.0), (50_000, 1_000, SLOW)]
    # Folders are removed at the end, because creating files is slower just after many were deleted.
    with tempfile.TemporaryDirectory() as work:
        for index, (pairs, workers, seconds) in enumerate(cases):
            cpu, peak, wall = measure(Path(work, str(index)), pairs, args.pair_bytes, workers, seconds)
            each = cpu / pairs * 1000
            leases = "one pair each" if seconds else "batches"
            costs = f"{each:.3f} | {each / HYPERQUEUE_MS:.2f} | {pairs / wall:,.0f} | {peak:.0f}"
            print(f"| {pairs:,} | {workers:,} | {leases} | {costs} |", flush=True)


if __name__ == "__main__":
    main()
