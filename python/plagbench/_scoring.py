"""Scores and comparisons. All measuring is done by the Rust library, as it is for the command."""

import json
import os
import warnings
from collections.abc import Callable, Iterable, Mapping
from typing import Any, Literal, TypeVar

from . import _native
from ._corpus import Corpus, PairId, PathLike, as_list, selection_of
from ._native import Error
from ._passages import Detector, PassageLike, to_json
from ._table import Table

Id = TypeVar("Id")


def score(truth: Mapping[Id, Iterable[PassageLike]], detections: Mapping[Id, Iterable[PassageLike]]) -> dict[str, Any]:
    """Every measure, as under `all` in the JSON of `plagbench eval`. Both dicts go from a pair's id to its passages.

    `truth` lists all pairs, the clean ones with an empty list. `detections` may leave pairs out. The ids of a `Corpus`
    know their documents. With other ids, no two pairs share a document, and `normalized` is None for want of lengths.

    >>> score({"p1": [(0, 100, 40, 100)]}, {"p1": [(0, 50, 40, 50)]})["macro"]["recall"]
    0.5
    """
    for pair_id in detections:
        if pair_id not in truth:
            raise Error(f"`truth` has no pair {pair_id!r}; if that is a clean pair, give it an empty list there")
    if not truth:
        raise Error("`truth` has no pairs")
    pairs = []
    for number, (pair_id, cases) in enumerate(truth.items()):
        own_name = pair_id if isinstance(pair_id, str) else f"{pair_id!r} (pair {number + 1})"
        names, lengths = (pair_id.names, pair_id.lengths) if isinstance(pair_id, PairId) else ((own_name,) * 2, None)
        is_listed = not isinstance(pair_id, PairId) or pair_id.is_listed
        try:
            found = to_json(detections.get(pair_id, []) if is_listed else [])
            pairs.append((own_name, names, lengths, to_json(cases), found))
        except Error as error:
            raise Error(f"pair {pair_id!r}: {error}") from None
    scores, notes = _native.score(pairs)
    for note in notes:
        warnings.warn(note, stacklevel=2)
    return dict(json.loads(scores))


def evaluate(
    corpus: Corpus | PathLike,
    detector: Detector | PathLike,
    *,
    by: str | Iterable[str] = (),
    allow_incomplete: bool = False,
) -> Table:
    """The table of `plagbench eval`, for a function of two texts or for the path of a run folder or other detections.

    A function is called for one pair after the other, in this process. `by` names attributes of the truth, or
    `length`, to break the scores down by. A run with unfinished pairs raises `Error`, unless `allow_incomplete` is set.

    >>> evaluate("sample", lambda susp, src: [(0, len(susp), 0, len(src))])["all"]["macro"]["recall"]
    1.0
    """
    name = getattr(detector, "__name__", "detector") if callable(detector) else os.fspath(detector)
    benchmark, [system] = _load(corpus, {name: detector}, allow_incomplete)
    return Table(benchmark.evaluate(system, as_list(by)))


def compare(
    corpus: Corpus | PathLike,
    detectors: Mapping[str, Detector | PathLike],
    *,
    measure: Literal["macro", "normalized"] = "macro",
    by: str | Iterable[str] = (),
    allow_incomplete: bool = False,
) -> Table:
    """The tables of `plagbench compare`, with intervals and significance tests.

    `detectors` gives a name to each of two or more functions or paths, which are taken as in `evaluate`. Where there
    are run folders, the functions are called for the pairs of those runs.
    """
    if not isinstance(detectors, Mapping) or len(detectors) < 2:
        raise Error("`compare` takes a dict from names to two or more detectors; `evaluate` scores one")
    benchmark, systems = _load(corpus, {str(name): it for name, it in detectors.items()}, allow_incomplete)
    return Table(benchmark.compare(systems, measure, as_list(by)))


def _load(
    corpus: Corpus | PathLike, detectors: Mapping[str, Detector | PathLike], allow_incomplete: bool
) -> tuple[_native.Benchmark, list[_native.System]]:
    """Reads and checks all that is stored before it calls any function, which may take long."""
    paths = {name: os.path.expanduser(path) for name, path in detectors.items() if not callable(path)}
    benchmark = _native.Benchmark(selection_of(corpus), list(paths.items()))
    systems = dict(zip(paths, benchmark.stored(), strict=True))
    for name, system in systems.items():
        if not allow_incomplete and (shortfall := system.shortfall()):
            raise Error(f"{paths[name]}: {shortfall}\nResume the run, or pass allow_incomplete=True.")
    for name, detector in detectors.items():
        if callable(detector):
            systems[name] = benchmark.detect(name, _answering_json(name, detector))
    return benchmark, [systems[name] for name in detectors]


def _answering_json(name: str, detector: Detector) -> Callable[[str, str, str], str]:
    def detect(pair_id: str, susp: str, src: str) -> str:
        try:
            return to_json(detector(susp, src))
        except Exception as error:
            raise Error(f"`{name}` failed on the pair `{pair_id}`: {type(error).__name__}: {error}") from error

    return detect
