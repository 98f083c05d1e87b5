"""Fills page.md with the measured rows."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from string import Template
from typing import Any

from experiments import CORPORA, FIGURES, METHODS, SETUPS, TEST
from published import ENTIRE, LEADERBOARD, PAPER, RIVAL, TOPIC
from tables import Row

CATEGORIES = {
    "02-no-obfuscation": "none",
    "03-random-obfuscation": "random",
    "04-translation-obfuscation": "translation",
    "05-summary-obfuscation": "summary",
    "all": "all",
}
PAIRS_FROM = {"list": "its own", "truth": "true pairs", "search": "searched"}


def table(head: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(cells)} |" for cells in [head, ["---"] * len(head), *rows])


def where(rows: list[Row], **wanted: Any) -> list[Row]:
    return [row for row in rows if wanted.items() <= row.items()]


def with_interval(row: Row) -> str:
    return f"{row['plagdet']:.4f} [{row['plagdet_low']:.3f}, {row['plagdet_high']:.3f}]"


def in_order(rows: list[Row]) -> list[Row]:
    return sorted(rows, key=lambda row: METHODS.index(row["method"]))


def by_category(rows: list[Row], measure: str) -> str:
    def cell(method: str, category: str) -> str:
        column = where(rows, measure=measure, category=category)
        [row] = where(column, method=method)
        is_best = row is max(column, key=lambda other: other["plagdet"])
        wins = is_best and set((row["beats"] or "").split()) == set(row["tested_against"].split())
        return with_interval(row) + " \\*" * wins

    methods = (method for method in METHODS if where(rows, method=method))
    lines = ([f"`{method}`", *(cell(method, category) for category in CATEGORIES)] for method in methods)
    return table(["method", *CATEGORIES.values()], lines)


def totals(rows: list[Row]) -> str:
    def line(row: Row) -> list[str]:
        spent = ["not measured" if row[key] is None else f"{row[key]:,}" for key in ("cpu_seconds", "peak_mb")]
        alarms = f"{row['false_alarms']} of {row['clean_pairs']:,}"
        figures = (f"{row[figure]:.4f}" for figure in FIGURES[:3])
        return [f"`{row['method']}`", *figures, alarms, *spent, row["machine"] or ""]

    head = ["method", *FIGURES[:3], "clean pairs flagged", "CPU seconds", "peak MB", "machine"]
    return table(head, map(line, rows))


def by_corpus(overall: list[Row], others: list[Row]) -> str:
    def line(corpus: str, pairs_from: str) -> list[str]:
        rows = overall if corpus == TEST else where(others, corpus=corpus, pairs_from=pairs_from)
        scores = {row["method"]: f"{row['plagdet']:.3f}" for row in rows}
        return [f"`{corpus}`", PAIRS_FROM[pairs_from], *(scores.get(method, "not run") for method in METHODS)]

    lines = (line(corpus, pairs_from) for corpus, origins in CORPORA.items() for pairs_from in origins)
    return table(["corpus", "pairs", *(f"`{method}`" for method in METHODS)], lines)


def paper_table(rows: list[Row], method: str, corpora: list[str]) -> str:
    def line(corpus: str, folder: str) -> list[str]:
        published = PAPER.get((method, corpus, folder))
        cells = [corpus, folder, four(published) if published else "none"]
        own = where(rows, method=method, corpus=corpus, folder=folder)
        if not own:
            return [*cells, "not re-measured", ""] + [""] * (method == TOPIC)
        with_cases, everything = (where(own, selection=selection) for selection in ("with-cases", "all"))
        for row in with_cases[0], everything[0]:
            cells.append(" / ".join([*(f"{row[figure]:.4f}" for figure in FIGURES[:3]), with_interval(row)]))
        spread = [row["plagdet"] for row in with_cases]
        return cells + [f"{sum(spread) / len(spread):.4f} ({min(spread):.4f} to {max(spread):.4f})"] * (method == TOPIC)

    def four(figures: Sequence[float]) -> str:
        return " / ".join(f"{figure:.4f}" for figure in figures)

    def folders(corpus: str) -> list[str]:
        named = SETUPS[corpus].folders
        return named + [ENTIRE] * (len(named) > 1)

    head = ["corpus", "folder", "published", "ours, pairs with a case", "ours, all pairs"]
    head += ["five seeds, pairs with a case"] * (method == TOPIC)
    return table(head, (line(corpus, folder) for corpus in corpora for folder in folders(corpus)))


def render(methods: list[Row], others: list[Row], paper: list[Row]) -> str:
    overall = in_order(where(methods, measure="macro", category="all"))
    real = [name for name, setup in SETUPS.items() if not setup.is_stand_in]
    stand_ins = [name for name, setup in SETUPS.items() if setup.is_stand_in and where(paper, corpus=name)]
    return Template(Path(__file__).with_name("page.md").read_text(encoding="utf-8")).substitute(
        macro=by_category(methods, "macro"),
        normalized=by_category(methods, "normalized"),
        totals=totals(overall),
        corpora=by_corpus(overall, others),
        leaderboard=table(["system", *CATEGORIES.values()], ([name, *row] for name, row in LEADERBOARD.items())),
        signatures="\n".join(f"    {row['signature']}" for row in overall),
        table_one=paper_table(paper, TOPIC, real + stand_ins),
        table_two=paper_table(paper, RIVAL, real + stand_ins),
    )
