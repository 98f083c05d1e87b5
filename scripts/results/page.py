"""Fills page.md with the measured rows."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from string import Template
from typing import Any

from experiments import FIGURES, METHODS, SETUPS, Row
from published import ENTIRE, LEADERBOARD, PAPER, RIVAL, TOPIC

CATEGORIES = {
    "02-no-obfuscation": "none",
    "03-random-obfuscation": "random",
    "04-translation-obfuscation": "translation",
    "05-summary-obfuscation": "summary",
    "all": "all",
}


def table(head: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(cells)} |" for cells in [head, ["---"] * len(head), *rows])


def where(rows: list[Row], **wanted: Any) -> list[Row]:
    return [row for row in rows if wanted.items() <= row.items()]


def with_interval(row: Row) -> str:
    return f"{row['plagdet']:.4f} [{row['plagdet_low']:.3f}, {row['plagdet_high']:.3f}]"


def by_category(rows: list[Row], measure: str) -> str:
    def cell(method: str, category: str) -> str:
        [row] = where(rows, measure=measure, method=method, category=category)
        return with_interval(row) + (" \\*" if len(row["beats"].split()) == len(METHODS) - 1 else "")

    lines = ([f"`{method}`", *(cell(method, category) for category in CATEGORIES)] for method in METHODS)
    return table(["method", *CATEGORIES.values()], lines)


def totals(rows: list[Row]) -> str:
    def line(row: Row) -> list[str]:
        spent = ["not measured" if row[key] is None else f"{row[key]:,}" for key in ("cpu_seconds", "peak_mb")]
        alarms = f"{row['false_alarms']} of {row['clean_pairs']:,}"
        return [f"`{row['method']}`", *(f"{row[figure]:.4f}" for figure in FIGURES[:3]), alarms, *spent]

    return table(["method", *FIGURES[:3], "clean pairs flagged", "CPU seconds", "peak MB"], map(line, rows))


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


def render(methods: list[Row], paper: list[Row], machine: str) -> str:
    overall = where(methods, measure="macro", category="all")
    real = [name for name, setup in SETUPS.items() if not setup.is_stand_in]
    stand_ins = [name for name, setup in SETUPS.items() if setup.is_stand_in and where(paper, corpus=name)]
    return Template(Path(__file__).with_name("page.md").read_text(encoding="utf-8")).substitute(
        macro=by_category(methods, "macro"),
        normalized=by_category(methods, "normalized"),
        totals=totals(overall),
        machine=machine,
        leaderboard=table(["system", *CATEGORIES.values()], ([name, *row] for name, row in LEADERBOARD.items())),
        signatures="\n".join(f"    {row['signature']}" for row in overall),
        table_one=paper_table(paper, TOPIC, real + stand_ins),
        table_two=paper_table(paper, RIVAL, real + stand_ins),
    )
