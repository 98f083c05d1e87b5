"""The runs behind results/, as rows of its CSV files."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from harness import NO_COST, Corpus, Harness, cost
from published import ENTIRE, PAPER, RIVAL, SUMMARY, TOPIC
from tables import Row

TEST = "pan13-test"
METHODS = ["learned", "semantic", "sanchez-perez-2015", RIVAL, "topic-refined", TOPIC, "pan-baseline"]
# Intervals come from `compare`, which takes two runs or more, so these quick methods join every selection.
ALWAYS_RUN = ["sanchez-perez-2015", "pan-baseline"]
# Where each corpus's pairs come from: its own list, the pairs that the truth names, or a search.
CORPORA = {
    TEST: ["list"],
    "pan13-train": ["list"],
    "pan25-sample": ["list"],
    "student": ["list"],
    "retold": ["list"],
    "excerpts": ["list"],
    "reworded": ["list"],
    "translated": ["list"],
    "pan09-translated": ["list"],
    "pan09-sample": ["truth", "search"],
    "exara-sample": ["truth", "search"],
    "exara-search": ["truth", "search"],
}
FIGURES = ["precision", "recall", "granularity", "plagdet"]
SEEDS = [1, 2, 3, 4, 5]


@dataclass(frozen=True)
class Setup:
    """How the paper runs a corpus."""

    preset: str
    folders: list[str]
    # A stand-in's row for all pairs takes in its folder of clean pairs too.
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


def with_quick(methods: list[str]) -> list[str]:
    return [method for method in METHODS if method in methods + ALWAYS_RUN]


def by_category(harness: Harness, corpus: Corpus, methods: list[str]) -> Iterator[Row]:
    """The methods' scores in each category, by two measures."""
    runs = {method: harness.run(corpus, method, "--method", method) for method in with_quick(methods)}
    for measure in "macro", "normalized":
        for category, row in scores(harness.compare(corpus, *runs.values(), "--measure", measure)):
            spent = cost(runs[row["method"]]) if category == "all" else NO_COST
            others = " ".join(method for method in runs if method != row["method"])
            yield {"measure": measure, "category": category} | spent | row | {"tested_against": others}


def overall(harness: Harness, corpus: Corpus, pairs_from: str, methods: list[str]) -> Iterator[Row]:
    """The methods' macro scores on the whole corpus."""
    selection = ["--pairs=with-cases"] if pairs_from == "truth" else []
    runs = {
        method: harness.run(corpus, f"{pairs_from}/{method}", "--method", method, *selection)
        for method in with_quick(methods)
    }
    for category, row in scores(harness.compare(corpus, *runs.values(), *selection)):
        if category == "all":
            del row["beats"]
            yield {"corpus": corpus.name, "pairs_from": pairs_from} | cost(runs[row["method"]]) | row


def paper_tables(harness: Harness, corpus: Corpus) -> Iterator[Row]:
    setup = SETUPS[corpus.name]
    folders = [] if setup.is_stand_in else [f"--category={folder}" for folder in setup.folders]
    topic = ["--method", TOPIC, "--preset", setup.preset]
    # The runs on the whole test corpus serve here too.
    scope = [] if corpus.name == TEST else folders
    runs = [harness.run(corpus, TOPIC, *topic, *scope), harness.run(corpus, RIVAL, "--method", RIVAL, *scope)]
    cases_only = [*folders, "--pairs=with-cases"]
    reseeded = [harness.run(corpus, f"{TOPIC}-{seed}", *topic, *cases_only, f"--seed={seed}") for seed in SEEDS[1:]]
    labels = [(TOPIC, SEEDS[0]), (RIVAL, None), *((TOPIC, seed) for seed in SEEDS[1:])]
    identity = {run.name: label for run, label in zip(runs + reseeded, labels, strict=True)}
    for selection, systems in ("with-cases", runs + reseeded), ("all", runs):
        for category, row in scores(harness.compare(corpus, *systems, *folders, f"--pairs={selection}")):
            if category in setup.folders or (category == "all" and len(setup.folders) > 1):
                method, seed = identity[row["method"]]
                del row["beats"]
                place = {"corpus": corpus.name, "folder": ENTIRE if category == "all" else category}
                yield place | {"selection": selection, "seed": seed} | row | {"method": method}
