"""Fills page.md with the measured rows."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from statistics import mean
from string import Template
from typing import Any

from experiments import CORPORA, FIGURES, TEST, WITH_CASES
from published import ENTIRE, LEADERBOARD, PAPER, RIVAL, TOPIC
from tables import Row

CATEGORIES = {
    "02-no-obfuscation": "none",
    "03-random-obfuscation": "random",
    "04-translation-obfuscation": "translation",
    "05-summary-obfuscation": "summary",
    "all": "all",
}
# The truth of these corpora omits real reuse, so precision says nothing on them.
RECALL_ONLY = {"arabic-students", "huainanzi", "quotations"}
# Our stand-ins for Cheema and Alvi, with their folders of cases.
STAND_INS = {
    "student": ["02-near-copy", "03-light-revision", "04-heavy-revision"],
    "retold": ["02-retelling", "03-character-substitution"],
}


def table(head: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(cells)} |" for cells in [head, ["---"] * len(head), *rows])


def where(rows: list[Row], **wanted: Any) -> list[Row]:
    return [row for row in rows if wanted.items() <= row.items()]


def with_interval(row: Row) -> str:
    return f"{row['plagdet']:.4f} [{row['plagdet_low']:.3f}, {row['plagdet_high']:.3f}]"


def by_category(rows: list[Row], measure: str) -> str:
    def cell(method: str, category: str) -> str:
        column = where(rows, measure=measure, category=category)
        [row] = where(column, system=method)
        is_best = row is max(column, key=lambda other: other["plagdet"])
        rivals = set((row["tested_against"] or "").split())
        wins = is_best and bool(rivals) and set((row["beats"] or "").split()) == rivals
        return with_interval(row) + " \\*" * wins

    methods = (method for method in TEST.methods() if where(rows, system=method))
    lines = ([f"`{method}`", *(cell(method, category) for category in CATEGORIES)] for method in methods)
    return table(["method", *CATEGORIES.values()], lines)


def totals(rows: list[Row], costs: list[Row]) -> str:
    def line(row: Row) -> list[str]:
        alarms = f"{row['false_alarms']} of {row['clean_pairs']:,}"
        cells = [f"`{row['system']}`", *(f"{row[figure]:.4f}" for figure in FIGURES[:3]), alarms]
        for cost in where(costs, system=row["system"]):
            return [*cells, f"{cost['cpu_seconds']:,}", f"{cost['peak_mb']:,}", cost["machine"]]
        return [*cells, "not measured", "", ""]

    head = ["method", *FIGURES[:3], "clean pairs flagged", "CPU seconds", "peak MB", "machine"]
    return table(head, map(line, rows))


def version(row: Row) -> tuple[int, ...]:
    """The release that made the row's detections."""
    return tuple(map(int, re.findall(r"\d+", row["signature"].split("|version:")[1].split("|")[0])))


def by_corpus(rows: list[Row]) -> str:
    latest = max(map(version, rows), default=())

    def cell(row: Row) -> str:
        if row["clean_pairs"] == row["pairs"]:
            figure = f"{row['false_alarms']} of {row['pairs']} flagged"
        else:
            figure = f"recall {row['recall']:.3f}" if row["corpus"] in RECALL_ONLY else f"{row['plagdet']:.3f}"
        return figure + " †" * (version(row) < latest)

    def line(corpus: str) -> list[str]:
        own = where(rows, corpus=corpus)
        is_searched = any("|search:" in row["signature"] for row in own)
        pairs = "true pairs" if corpus.endswith(WITH_CASES) else "searched" if is_searched else "listed"
        cells = {row["system"]: cell(row) for row in own}
        return [
            f"`{corpus.removesuffix(WITH_CASES)}`",
            pairs if own else "",
            *(cells.get(m, "not run") for m in methods),
        ]

    methods = list(CORPORA.methods())
    return table(["corpus", "pairs", *(f"`{method}`" for method in methods)], map(line, CORPORA.paths()))


def paper_table(rows: list[Row], method: str) -> str:
    def line(corpus: str, folder: str) -> list[str]:
        published = PAPER.get((method, corpus, folder))
        cells = [corpus, folder, " / ".join(f"{figure:.4f}" for figure in published) if published else "none"]
        in_folder = where(rows, category="all" if folder == ENTIRE else folder)
        own = [row for name in (corpus + WITH_CASES, corpus) for row in where(in_folder, corpus=name, system=method)]
        if len(own) < 2:
            return [*cells, "not re-measured", ""] + [""] * (method == TOPIC)
        cells += (" / ".join([*(f"{row[figure]:.4f}" for figure in FIGURES[:3]), with_interval(row)]) for row in own)
        seeds = [row["plagdet"] for row in where(in_folder, corpus=corpus + WITH_CASES) if row["system"] != RIVAL]
        return cells + ([f"{mean(seeds):.4f} ({min(seeds):.4f} to {max(seeds):.4f})"] if method == TOPIC else [])

    head = ["corpus", "folder", "published", "ours, pairs with a case", "ours, all pairs"]
    head += ["five seeds, pairs with a case"] * (method == TOPIC)
    places = [(corpus, folder) for name, corpus, folder in PAPER if name == method]
    places += [(corpus, folder) for corpus, folders in STAND_INS.items() for folder in [*folders, ENTIRE]]
    return table(head, (line(*place) for place in places))


def render(tables: dict[str, list[Row]]) -> str:
    test, paper = tables[TEST.table], tables["paper-tables"]
    overall = [row for name in TEST.methods() for row in where(test, measure="macro", category="all", system=name)]
    return Template(Path(__file__).with_name("page.md").read_text(encoding="utf-8")).substitute(
        macro=by_category(test, "macro"),
        normalized=by_category(test, "normalized"),
        totals=totals(overall, tables["costs"]),
        corpora=by_corpus(tables[CORPORA.table]),
        leaderboard=table(["system", *CATEGORIES.values()], ([name, *row] for name, row in LEADERBOARD.items())),
        signatures="\n".join(f"    {row['signature']}" for row in overall),
        table_one=paper_table(paper, TOPIC),
        table_two=paper_table(paper, RIVAL),
    )
