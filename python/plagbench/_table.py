"""The result of an evaluation or a comparison, in each of the forms that the command prints."""

import io
import json
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any, Literal

if TYPE_CHECKING:
    import pandas


class Table(Mapping[str, Any]):
    """Shows as a table in a terminal or a notebook, and reads as the object that `--format json` prints."""

    def __init__(self, formats: Mapping[str, str]) -> None:
        self._formats = formats
        self._object: dict[str, Any] = json.loads(formats["json"])

    def render(self, format: Literal["table", "csv", "json", "markdown", "latex"] = "table") -> str:
        """What the command prints with this `--format`."""
        if format not in self._formats:
            raise ValueError(f"unknown format `{format}`; the formats are: {', '.join(self._formats)}")
        return self._formats[format]

    def to_pandas(self) -> "pandas.DataFrame":
        """The rows of `--format csv`. This needs pandas, which plagbench does not install."""
        import pandas

        # A category such as `01` and a system such as `None` are names.
        names = {"corpus": str, "category": str, "system": str}
        return pandas.read_csv(io.StringIO(self.render("csv")), converters=names)

    def __getitem__(self, key: str) -> Any:
        return self._object[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self._object)

    def __len__(self) -> int:
        return len(self._object)

    def __repr__(self) -> str:
        return self.render().rstrip("\n")

    def _repr_markdown_(self) -> str:
        return self.render("markdown")
