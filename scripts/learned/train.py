#!/usr/bin/env python3
"""Retrains the model of `learned`, and writes it and results/cross-validated.csv. Needs requirements.txt."""

import argparse
import csv
import shutil
import tempfile
from dataclasses import replace
from pathlib import Path
from typing import Any

from pad_summaries import CATEGORY, pad
from trainer import FOLDS, ROOT, Trainer, build_driver

CORPORA = ["pan13-train", "student", "retold", "pan25-sample", "exara-sample"]
PADDED = "padded-summaries"
MEASURES = ["plagdet", "precision", "recall", "granularity"]
ABLATIONS = ["variants", "phrases+exact", "context", "cohesion", "order", "layout"]


def write_scores(scores: dict[str, Any], path: Path) -> None:
    path.parent.mkdir(exist_ok=True)
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(["method", "folds", "corpus", "category", *MEASURES, "normalized_plagdet"])
        for corpus in [*CORPORA, PADDED]:
            categories = scores[corpus]["categories"]
            for category, row in ({"all": scores[corpus]["all"]} | (categories if len(categories) > 1 else {})).items():
                figures = [*(row["macro"][measure] for measure in MEASURES), row["normalized"]["plagdet"]]
                writer.writerow(["learned", FOLDS, corpus, category, *(f"{figure:.4f}" for figure in figures)])


def print_row(label: str, scores: dict[str, Any]) -> None:
    """A row of the ablation table in docs/methods.md."""
    first, *others = (scores[corpus]["all"] for corpus in CORPORA)
    columns = [first, scores[CORPORA[0]]["categories"][CATEGORY], scores[PADDED]["all"], *others]
    print("|", " | ".join([label, *(f"{column['macro']['plagdet']:.3f}" for column in columns)]), "|", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, help=f"a folder with the zips of {', '.join(CORPORA)}")
    parser.add_argument(
        "--without", nargs="+", choices=ABLATIONS, help="write nothing, but print the scores without each of these"
    )
    arguments = parser.parse_args()
    zips = [arguments.corpora.resolve() / f"{name}.zip" for name in CORPORA]
    if missing := [str(path) for path in zips if not path.is_file()]:
        parser.error(f"not found: {', '.join(missing)}")
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        pad(zips[0], work / PADDED)
        # A copy, so that a build during the run cannot change the features.
        driver = Path(shutil.copy(build_driver(), work))
        trainer = Trainer(driver, [*map(str, zips), f"{CORPORA[0]}={work / PADDED}"], work)
        if arguments.without:
            for ablation in arguments.without:
                ablated = replace(trainer, without=tuple(ablation.split("+")))
                print_row(f"without {ablation}", ablated.score(ablated.train(whole=False)))
            return
        models = trainer.train(whole=True)
        scores = trainer.score(models)
        (ROOT / "aligner/src/learned/model.bin").write_bytes(models[FOLDS])
        write_scores(scores, ROOT / "results/cross-validated.csv")
        print_row("learned", scores)
        print_row("threshold=0", trainer.score(models, "0"))


if __name__ == "__main__":
    main()
