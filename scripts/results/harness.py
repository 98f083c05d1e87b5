"""Calls plagbench, and keeps each run with the CPU time and memory that it took."""

import json
import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

NO_COST = {"cpu_seconds": None, "peak_mb": None}


@dataclass(frozen=True)
class Corpus:
    name: str
    path: str


@dataclass(frozen=True)
class Harness:
    binary: Path
    runs: Path

    def run(self, corpus: Corpus, name: str, *flags: str) -> Path:
        """Makes or finishes a run. On a finished one, plagbench only checks that it is the run asked for."""
        folder = self.runs / corpus.name / name
        is_new = not folder.exists()
        print(f"{corpus.name}: {name}", file=sys.stderr)
        process = subprocess.Popen(
            [self.binary, "run", corpus.path, *flags, "--out", folder], stdout=subprocess.DEVNULL
        )
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            sys.exit(f"the run in {folder} failed")
        if is_new:
            megabytes = usage.ru_maxrss >> (20 if sys.platform == "darwin" else 10)
            spent = {"cpu_seconds": round(usage.ru_utime + usage.ru_stime, 1), "peak_mb": megabytes}
            cost_file(folder).write_text(json.dumps(spent))
        return folder

    def json(self, command: str, corpus: Corpus, *words: str | Path) -> Any:
        arguments = [self.binary, command, corpus.path, *words, "--format", "json"]
        return json.loads(subprocess.run(arguments, check=True, stdout=subprocess.PIPE).stdout)


def cost_file(run: Path) -> Path:
    return run.with_name(f"{run.name}.cost.json")


def cost(run: Path) -> Any:
    """The CPU time of all processes, and the memory of the largest. Unknown for a run that was interrupted."""
    return json.loads(cost_file(run).read_text()) if cost_file(run).exists() else NO_COST
