"""A detector's parameters, which are text on the command line and values in Python."""

import inspect
from collections.abc import Callable, Mapping

from ._native import Error

Value = str | int | float | bool


def to_text(parameters: Mapping[str, Value] | None) -> tuple[tuple[str, str], ...]:
    """The parameters as they would be typed after `--set`."""
    items = (parameters or {}).items()
    return tuple((name, str(value).lower() if isinstance(value, bool) else str(value)) for name, value in items)


def from_text(parameter: inspect.Parameter | None, text: str) -> Value:
    """Converts `text` to the type of the parameter's annotation or, without one, of its default."""
    if parameter is None:
        return text
    declared = type(parameter.default) if parameter.annotation is parameter.empty else parameter.annotation
    # An annotation may be a string, as it is under `from __future__ import annotations`.
    name = declared.__name__ if isinstance(declared, type) else str(declared)
    name = name.removeprefix("typing.").removeprefix("Optional[").removesuffix("]").removesuffix(" | None")
    try:
        return _CONVERTERS.get(name, str)(text)
    except (KeyError, ValueError):
        raise Error(f"the parameter `{parameter.name}` must be of type {name}, but is `{text}`") from None


_CONVERTERS: dict[str, Callable[[str], Value]] = {
    "int": int,
    "float": float,
    "bool": lambda text: {"true": True, "1": True, "false": False, "0": False}[text.lower()],
}
