"""Regenerates results/ from the corpora. A CORPUS is a folder, a zip or a name, as for plagbench."""

import argparse
import csv
import hashlib
import os
import platform
from pathlib import Path

import page
from experiments import SETUPS, Row, every_method, paper_tables
from harness import Corpus, Harness

ROOT = Path(__file__).parents[2]


def write_csv(path: Path, rows: list[Row]) -> None:
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, list(rows[0]), lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)


def main() -> None:
    parser = argparse.ArgumentParser(prog="reproduce.sh", description=__doc__)
    parser.add_argument("--binary", type=Path, required=True, help=argparse.SUPPRESS)
    for part in "train", "test":
        parser.add_argument(f"--{part}", dest=f"pan13-{part}", default=f"pan13-{part}", metavar="CORPUS")
    for name in "cheema", "alvi", "student", "retold":
        parser.add_argument(f"--{name}", metavar="CORPUS")
    parser.add_argument("--runs", type=Path, help="where runs are kept and resumed [default: one folder per build]")
    parser.add_argument("--out", type=Path, default=ROOT / "results")
    parser.add_argument("--machine", default=f"{platform.machine()}, {os.cpu_count()} cores", help="for the page")
    args = parser.parse_args()

    # Two builds of one version can find different things, so a build never takes over another's runs.
    build = hashlib.sha256(args.binary.read_bytes()).hexdigest()[:8]
    harness = Harness(args.binary.resolve(), args.runs or ROOT / f"runs/reproduce-{build}")
    corpora = {name: Corpus(name, vars(args)[name]) for name in SETUPS if vars(args)[name]}
    methods = list(every_method(harness, corpora["pan13-test"]))
    paper = [row for corpus in corpora.values() for row in paper_tables(harness, corpus)]

    args.out.mkdir(parents=True, exist_ok=True)
    write_csv(args.out / "pan13-test.csv", methods)
    write_csv(args.out / "paper-tables.csv", paper)
    (args.out / "README.md").write_text(page.render(methods, paper, args.machine), encoding="utf-8")


if __name__ == "__main__":
    main()
