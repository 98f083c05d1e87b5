from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import final

__all__ = [
    "VERSION",
    "Aligner",
    "Benchmark",
    "Error",
    "Searched",
    "Selection",
    "System",
    "main",
    "run",
    "score",
    "search",
]

VERSION: str

class Error(Exception): ...

@final
class Aligner:
    def __new__(cls, method: str, preset: str | None, values: Sequence[tuple[str, str]], seed: int) -> Aligner: ...
    def align(self, susp: str, src: str) -> str: ...

@final
class Selection:
    def __new__(
        cls,
        path: str,
        categories: Sequence[str],
        pairs: str | None,
        limit: int | None,
        encoding: str | None,
        as_published: bool,
    ) -> Selection: ...

@final
class System:
    def shortfall(self) -> str | None: ...

@final
class Benchmark:
    def __new__(cls, selection: Selection, stored: Sequence[tuple[str, str]]) -> Benchmark: ...
    def __len__(self) -> int: ...
    def pair(self, index: int) -> tuple[str, tuple[str, str], tuple[str, str], str, list[str], bool]: ...
    def stored(self) -> list[System]: ...
    def detect(self, name: str, detector: Callable[[str, str, str], str]) -> System: ...
    def evaluate(self, system: System, by: Sequence[str]) -> dict[str, str]: ...
    def compare(self, systems: Sequence[System], measure: str, by: Sequence[str]) -> dict[str, str]: ...

@final
class Searched:
    def render(self, rows: str, format: str) -> str: ...
    def document_rows(self) -> str: ...

def score(pairs: Sequence[tuple[str, tuple[str, str], tuple[int, int] | None, str, str]]) -> tuple[str, list[str]]: ...
def run(selection: Selection, keywords: Mapping[str, object], launcher: tuple[str, str]) -> Path: ...
def search(own: Mapping[str, object], keywords: Mapping[str, object], launcher: tuple[str, str]) -> Searched: ...
def main(args: Sequence[str], launcher: tuple[str, str]) -> int: ...
