"""Runs a built-in method or a program over a corpus, on all cores."""

import os
import sys
from collections.abc import Mapping
from pathlib import Path

from . import _native
from ._corpus import Corpus, PathLike, selection_of
from ._parameters import Value, to_text

# This starts a worker. With `-m plagbench`, files in the current folder would shadow Python's own modules.
LAUNCHER = (sys.executable, str(Path(__file__).with_name("__main__.py")))


def run(
    corpus: Corpus | PathLike,
    method: str | None = None,
    *,
    preset: str | None = None,
    command: str | None = None,
    stream: str | None = None,
    parameters: Mapping[str, Value] | None = None,
    seed: int = 1,
    out: PathLike | None = None,
    workers: int | None = None,
    timeout: float | None = None,
) -> Path:
    """Does what `plagbench run` does with the flags of these names, and returns the run folder.

    `parameters` stands for `--set`. Without `out`, the folder is a new one under `runs/`. With it, a repeated call
    takes what is there and does only the rest. Raises `Error` if any pair is left without a result.
    """
    keywords = {
        "method": method,
        "preset": preset,
        "command": command,
        "stream": stream,
        "parameters": to_text(parameters),
        "seed": seed,
        "out": None if out is None else os.path.expanduser(out),
        "workers": workers,
        "timeout": timeout,
    }
    return _native.run(selection_of(corpus), keywords, LAUNCHER)
