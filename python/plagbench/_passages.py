"""Passages, and the JSON in which they cross to the Rust library."""

import json
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from ._native import Error

KEYS = ("this_offset", "this_length", "source_offset", "source_length")


@dataclass(frozen=True)
class Passage:
    """A span of a suspicious text, and the span of the source that it reuses. Both count code points."""

    this_offset: int
    this_length: int
    source_offset: int
    source_length: int

    @property
    def susp_slice(self) -> slice:
        """`susp[passage.susp_slice]` is the passage in the suspicious text."""
        return slice(self.this_offset, self.this_offset + self.this_length)

    @property
    def src_slice(self) -> slice:
        """`src[passage.src_slice]` is the passage in the source."""
        return slice(self.source_offset, self.source_offset + self.source_length)


@dataclass(frozen=True)
class Detection(Passage):
    """A passage that a detector reports. Its confidence, if it has one, is higher where the detector is surer."""

    confidence: float | None = None


@dataclass(frozen=True)
class Case(Passage):
    """A passage that the truth marks as reused, with what else the truth says of it, such as `obfuscation`."""

    attributes: Mapping[str, str] = field(default_factory=dict, hash=False)


PassageLike = Passage | Mapping[str, Any] | Iterable[float]
"""A `Passage`, a dict with its keys, or its four numbers in order. A detection may add a confidence."""

Detector = Callable[[str, str], Iterable[PassageLike]]
"""A function from a suspicious text and a source to the passages that they share."""


def to_json(passages: Iterable[PassageLike]) -> str:
    """Only changes the form: the library checks the numbers, as it does those of a file."""
    if not isinstance(passages, Iterable) or isinstance(passages, str | Mapping):
        raise Error(f"expected a list of passages, which may be empty, but got {passages!r:.100}")
    objects = [{key: _plain(value) for key, value in _to_dict(passage).items()} for passage in passages]
    try:
        return json.dumps(objects, allow_nan=False)
    except ValueError as error:
        raise Error("a passage has a number that is infinite or NaN") from error


def _to_dict(passage: PassageLike) -> dict[str, Any]:
    keys = (*KEYS, "confidence")
    if isinstance(passage, Mapping):
        return {key: passage[key] for key in keys if key in passage}
    if hasattr(passage, KEYS[0]):
        return {key: getattr(passage, key) for key in keys if hasattr(passage, key)}
    if isinstance(passage, Iterable) and len(numbers := list(passage)) in (4, 5):
        return dict(zip(keys, numbers, strict=False))
    raise Error(f"a passage is ({', '.join(KEYS)}) or has these keys, but got {passage!r:.100}")


def _plain(value: Any) -> float | None:
    """Unwraps a scalar of NumPy or PyTorch. An array that also holds confidences has its offsets as floats."""
    number = value.item() if hasattr(value, "item") else value
    if not isinstance(number, int | float | None):
        raise Error(f"a passage consists of numbers, but one has {value!r:.100}")
    return int(number) if isinstance(number, float) and number.is_integer() else number
