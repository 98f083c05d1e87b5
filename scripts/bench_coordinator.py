#!/usr/bin/env python3
"""Measures the coordinator's CPU time and memory under simulated workers whose method does nothing.

    cargo build --release --workspace --bin plagbench --example idle_workers && scripts/bench_coordinator.py

It counts the whole process: reading the corpus, sending the texts, the journal and the detection files.
"""

import argparse
import resource
import tempfile
from collections.abc import Sequence
from pathlib import Path

from timing import BINARY, Cost, Timed

DOCUMENTS = 250
PAIR_BYTES = 16_000
HYPERQUEUE_MS = 0.1
# A pair that claims to have taken this many seconds gets a lease to itself.
SLOW = 1.0


def write_corpus(folder: Path, pairs: int, pair_bytes: int = PAIR_BYTES) -> Path:
    """The texts are nearly all punctuation, on which `pan-baseline` has nothing to do."""
    for side in "susp", "src":
        (folder / side).mkdir(parents=True)
        for number in range(DOCUMENTS):
            (folder / side / f"{side}{number}.txt").write_text(f"Text {number}".ljust(pair_bytes // 2, "."))
    lines = (f"susp{pair // DOCUMENTS}.txt src{pair % DOCUMENTS}.txt\n" for pair in range(pairs))
    (folder / "pairs").write_text("".join(lines))
    return folder


def coordinate(binary: Path, corpus: Path, work: Path, workers: Sequence[Sequence[str | Path]]) -> Cost:
    """The cost of the coordinator alone. The workers' commands find the join file `join` in their folder."""
    work.mkdir()
    flags = ["--method=pan-baseline", "--out=run", "--join-file=join", "--lease=600"]
    coordinator = Timed(binary, "coordinator", corpus, *flags, cwd=work)
    started = [Timed(*words, cwd=work) for words in workers]
    try:
        for worker in started:
            worker.wait()
        return coordinator.wait()
    finally:
        for each in coordinator, *started:
            each.process.kill()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pair-bytes", type=int, default=PAIR_BYTES, help="the size of a pair's two texts")
    parser.add_argument("--binary", type=Path, default=BINARY, help="examples/idle_workers must be beside it")
    args = parser.parse_args()
    binary = args.binary.resolve()
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    print("| pairs | workers | leases | CPU ms per pair | against HyperQueue's 0.1 ms | pairs per second | peak MB |")
    print("| --: | --: | --- | --: | --: | --: | --: |")
    cases = [(5_000, 8, 0.0), (50_000, 8, 0.0), (50_000, 1_000, 0.0), (50_000, 1_000, SLOW)]
    # Folders are removed at the end, because creating files is slower just after many were deleted.
    with tempfile.TemporaryDirectory() as work:
        for index, (pairs, workers, seconds) in enumerate(cases):
            corpus = write_corpus(Path(work, f"corpus-{index}"), pairs, args.pair_bytes)
            idle: list[str | Path] = [binary.parent / "examples/idle_workers", "join", str(workers), str(seconds)]
            cost = coordinate(binary, corpus, Path(work, f"run-{index}"), [idle])
            each = cost.cpu / pairs * 1000
            leases = "one pair each" if seconds else "batches"
            costs = f"{each:.3f} | {each / HYPERQUEUE_MS:.2f} | {pairs / cost.wall:,.0f} | {cost.peak_mb:.0f}"
            print(f"| {pairs:,} | {workers:,} | {leases} | {costs} |", flush=True)


if __name__ == "__main__":
    main()
