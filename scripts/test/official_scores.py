#!/usr/bin/env python3
"""Checks that `plagbench eval` gives the official scorers' figures on PAN13's test corpus.

DETECTIONS is a zip with a folder of detection XML for each system. SCORES is a CSV file with the
columns detections, category, measure, plagdet, recall, precision and granularity.
"""

import argparse
import csv
import json
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path
from typing import Any

TOLERANCE = 1e-9
KEYS = ("detections", "category", "measure")

# What PAN 2015's scorer prints at the case and document levels, which SCORES does not hold.
SUMMARY = {"detections": "sanchez-perez-2014", "category": "05-summary-obfuscation"}
WHOLE_LEVEL_ROWS = [
    {**SUMMARY, "measure": "case", "precision": "0.507537688442", "recall": "0.427966101695"},
    {**SUMMARY, "measure": "document", "precision": "0.537234042553", "recall": "0.427966101695"},
]


def evaluate(binary: str, corpus: str, detections: Path) -> dict[str, Any]:
    """The scores by category, and under "all"."""
    command = [binary, "eval", corpus, str(detections), "--format", "json"]
    scores = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
    return {"all": scores["all"], **scores["categories"]}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("binary", "corpus", "detections", "scores"):
        parser.add_argument(name, metavar=name.upper())
    args = parser.parse_args()

    with open(args.scores, newline="", encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    if not rows:
        parser.error(f"{args.scores} has no rows")
    rows += WHOLE_LEVEL_ROWS

    with tempfile.TemporaryDirectory() as scratch, zipfile.ZipFile(args.detections) as archive:
        archive.extractall(scratch)
        systems = {row["detections"] for row in rows}
        ours = {name: evaluate(args.binary, args.corpus, Path(scratch, name)) for name in systems}

    errors = []
    for row in rows:
        system, category, measure = (row[key] for key in KEYS)
        for figure in (column for column in row if column not in KEYS):
            value = ours[system][category][measure][figure]
            errors.append(abs(value - float(row[figure])))
            if errors[-1] > TOLERANCE:
                print(f"{system} {category} {measure} {figure}: {value}, not {row[figure]}")
    print(f"{len(errors)} figures in {len(rows)} rows; the largest difference is {max(errors):.1e}")
    return int(max(errors) > TOLERANCE)


if __name__ == "__main__":
    sys.exit(main())
