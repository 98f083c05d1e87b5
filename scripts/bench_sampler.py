#!/usr/bin/env python3
"""Compare the Gibbs sampler with tomotopy's, on one core and on the same windows.

Needs cargo and `pip install tomotopy`. Prints a Markdown table of CPU time per draw,
and fails if two instruction sets end in different states.
"""

import argparse
import json
import resource
import subprocess
import sys
import time
from pathlib import Path

import tomotopy  # type: ignore[import-not-found, import-untyped, unused-ignore]

RUNS = 10


def build_driver() -> str:
    """Build aligner/examples/sampler_speed.rs as users build the product."""
    target = ["--package", "plagbench-aligner", "--example", "sampler_speed"]
    messages = subprocess.check_output(
        ["cargo", "build", "--release", "--quiet", "--message-format=json", *target],
        cwd=Path(__file__).resolve().parent.parent,
    )
    paths = (json.loads(line).get("executable") for line in messages.splitlines())
    return next(str(path) for path in paths if path)


def children_cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def time_ours(command: list[str]) -> tuple[float, bytes]:
    """CPU seconds per run, start-up included, and the hash of the last states."""
    start = children_cpu_seconds()
    states = subprocess.check_output(command)
    return (children_cpu_seconds() - start) / RUNS, states


def time_tomotopy(windows: list[list[str]], topics: int, sweeps: int) -> float:
    """CPU seconds of one run's sweeps, without set-up and with fixed priors."""
    model = tomotopy.LDAModel(k=topics, alpha=0.1, eta=0.1, seed=1)
    model.optim_interval = 0
    for window in filter(None, windows):
        model.add_doc(window)
    model.train(0, workers=1)
    start = time.process_time()
    model.train(sweeps, workers=1)
    return time.process_time() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("susp", help="a suspicious text, in UTF-8")
    parser.add_argument("src", help="a source text, in UTF-8")
    parser.add_argument("--sweeps", type=int, default=2000)
    parser.add_argument("--repeats", type=int, default=5, help="the fastest counts")
    args = parser.parse_args()

    driver = [build_driver(), args.susp, args.src]
    pair = json.loads(subprocess.check_output(driver))
    windows: list[list[str]] = pair["windows"]
    tokens = sum(map(len, windows))
    if min(tokens, args.sweeps, args.repeats) < 1:
        sys.exit("nothing to time: no content words, no sweeps or no repeats")
    rival = f"tomotopy {tomotopy.__version__} ({tomotopy.isa})"
    print(f"{len(windows)} windows, {tokens} tokens, {args.sweeps} sweeps\n")
    print("| topics | sampler | ns per draw | times tomotopy's speed |")
    print("| --- | --- | --- | --- |")
    for topics in (10, 30):
        seconds: dict[str, list[float]] = {rival: []}
        hashes = set()
        for _ in range(args.repeats):
            seconds[rival].append(time_tomotopy(windows, topics, args.sweeps))
            for name in pair["instruction_sets"]:
                job = [name, str(topics), str(args.sweeps), str(RUNS)]
                taken, states = time_ours(driver + job)
                seconds.setdefault(name, []).append(taken)
                hashes.add(states)
        if len(hashes) > 1:
            sys.exit(f"the instruction sets disagree at {topics} topics")
        for name, times in seconds.items():
            per_draw = min(times) * 1e9 / (tokens * args.sweeps)
            ratio = min(seconds[rival]) / min(times)
            print(f"| {topics} | {name} | {per_draw:.2f} | {ratio:.1f} |")


if __name__ == "__main__":
    main()
