"""Aligns two texts with a built-in method."""

import functools
import json
from collections.abc import Mapping

from . import _native
from ._parameters import Value, to_text
from ._passages import Detection

# A method's model is loaded once, and not for each pair.
_load = functools.lru_cache(maxsize=4)(_native.Aligner)


def align(
    susp: str,
    src: str,
    method: str = "learned",
    *,
    preset: str | None = None,
    parameters: Mapping[str, Value] | None = None,
    seed: int = 1,
) -> list[Detection]:
    """The passages of `susp` that reuse `src`, in the order of `susp`.

    `plagbench methods` lists the methods with their presets and parameters. Other threads run meanwhile.

    >>> align("Bread rises in a warm place.", "Comets come from far away.")
    []
    """
    aligner = _load(method, preset, to_text(parameters), seed)
    return [Detection(**passage) for passage in json.loads(aligner.align(susp, src))]
