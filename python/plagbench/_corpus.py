"""A corpus's pairs, with their texts and their truth."""

import json
import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal, overload

from . import _native
from ._passages import KEYS, Case

PathLike = str | os.PathLike[str]
# A corpus's path as it was given, and the arguments of its selection.
_State = tuple[str, tuple[str, list[str], str | None, int | None, str | None, bool]]


class PairId(str):
    """A pair's id that remembers the names and lengths of its documents, which some measures need."""

    names: tuple[str, str]
    lengths: tuple[int, int]
    # A true pair that the corpus's `pairs` file leaves out is a miss, whatever is detected in it.
    is_listed: bool


@dataclass(frozen=True)
class Pair:
    """A suspicious text and a source. `cases` is empty if the pair is clean, or if the corpus has no truth."""

    id: str
    susp: str = field(repr=False)
    src: str = field(repr=False)
    cases: list[Case]
    category: str | None


class Corpus(Sequence[Pair]):
    """The pairs of a folder, a zip, a JSON Lines file, or a corpus with a name such as `sample`.

    The keywords choose pairs as `--category`, `--pairs`, `--limit` and `--as-published` do. `encoding` is that of the
    files that are not UTF-8. A pair's texts are read when the pair is asked for. A pickled corpus is opened anew.

    >>> len(Corpus("sample"))
    12
    """

    def __init__(
        self,
        path: PathLike,
        *,
        categories: str | Iterable[str] = (),
        pairs: Literal["all", "with-cases"] | None = None,
        limit: int | None = None,
        encoding: str | None = None,
        as_published: bool = False,
    ) -> None:
        self._path = os.path.expanduser(path)
        # The process may change its folder before the corpus is opened again.
        is_name = not os.path.dirname(self._path) and not os.path.exists(self._path)
        location = self._path if is_name else os.path.abspath(self._path)
        self.__setstate__((self._path, (location, as_list(categories), pairs, limit, encoding, as_published)))

    def __getstate__(self) -> _State:
        return self._path, self._arguments

    def __setstate__(self, state: _State) -> None:
        self._path, self._arguments = state
        self._selection = _native.Selection(*self._arguments)
        self._benchmark = _native.Benchmark(self._selection, [])

    def __len__(self) -> int:
        return len(self._benchmark)

    @overload
    def __getitem__(self, index: int) -> Pair: ...
    @overload
    def __getitem__(self, index: slice) -> list[Pair]: ...
    def __getitem__(self, index: int | slice) -> Pair | list[Pair]:
        chosen = range(len(self))[index]
        return [self._pair(index) for index in chosen] if isinstance(chosen, range) else self._pair(chosen)

    def __iter__(self) -> Iterator[Pair]:
        return map(self._pair, range(len(self)))

    def __repr__(self) -> str:
        return f"<Corpus {self._path!r} of {len(self)} pairs>"

    def _pair(self, index: int) -> Pair:
        name, names, (susp, src), cases, categories, is_listed = self._benchmark.pair(index)
        pair_id = PairId(name)
        pair_id.names, pair_id.lengths, pair_id.is_listed = names, (len(susp), len(src)), is_listed
        return Pair(pair_id, susp, src, [_case(case) for case in json.loads(cases)], next(iter(categories), None))


def selection_of(corpus: Corpus | PathLike) -> _native.Selection:
    if isinstance(corpus, Corpus):
        return corpus._selection
    return _native.Selection(os.path.expanduser(corpus), [], None, None, None, False)


def as_list(names: str | Iterable[str]) -> list[str]:
    return [names] if isinstance(names, str) else list(names)


def _case(keys: dict[str, str]) -> Case:
    this_offset, this_length, source_offset, source_length = (int(keys.pop(key)) for key in KEYS)
    return Case(this_offset, this_length, source_offset, source_length, attributes=keys)
