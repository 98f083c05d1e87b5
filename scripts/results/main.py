"""Regenerates results/ from the corpora. A CORPUS is a folder, a zip or a name, as for plagbench.

Rows that are not selected, or whose corpus is not given, stay as they are.
"""

import argparse
import hashlib
import sys
from pathlib import Path

import page
from experiments import CORPORA, METHODS, SETUPS, TEST, by_category, overall, paper_tables
from harness import Corpus, Harness
from published import TOPIC
from tables import Table, write
from timing import ROOT, machine

NAMES = list(dict.fromkeys([*CORPORA, *SETUPS]))
# The corpora that have flags of their own.
FLAGS = {"train": "pan13-train", "test": TEST} | {name: name for name in ("cheema", "alvi", "student", "retold")}


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="reproduce.sh", description=__doc__)
    parser.add_argument("--binary", type=Path, required=True, help=argparse.SUPPRESS)
    parser.add_argument("--corpora", type=Path, metavar="FOLDER", help="holds corpora as NAME.zip or NAME")
    for flag, name in FLAGS.items():
        parser.add_argument(f"--{flag}", dest=name, metavar="CORPUS")
    parser.add_argument("--corpus", choices=NAMES, action="append", help="only this corpus; may be repeated")
    parser.add_argument("--method", choices=METHODS, action="append", help="only this method; may be repeated")
    parser.add_argument("--only", choices=["pairs", "searches", "paper", "page"], help="only this part of the work")
    parser.add_argument("--runs", type=Path, help="where runs are kept and resumed [default: one folder per build]")
    parser.add_argument("--out", type=Path, default=ROOT / "results")
    parser.add_argument("--machine", default=machine(), help="recorded with the CPU times")
    return parser.parse_args()


def locate(name: str, args: argparse.Namespace) -> str | None:
    """PAN13 can always be found, under the names that `plagbench corpus fetch` provides."""
    in_folder = [args.corpora / f"{name}.zip", args.corpora / name] if args.corpora else []
    found = [vars(args).get(name), *(path for path in in_folder if path.exists()), name.startswith("pan13") and name]
    return next((str(path) for path in found if path), None)


def main() -> None:
    args = arguments()
    if args.corpora and not args.corpora.is_dir():
        sys.exit(f"{args.corpora} is not a folder")
    corpora = [Corpus(name, path) for name in NAMES if name in (args.corpus or NAMES) and (path := locate(name, args))]
    if missing := set(args.corpus or []) - {corpus.name for corpus in corpora}:
        sys.exit(f"give --corpora a folder that holds {', '.join(sorted(missing))}")
    methods = args.method or METHODS

    # Two builds of one version can find different things, so a build never takes over another's runs.
    build = hashlib.sha256(args.binary.read_bytes()).hexdigest()[:8]
    harness = Harness(args.binary.resolve(), args.runs or ROOT / f"runs/reproduce-{build}", args.machine)
    test = Table(args.out / "pan13-test.csv", lambda row: (row["measure"], row["category"], row["method"]))
    others = Table(args.out / "corpora.csv", lambda row: (row["corpus"], row["pairs_from"], row["method"]))
    paper = Table(args.out / "paper-tables.csv", lambda row: (row["corpus"],))
    try:
        for corpus in corpora:
            for pairs_from in CORPORA.get(corpus.name, []):
                if args.only not in (None, "searches" if pairs_from == "search" else "pairs"):
                    continue
                if corpus.name == TEST:
                    test.update(by_category(harness, corpus, methods))
                else:
                    others.update(overall(harness, corpus, pairs_from, methods))
            if corpus.name in SETUPS and TOPIC in methods and args.only in (None, "paper"):
                paper.update(paper_tables(harness, corpus))
    finally:
        write(args.out / "README.md", page.render(test.rows, others.rows, paper.rows))


if __name__ == "__main__":
    main()
