"""Runs a whole experiment from its file."""

import os
import subprocess
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from ._corpus import PathLike
from ._native import Error
from ._run import LAUNCHER
from ._table import Table

EXTENSIONS = {"table": "txt", "csv": "csv", "json": "json", "markdown": "md", "latex": "tex"}


def bench(
    experiment: PathLike,
    *,
    out: PathLike | None = None,
    corpora: str | Sequence[str] = (),
    systems: str | Sequence[str] = (),
    by: str | Sequence[str] = (),
    measure: Literal["macro", "normalized"] = "macro",
    workers: int | None = None,
    allow_incomplete: bool = False,
) -> Table:
    """Does what `plagbench bench` does, and returns its table.

    `corpora` and `systems` choose among those of the file. A repeated call does only what has changed. Raises `Error` if
    the file has a fault or, unless `allow_incomplete` is set, if a cell is left without a complete result.
    """
    file = Path(os.path.expanduser(experiment))
    folder = file.parent / "runs" / file.stem if out is None else Path(os.path.expanduser(out))
    flags = [f"--out={folder}", f"--measure={measure}", *([] if workers is None else [f"--workers={workers}"])]
    for flag, names in ("corpus", corpora), ("system", systems), ("by", by):
        flags += (f"--{flag}={name}" for name in ([names] if isinstance(names, str) else names))
    # The command works in the experiment's folder, which in this process would move every thread there.
    words = [*LAUNCHER, "bench", *flags, "--", str(file)]
    done = subprocess.run(words, stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8", check=False)
    if not done.stdout:
        raise Error(done.stderr[max(done.stderr.find("error: "), 0) :].removeprefix("error: ").strip())
    if done.returncode and not allow_incomplete:
        raise Error(f"some cells are incomplete; allow_incomplete=True gives the table anyway:\n{done.stdout}")
    return Table({name: (folder / f"table.{end}").read_text(encoding="utf-8") for name, end in EXTENSIONS.items()})
