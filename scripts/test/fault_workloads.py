"""The runs that `faults.py` strikes: listed pairs, a search, and a detector that stays up."""

import json
import random
import shutil
import sys
import time
import zlib
from dataclasses import dataclass
from pathlib import Path

SAMPLE = Path(__file__).parents[2] / "corpora/sample"
METHOD = ["--method", "topic", "--set", "sweeps=300"]
PAIRS = 60
FILLER_SOURCES = 40
FILLER_WORDS = 2500
SECONDS_PER_PAIR = 0.02


@dataclass
class Workload:
    name: str
    arguments: list[str]
    # How long after its start a fault may strike. It is adjusted to the machine as the trials go.
    seconds: float = 0.5


def write_workloads(folder: Path) -> list[Workload]:
    write_pairs_corpus(folder / "pairs")
    write_search_corpus(folder / "search")
    shutil.copy(__file__, folder / "detector.py")
    return [
        Workload("pairs", ["pairs", *METHOD]),
        # The least memory divides the retrieval into many tasks.
        Workload("search", ["search", *METHOD, "--search-memory", "1"]),
        Workload("stream", ["pairs", "--stream", f"{sys.executable} -S detector.py"]),
    ]


def write_pairs_corpus(folder: Path) -> None:
    """The sample, with more pairings of its texts."""
    shutil.copytree(SAMPLE, folder, ignore=shutil.ignore_patterns("01-no-plagiarism"))
    susp, src = (sorted(file.name for file in (folder / side).iterdir()) for side in ("susp", "src"))
    pairs = dict.fromkeys([*(folder / "pairs").read_text().splitlines(), *(f"{a} {b}" for a in susp for b in src)])
    (folder / "pairs").write_text("".join(f"{pair}\n" for pair in list(pairs)[:PAIRS]))


def write_search_corpus(folder: Path) -> None:
    """The sample without its lists of pairs, and with further sources that are its words at random."""
    shutil.copytree(SAMPLE, folder, ignore=shutil.ignore_patterns("pairs"))
    words = [word for file in sorted((folder / "src").iterdir()) for word in file.read_text().split()]
    for number in range(FILLER_SOURCES):
        (folder / f"src/filler{number}.txt").write_text(" ".join(random.Random(number).choices(words, k=FILLER_WORDS)))


def serve() -> None:
    """A stream detector whose answer differs from pair to pair, so that a result under the wrong pair would show."""
    for line in sys.stdin:
        pair = json.loads(line)
        length = zlib.crc32((pair["susp"] + pair["src"]).encode()) % 500 + 1
        time.sleep(SECONDS_PER_PAIR)
        passage = {"this_offset": 0, "this_length": length, "source_offset": 0, "source_length": length}
        print(json.dumps({"id": pair["id"], "detections": [passage | {"confidence": 1 / length}]}), flush=True)


if __name__ == "__main__":
    serve()
