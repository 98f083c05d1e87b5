"""Run, score and compare text-reuse detectors.

A detector is a function of a suspicious text and a source text that returns the passages they share. Offsets index
Python strings directly.

>>> import plagbench
>>> plagbench.evaluate("sample", lambda susp, src: [])["all"]["macro"]["recall"]
0.0
"""

from ._align import align
from ._bench import bench
from ._corpus import Corpus, Pair
from ._native import VERSION as __version__
from ._native import Error
from ._passages import Case, Detection, Detector, Passage, PassageLike
from ._run import run
from ._scoring import compare, evaluate, score
from ._search import Findings, search
from ._serve import serve
from ._table import Table

__all__ = [
    "Case",
    "Corpus",
    "Detection",
    "Detector",
    "Error",
    "Findings",
    "Pair",
    "Passage",
    "PassageLike",
    "Table",
    "__version__",
    "align",
    "bench",
    "compare",
    "evaluate",
    "run",
    "score",
    "search",
    "serve",
]
