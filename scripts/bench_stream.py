#!/usr/bin/env python3
"""What plagbench adds to each pair of a `--stream` detector: it runs one that finds nothing, and takes off its CPU time.

Usage: bench_stream.py CORPUS [BINARY]
"""

import csv
import shlex
import sys
import tempfile
from pathlib import Path

from timing import BINARY, machine, measure

IDLE_DETECTOR = """
import sys, time
for line in sys.stdin.buffer:
    sys.stdout.buffer.write(line[: line.index(b',"susp"')] + b',"detections":[]}\\n')
open(sys.argv[1], "w").write(str(time.process_time()))
"""
SETTINGS = 5


def main(corpus: str, binary: str | Path = BINARY) -> None:
    print(machine())
    with tempfile.TemporaryDirectory() as folder:
        run, grid, own_seconds = (Path(folder, name) for name in ["run", "grid", "seconds"])
        stream = shlex.join([sys.executable, "-c", IDLE_DETECTOR, str(own_seconds)])
        values = ",".join(map(str, range(SETTINGS)))
        for words, settings in [
            (["run", f"--out={run}"], 1),
            (["tune", f"--out={grid}", f"--grid=n={values}"], SETTINGS),
        ]:
            cost = measure(binary, *words, corpus, "--stream", stream, "--workers=1")
            harness = cost.cpu - float(own_seconds.read_text())
            own_seconds.unlink()
            with (run / "pairs.csv").open(newline="") as rows:
                pairs = settings * sum(1 for _ in csv.DictReader(rows))
            each = f"{1000 * harness / pairs:.2f} ms of CPU and {1000 * cost.wall / pairs:.2f} ms of wall time"
            print(f"{words[0]}: {pairs} pairs, each with {each}, reading and scoring included")


if __name__ == "__main__":
    main(*sys.argv[1:])
