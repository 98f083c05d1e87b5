"""Calls plagbench, and keeps each run with the CPU time and memory that it took."""

import json
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from timing import measure

NO_COST = {"cpu_seconds": None, "peak_mb": None, "machine": None}


@dataclass(frozen=True)
class Corpus:
    name: str
    path: str


@dataclass(frozen=True)
class Harness:
    binary: Path
    runs: Path
    machine: str

    def run(self, corpus: Corpus, name: str, *flags: str) -> Path:
        """Makes or finishes a run. On a finished one, plagbench only checks that it is the run asked for."""
        folder = self.runs / corpus.name / name
        is_new = not folder.exists()
        print(f"{corpus.name}: {name}", file=sys.stderr)
        spent = measure(self.binary, "run", corpus.path, *flags, "--out", folder)
        if is_new:
            figures = {"cpu_seconds": round(spent.cpu, 1), "peak_mb": round(spent.peak_mb), "machine": self.machine}
            cost_file(folder).write_text(json.dumps(figures))
        return folder

    def compare(self, corpus: Corpus, *words: str | Path) -> Any:
        return json.loads(subprocess.check_output([self.binary, "compare", corpus.path, *words, "--format=json"]))


def cost_file(run: Path) -> Path:
    return run.with_name(f"{run.name}.cost.json")


def cost(run: Path) -> Any:
    """The CPU time of all processes, and the memory of the largest. They are unknown for a run that was resumed."""
    return json.loads(cost_file(run).read_text()) if cost_file(run).exists() else NO_COST
