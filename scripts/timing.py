"""Measures what a process costs, for the benchmarks and the results."""

import argparse
import os
import platform
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
BINARY = ROOT / "target/release/plagbench"


@dataclass(frozen=True)
class Cost:
    """`cpu` counts the seconds of a process and its descendants, and `peak_mb` is the memory of the largest."""

    wall: float
    cpu: float
    peak_mb: float

    def __str__(self) -> str:
        return f"{self.cpu:.2f} s, {self.peak_mb:.0f} MB"


class Failed(SystemExit):
    """A measured process failed. Unless this is caught, the script ends with that process's messages."""


class Timed:
    """A running process, whose output is discarded."""

    def __init__(self, *words: str | Path, cwd: Path | None = None) -> None:
        self._log = tempfile.TemporaryFile("w+", errors="replace")  # noqa: SIM115
        self._started = time.monotonic()
        self.process = subprocess.Popen(words, cwd=cwd, stdout=subprocess.DEVNULL, stderr=self._log)

    def wait(self) -> Cost:
        _, status, usage = os.wait4(self.process.pid, 0)
        wall = time.monotonic() - self._started
        self.process.returncode = os.waitstatus_to_exitcode(status)
        with self._log:
            self._log.seek(0)
            if status:
                raise Failed(f"{self._log.read()[-2000:]}exit status {self.process.returncode}")
        peak_bytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
        return Cost(wall, usage.ru_utime + usage.ru_stime, peak_bytes / 2**20)


def measure(*words: str | Path, cwd: Path | None = None) -> Cost:
    return Timed(*words, cwd=cwd).wait()


def machine() -> str:
    """The processor and the number of its cores."""
    info = Path("/proc/cpuinfo")
    name = re.search(r"model name\s*: (.*)", info.read_text()) if info.exists() else None
    return f"{name[1] if name else platform.machine()}, {os.cpu_count()} cores"


def run_part(parser: argparse.ArgumentParser, parts: dict[str, Callable[[argparse.Namespace, Path], None]]) -> None:
    """Runs the part of a benchmark that the command line names, and gives it a scratch folder."""
    parser.add_argument("part", choices=parts)
    parser.add_argument("folder", type=Path)
    args = parser.parse_args()
    print(machine(), end="\n\n")
    with tempfile.TemporaryDirectory() as scratch:
        parts[args.part](args, Path(scratch))
