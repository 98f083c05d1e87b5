"""Runs the experiment files of results/, and writes their figures and the page. A CORPUS is a folder or a zip.

Rows that are not selected, or whose corpus is not found, stay as they are, each with its own signature.
"""

import argparse
import hashlib
import sys
import tempfile
from pathlib import Path

import page
from experiments import CORPORA, EXPERIMENTS, TEST, WITH_CASES
from tables import Row, Table, write
from timing import ROOT, machine, measure

NAMES = list(dict.fromkeys(name.removesuffix(WITH_CASES) for one in EXPERIMENTS for name in one.paths()))
METHODS = list(CORPORA.methods().values())
# The corpora that have flags of their own.
FLAGS = {"train": "pan13-train", "test": TEST.name} | {name: name for name in ("cheema", "alvi", "student", "retold")}


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="reproduce.sh", description=__doc__)
    parser.add_argument("--binary", type=Path, required=True, help=argparse.SUPPRESS)
    parser.add_argument("--corpora", type=Path, metavar="FOLDER", help="holds corpora as NAME.zip or NAME")
    for flag, name in FLAGS.items():
        parser.add_argument(f"--{flag}", dest=name, type=Path, metavar="CORPUS")
    parser.add_argument("--corpus", choices=NAMES, action="append", help="only this corpus; may be repeated")
    parser.add_argument("--method", choices=METHODS, action="append", help="only this method; may be repeated")
    parts = [*(experiment.name for experiment in EXPERIMENTS), "costs", "page"]
    parser.add_argument("--only", choices=parts, action="append", help="only this part of the work; may be repeated")
    parser.add_argument("--runs", type=Path, help="where runs are kept and resumed [default: one folder per build]")
    parser.add_argument("--out", type=Path, default=ROOT / "results")
    parser.add_argument("--machine", default=machine(), help="recorded with the CPU times")
    return parser.parse_args()


def locate(name: str, path: str, args: argparse.Namespace) -> str | None:
    """Where a selected corpus is. PAN13 can always be found, under the names that `plagbench corpus fetch` provides."""
    if args.corpus and name not in args.corpus:
        return None
    in_folder = [args.corpora / file for file in (f"{name}.zip", name, path)] if args.corpora else []
    found = [vars(args).get(name), *(file for file in [*in_folder, ROOT / "results" / path] if file.exists())]
    fetched = name if name.startswith("pan13") else None
    located = next((str(file.resolve()) for file in found if file), fetched)
    if args.corpus and not located:
        sys.exit(f"give --corpora a folder that holds {name}")
    return located


def cost(binary: Path, path: str, method: str) -> Row:
    """The CPU time of all processes of a plain `run` from the start, and the memory of the largest."""
    with tempfile.TemporaryDirectory() as scratch:
        spent = measure(binary, "run", path, "--method", method, "--out", Path(scratch, "run"))
    return {"corpus": TEST.name, "system": method, "cpu_seconds": round(spent.cpu, 1), "peak_mb": round(spent.peak_mb)}


def main() -> None:
    args = arguments()
    if args.corpora and not args.corpora.is_dir():
        sys.exit(f"{args.corpora} is not a folder")
    binary, methods = args.binary.resolve(), args.method or METHODS
    # Two builds of one version can find different things, so a build never takes over another's runs.
    runs = (args.runs or ROOT / f"runs/reproduce-{hashlib.sha256(binary.read_bytes()).hexdigest()[:8]}").resolve()
    tables = {name: Table(args.out / f"{name}.csv") for name in [*(one.table for one in EXPERIMENTS), "costs"]}
    try:
        for experiment in (one for one in EXPERIMENTS if not args.only or one.name in args.only):
            systems = [system for system, method in experiment.methods().items() if method in methods]
            for corpus, given in experiment.paths().items():
                if systems and (path := locate(corpus.removesuffix(WITH_CASES), given, args)):
                    tables[experiment.table].update(experiment.run(binary, runs, corpus, path, systems))
        if (not args.only or "costs" in args.only) and (path := locate(TEST.name, TEST.name, args)):
            for method in methods:
                tables["costs"].update([cost(binary, path, method) | {"machine": args.machine}])
    finally:
        write(args.out / "README.md", page.render({name: table.rows for name, table in tables.items()}))


if __name__ == "__main__":
    main()
