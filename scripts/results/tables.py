"""The CSV files of results/, in which new rows replace the old ones of the same corpus and system."""

import csv
import io
from collections.abc import Iterable
from pathlib import Path
from typing import Any

Row = dict[str, Any]


class Table:
    def __init__(self, path: Path) -> None:
        self.path = path
        lines = path.read_text(encoding="utf-8").splitlines() if path.exists() else []
        self.rows = [{name: parse(cell) for name, cell in row.items()} for row in csv.DictReader(lines)]

    def update(self, rows: Iterable[Row]) -> None:
        new = list(rows)
        if not new:
            return
        replaced = set(map(key, new))
        self.rows = sorted([row for row in self.rows if key(row) not in replaced] + new, key=key)
        columns = list(dict.fromkeys(name for row in new + self.rows for name in row))
        text = io.StringIO()
        writer = csv.DictWriter(text, columns, lineterminator="\n")
        writer.writeheader()
        writer.writerows(self.rows)
        write(self.path, text.getvalue())


def key(row: Row) -> tuple[str, ...]:
    """Rows with equal keys replace each other, and a file is sorted by them."""
    return tuple(row.get(column, "") for column in ("corpus", "measure", "category", "system"))


def parse(cell: str) -> int | float | str | None:
    for number in int, float:
        try:
            return number(cell)
        except ValueError:
            pass
    return cell or None


def write(path: Path, text: str) -> None:
    """Writes through a rename, so that an interruption leaves the earlier file whole."""
    path.parent.mkdir(parents=True, exist_ok=True)
    unfinished = path.with_name(f"{path.name}.tmp")
    unfinished.write_text(text, encoding="utf-8")
    unfinished.replace(path)
