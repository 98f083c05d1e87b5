"""Finds the text that one's own documents share."""

import json
import os
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any

from . import _native
from ._corpus import PathLike
from ._parameters import Value, to_text
from ._run import LAUNCHER
from ._table import Table

if TYPE_CHECKING:
    import pandas

Collection = PathLike | Iterable[Mapping[str, Any]]
FORMATS = ("table", "json", "csv", "markdown", "latex")


class _Formats(Mapping[str, str]):
    """Renders a format when it is asked for, since the rows of a large search hold much text."""

    def __init__(self, searched: _native.Searched, rows: str) -> None:
        self._searched, self._rows = searched, rows

    def __getitem__(self, format: str) -> str:
        if format not in FORMATS:
            raise KeyError(format)
        return self._searched.render(self._rows, format)

    def __contains__(self, format: object) -> bool:
        return format in FORMATS

    def __iter__(self) -> Iterator[str]:
        return iter(FORMATS)

    def __len__(self) -> int:
        return len(FORMATS)


class _Rows(Table):
    def __init__(self, searched: _native.Searched, rows: str) -> None:
        super().__init__(_Formats(searched, rows))
        self._searched = searched

    def to_pandas(self) -> "pandas.DataFrame":
        """The rows of `--format csv`, where names and texts are as they were given. This needs pandas."""
        import pandas

        rows = self["rows"] if "rows" in self else json.loads(self._searched.document_rows())["rows"]
        return pandas.DataFrame(rows) if rows else super().to_pandas()


class Findings:
    """What a search found, as the three tables of `plagbench search --rows`."""

    def __init__(self, searched: _native.Searched) -> None:
        self._searched = searched

    @cached_property
    def documents(self) -> Table:
        """Each document that shares text, with its sources."""
        return _Rows(self._searched, "documents")

    @cached_property
    def passages(self) -> Table:
        """A row for each passage, with its text in the document and in the source."""
        return _Rows(self._searched, "passages")

    @cached_property
    def clusters(self) -> Table:
        """A row for each occurrence of a passage. The passage that the most documents hold comes first."""
        return _Rows(self._searched, "clusters")

    def __repr__(self) -> str:
        return repr(self.documents)

    def _repr_markdown_(self) -> str:
        return self.documents.render("markdown")


def search(
    documents: Collection,
    sources: Collection | None = None,
    *,
    exclude_text: Collection | None = None,
    skip_same: str | None = None,
    order_by: str | None = None,
    metadata: PathLike | None = None,
    id_column: str | None = None,
    text_column: str | None = None,
    encoding: str | None = None,
    skip_unreadable: bool = False,
    method: str | None = None,
    preset: str | None = None,
    command: str | None = None,
    stream: str | None = None,
    parameters: Mapping[str, Value] | None = None,
    seed: int = 1,
    out: PathLike | None = None,
    workers: int | None = None,
    timeout: float | None = None,
) -> Findings:
    """Does what `plagbench search` does with the flags of these names.

    A collection is a path, a pandas DataFrame, or dicts with an `id` and a `text`, whose other keys are metadata.
    Without `out`, no run folder is kept. Raises `Error` if any pair is left without a result.

    >>> texts = {"early": "Bridge closed by flood", "late": "BRIDGE CLOSED BY FLOOD.", "other": "Mayor quits"}
    >>> found = search([{"id": name, "text": text} for name, text in texts.items()])
    >>> [(row["cluster"], row["id"]) for row in found.clusters["rows"]]
    [(1, 'early'), (1, 'late')]
    """
    own = {
        "documents": _collection("documents", documents),
        "sources": None if sources is None else _collection("sources", sources),
        "exclude_text": [] if exclude_text is None else [_collection("exclude_text", exclude_text)],
        "skip_same": skip_same,
        "order_by": order_by,
        "metadata": None if metadata is None else os.path.expanduser(metadata),
        "id_columns": [] if id_column is None else [id_column],
        "text_columns": [] if text_column is None else [text_column],
        "encoding": encoding,
        "skip_unreadable": skip_unreadable,
    }
    with tempfile.TemporaryDirectory() as scratch:
        keywords = {
            "method": method,
            "preset": preset,
            "command": command,
            "stream": stream,
            "parameters": to_text(parameters),
            "seed": seed,
            "out": os.path.join(scratch, "run") if out is None else os.path.expanduser(out),
            "workers": workers,
            "timeout": timeout,
        }
        return Findings(_native.search(own, keywords, LAUNCHER))


def _collection(name: str, collection: Collection) -> str | tuple[str, str]:
    if isinstance(collection, str | os.PathLike):
        return os.path.expanduser(collection)
    records = collection.to_dict("records") if hasattr(collection, "to_dict") else list(collection)
    if not all(isinstance(record, Mapping) for record in records):
        raise TypeError(f"`{name}` must be a path, or dicts with an `id` and a `text`")
    # Of all values, only pandas' marks of a missing one are written like these, and are not text.
    missing = ("nan", "NaT", "<NA>")
    rows = [
        {str(key): value for key, value in record.items() if isinstance(value, str) or str(value) not in missing}
        for record in records
    ]
    # A date is then written as in ISO 8601.
    return name, json.dumps(rows, default=str)
