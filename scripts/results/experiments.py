"""The runs behind results/, as rows of its CSV files."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from harness import NO_COST, Corpus, Harness, cost
from published import ENTIRE, PAPER, RIVAL, SUMMARY, TOPIC

Row = dict[str, Any]

METHODS = ["learned", "sanchez-perez-2015", RIVAL, "topic-refined", TOPIC, "pan-baseline"]
FIGURES = ["precision", "recall", "granularity", "plagdet"]
SEEDS = [1, 2, 3, 4, 5]


@dataclass(frozen=True)
class Setup:
    """How the paper runs a corpus."""

    preset: str
    folders: list[str]
    # Whether the corpus counts as a whole, clean folder included, where all pairs are scored.
    is_stand_in: bool = False


def folders_in_paper(corpus: str) -> list[str]:
    return [folder for method, name, folder in PAPER if (method, name) == (TOPIC, corpus) and folder != ENTIRE]


SETUPS = {
    "pan13-train": Setup("summary", [SUMMARY]),
    "pan13-test": Setup("summary", [SUMMARY]),
    "cheema": Setup("cheema", folders_in_paper("cheema")),
    "alvi": Setup("alvi", folders_in_paper("alvi")),
    "student": Setup("cheema", ["02-near-copy", "03-light-revision", "04-heavy-revision"], is_stand_in=True),
    "retold": Setup("alvi", ["02-retelling", "03-character-substitution"], is_stand_in=True),
}


def scores(comparison: Any) -> Iterator[tuple[str, Row]]:
    """Each system's figures in each category of `compare`'s JSON."""
    for category, group in [*comparison["categories"].items(), ("all", comparison["all"])]:
        for system, score in zip(comparison["systems"], group["scores"], strict=True):
            evaluation = system["evaluation"]
            counts = evaluation["all"] if category == "all" else evaluation["categories"][category]
            row = {"method": system["name"]} | {figure: score[figure] for figure in FIGURES}
            row |= {f"plagdet_{end}": value for end, value in score["intervals"]["plagdet"].items()}
            row |= {count: counts[count] for count in ("pairs", "clean_pairs", "false_alarms")}
            yield category, row | {"beats": " ".join(score["beats"]), "signature": evaluation["signature"]}


def every_method(harness: Harness, test: Corpus) -> Iterator[Row]:
    runs = {method: harness.run(test, method, "--method", method) for method in METHODS}
    for measure in "macro", "normalized":
        for category, row in scores(harness.json("compare", test, *runs.values(), "--measure", measure)):
            spent = cost(runs[row["method"]]) if category == "all" else NO_COST
            yield {"measure": measure, "category": category} | spent | row


def paper_tables(harness: Harness, corpus: Corpus) -> Iterator[Row]:
    setup = SETUPS[corpus.name]
    folders = [] if setup.is_stand_in else [f"--category={folder}" for folder in setup.folders]
    topic = ["--method", TOPIC, "--preset", setup.preset]
    # The runs on the whole test corpus serve here too.
    scope = [] if corpus.name == "pan13-test" else folders
    runs = [harness.run(corpus, TOPIC, *topic, *scope), harness.run(corpus, RIVAL, "--method", RIVAL, *scope)]
    cases_only = [*folders, "--pairs=with-cases"]
    reseeded = [harness.run(corpus, f"{TOPIC}-{seed}", *topic, *cases_only, f"--seed={seed}") for seed in SEEDS[1:]]
    labels = [(TOPIC, SEEDS[0]), (RIVAL, None), *((TOPIC, seed) for seed in SEEDS[1:])]
    identity = {run.name: label for run, label in zip(runs + reseeded, labels, strict=True)}
    for selection, systems in ("with-cases", runs + reseeded), ("all", runs):
        for category, row in scores(harness.json("compare", corpus, *systems, *folders, f"--pairs={selection}")):
            if category in setup.folders or (category == "all" and len(setup.folders) > 1):
                method, seed = identity[row["method"]]
                del row["beats"]
                place = {"corpus": corpus.name, "folder": ENTIRE if category == "all" else category}
                yield place | {"selection": selection, "seed": seed} | row | {"method": method}
